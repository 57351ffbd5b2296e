package preprocess

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A TokenizedText is a text that is split into words, so that it can be encoded with a subset of them.
type TokenizedText struct {
	Words  []string // distinct, in lower case and without surrounding punctuation
	tokens []token
}

// A token is one occurrence of a word, or a separator.
type token struct {
	text      string
	wordIndex int // in Words, or separatorIndex
}

const separatorIndex = -1

// Tokenize splits text at white space, and around each Chinese character.
func Tokenize(text string) TokenizedText {
	var result TokenizedText
	wordIndices := map[string]int{}
	addToken := func(tokenText string) {
		if tokenText == "" {
			return
		}
		word := strings.ToLower(cmp.Or(strings.TrimFunc(tokenText, unicode.IsPunct), tokenText))
		if _, found := wordIndices[word]; !found {
			wordIndices[word] = len(result.Words)
			result.Words = append(result.Words, word)
		}
		result.tokens = append(result.tokens, token{text: tokenText, wordIndex: wordIndices[word]})
	}
	for field := range strings.FieldsSeq(text) {
		start := 0
		for offset, r := range field {
			if unicode.Is(unicode.Han, r) {
				addToken(field[start:offset])
				addToken(string(r))
				start = offset + utf8.RuneLen(r)
			}
		}
		addToken(field[start:])
		result.tokens = append(result.tokens, token{text: " ", wordIndex: separatorIndex})
	}
	return result
}

// KeepWords returns the text in which a space replaces every word whose index is not in wordIndices.
func (t TokenizedText) KeepWords(wordIndices []int) string {
	isKept := make([]bool, len(t.Words))
	for _, wordIndex := range wordIndices {
		isKept[wordIndex] = true
	}
	var text strings.Builder
	for _, token := range t.tokens {
		if token.wordIndex != separatorIndex && isKept[token.wordIndex] {
			text.WriteString(token.text)
		} else {
			text.WriteByte(' ')
		}
	}
	return text.String()
}
