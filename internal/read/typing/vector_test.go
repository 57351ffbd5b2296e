package typing_test

import (
	"testing"

	"github.com/percept/percept/internal/read/typing"
)

func TestVectors(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:          "lists of one length",
			cells:         splitCells("[0.5, 1]|[-2, 3e2]"),
			expectedType:  typing.Vector,
			expectedCells: splitCells("[0.5 1]|[-2 300]"),
		},
		{
			name:          "missing and empty lists",
			cells:         splitCells("[1, 2]|NA|[]|[3, 4]"),
			expectedType:  typing.Vector,
			expectedCells: splitCells("[1 2]|||[3 4]"),
		},
		{
			name:         "lists of different lengths",
			cells:        splitCells("[1, 2]|[1, 2, 3]"),
			expectedType: typing.Category,
		},
		{
			name:         "lists of one element",
			cells:        splitCells("[1]|[2]"),
			expectedType: typing.Category,
		},
		{
			name:         "lists of words",
			cells:        splitCells("[a, b]|[c, d]"),
			expectedType: typing.Category,
		},
	})
}
