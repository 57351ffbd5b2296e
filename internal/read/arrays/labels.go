package arrays

import (
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// Labels reads a text of one label a line, as an array of words.
func Labels(text *input.Text, name string) (*Array, error) {
	a := &Array{Name: name}
	columns := true // every line so far has several
	for lines, err := range input.Parse(text, 1, copyLines) {
		if err != nil {
			return nil, err
		}
		for _, line := range *lines {
			if inside := strings.TrimSuffix(line[1:], `"`); line[0] == '"' && !strings.Contains(inside, `"`) {
				line, columns = inside, false
			}
			columns = columns && hasColumns(line)
			a.words = append(a.words, line)
		}
	}
	if a.shape = []int{len(a.words)}; columns {
		return nil, diagnostic.Errorf(readcode.InvalidLabels,
			"is read as the labels of an array, so it must have one a line, and no other column")
	}
	return a, nil
}

func copyLines(lines *[]string, chunk input.Chunk) error {
	*lines = (*lines)[:0]
	for _, line := range chunk.Lines() {
		*lines = append(*lines, strings.Clone(line))
	}
	return nil
}

func hasColumns(line string) bool {
	words := strings.Fields(line)
	return strings.ContainsAny(line, ",;\t|") || len(words) > 1 && !slices.ContainsFunc(words, isWord)
}

func isWord(s string) bool {
	_, number := cell.Number(s)
	return !number
}

// dropHeader removes the first of a text's labels if it is unlike the others, as a name is.
func (a *Array) dropHeader() bool {
	if len(a.words) < 2 || !isWord(a.words[0]) || slices.Contains(a.words[1:], a.words[0]) {
		return false
	}
	a.words, a.shape[0] = a.words[1:], a.shape[0]-1
	return true
}
