package jsondoc

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/percept/percept/internal/read/input"
)

// jsontext has no option for non-standard numbers and strings, so this file hides them from it, and decodes them.

// maskTokens overwrites with ones each number, and the inside of each string, in masked, which is a copy of text.
// No token moves, so its value can still be read from text.
// It also shortens Infinity to Inf in text, so that both spellings give the same cell.
func maskTokens(masked, text []byte) {
	for start := 0; start < len(text); {
		size := 1
		if text[start] == '"' {
			size = maskString(masked[start:])
		} else if !isDelimiter[text[start]] {
			size = maskWord(masked[start:], text[start:])
		}
		start += size
	}
}

// maskString masks the string that starts masked, and returns its length.
func maskString(masked []byte) int {
	size, closed := measureString(masked)
	if closed {
		fillWithOnes(masked[1 : size-1])
	}
	return size
}

// maskWord masks the unquoted token that starts text if it is a number, and returns its length.
func maskWord(masked, text []byte) int {
	size := measureToken(text)
	unsigned := trimSign(input.View(text[:size]))
	if unsigned == "Infinity" {
		const padding = "     " // in place of "inity"
		size -= len(padding)
		copy(text[size:], padding)
		copy(masked[size:], padding)
	} else if !isNumber(unsigned) {
		return size
	}
	fillWithOnes(masked[:size])
	return size
}

func fillWithOnes(text []byte) {
	for len(text) > 0 {
		text = text[copy(text, "11111111111111111111111111111111"):]
	}
}

func trimSign(word string) string {
	if word[0] == '-' || word[0] == '+' {
		return word[1:]
	}
	return word
}

// isNumber reports whether word is Inf or NaN in any letter case, or has only the characters of a number, in any order.
func isNumber(word string) bool {
	for _, b := range []byte(word) {
		if (b < '0' || b > '9') && b != '.' && b != '-' && b != '+' && b != 'e' && b != 'E' {
			return strings.EqualFold(word, "Inf") || strings.EqualFold(word, "NaN")
		}
	}
	return word != ""
}

// appendUnescaped appends the characters of a string without its quotes.
// An invalid escape, as in C:\data, stays as it is written, and so does a lone surrogate.
func appendUnescaped(dst, escaped []byte) []byte {
	for {
		plainSize := bytes.IndexByte(escaped, '\\')
		if plainSize < 0 {
			return append(dst, escaped...)
		}
		dst = append(dst, escaped[:plainSize]...)
		escaped = escaped[plainSize:]
		if decoded, size := decodeEscape(escaped); size > 0 {
			dst = utf8.AppendRune(dst, decoded)
			escaped = escaped[size:]
		} else {
			dst = append(dst, '\\')
			escaped = escaped[1:]
		}
	}
}

const unicodeEscapeSize = len(`\u0000`)

// decodeEscape returns the character and the length of the escape that starts text. The length is 0 if it is invalid.
func decodeEscape(text []byte) (decoded rune, size int) {
	if i := strings.IndexByte(`"\/bfnrt`, text[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2
	}
	first, ok := decodeUnicodeEscape(text)
	if !ok {
		return 0, 0
	}
	if !utf16.IsSurrogate(first) {
		return first, unicodeEscapeSize
	}
	second, ok := decodeUnicodeEscape(text[unicodeEscapeSize:])
	if !ok {
		return 0, 0
	}
	return utf16.DecodeRune(first, second), 2 * unicodeEscapeSize
}

func decodeUnicodeEscape(text []byte) (rune, bool) {
	if len(text) < unicodeEscapeSize || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	codeUnit, err := strconv.ParseUint(input.View(text[2:unicodeEscapeSize]), 16, 16)
	return rune(codeUnit), err == nil
}
