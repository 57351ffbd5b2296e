package subtotal

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/percept/percept/internal/read/draft"
)

// A labelKind is how strongly a cell suggests that its row sums others.
type labelKind uint8

const (
	noLabel       labelKind = iota
	possibleLabel           // also occurs in names and levels
	explicitLabel
)

// labelWords are the lower-case words that make a label when they are its first or last word.
var labelWords = map[string]labelKind{
	"total": possibleLabel, "totals": possibleLabel, "totale": possibleLabel, "totaal": possibleLabel,
	"sum": possibleLabel, "summe": possibleLabel, "gesamt": possibleLabel, "ergebnis": possibleLabel, "итого": possibleLabel,
	"合计": possibleLabel, "总计": possibleLabel, "汇总": possibleLabel, "合計": possibleLabel, "集計": possibleLabel,
	"subtotal": explicitLabel, "subtotals": explicitLabel, "sub-total": explicitLabel, "subtotale": explicitLabel,
	"sous-total": explicitLabel, "zwischensumme": explicitLabel, "gesamtergebnis": explicitLabel,
	"小计": explicitLabel, "小計": explicitLabel,
}

// IsLabel reports whether a trimmed cell is like "Total", "North Total" or "Subtotal for March".
func IsLabel(text string) bool { return classifyLabel(text) != noLabel }

// classifyLabel runs on every distinct cell of a table, so it does not allocate for ASCII.
func classifyLabel(text string) labelKind {
	const maxLabelLength = 64
	if len(text) > maxLabelLength || text == "" {
		return noLabel
	}
	text = strings.ReplaceAll(text, "\u00a0", " ")
	firstEnd := strings.IndexByte(text, ' ')
	if firstEnd < 0 {
		return classifyWord(text)
	}
	return max(classifyWord(text[:firstEnd]), classifyWord(text[strings.LastIndexByte(text, ' ')+1:]))
}

func classifyWord(word string) labelKind {
	const maxWordLength = 16
	for word != "" && (word[len(word)-1] == ':' || word[len(word)-1] == '*') {
		word = word[:len(word)-1]
	}
	if len(word) > maxWordLength {
		return noLabel
	}
	var lower [maxWordLength]byte
	for i := range len(word) {
		switch b := word[i]; {
		case b >= utf8.RuneSelf:
			return labelWords[strings.ToLower(word)]
		case b < 'A' && b != '-':
			return noLabel
		default:
			lower[i] = b | 0x20
		}
	}
	return labelWords[string(lower[:len(word)])]
}

// A labelColumn is a column of words, some of which are labels.
type labelColumn struct {
	*draft.Column
	kinds []labelKind // by word
}

func findLabelColumns(sheet *draft.Sheet, isExempt func(columnName string) bool) (columns []labelColumn) {
	for _, column := range sheet.Columns {
		if column.Kind != draft.Word || !slices.ContainsFunc(column.Words, IsLabel) || isExempt(column.Name) {
			continue
		}
		kinds := make([]labelKind, len(column.Words))
		for code, word := range column.Words {
			kinds[code] = classifyLabel(word)
		}
		columns = append(columns, labelColumn{column, kinds})
	}
	return columns
}

// findLabel returns the first label in row.
func findLabel(columns []labelColumn, row int) (label, labelKind) {
	for _, column := range columns {
		if code := column.Values.Units(row); code != draft.Gap && column.kinds[code] != noLabel {
			return label{column: column.Name, text: column.Words[code]}, column.kinds[code]
		}
	}
	return label{}, noLabel
}

// ClearLabels makes the labels missing, and counts them, in the columns that isNumeric accepts.
// It is for a table whose subtotals stay, so that each line has its prediction.
func ClearLabels(sheet *draft.Sheet, isNumeric func(columnName string) bool) {
	for _, column := range findLabelColumns(sheet, func(name string) bool { return !isNumeric(name) }) {
		missingCount := column.Values.Missing()
		firstRow := column.FirstRow(slices.IndexFunc(column.Words, IsLabel))
		column.Rename(func(word string) string {
			if IsLabel(word) {
				return ""
			}
			return word
		})
		sheet.Count("labels of subtotals among numbers or dates, read as missing",
			column.Values.Missing()-missingCount, sheet.Origins.Of(firstRow))
	}
}
