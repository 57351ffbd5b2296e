package typing_test

import (
	"testing"

	"github.com/percept/percept/internal/read/typing"
)

func TestMissingCells(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:          "among numbers",
			cells:         splitCells("1.5||?|NA|N/A|#N/A|<NA>|NaN|null|NULL|\\N|2"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1.5|||||||||||2"),
		},
		{
			name:          "among categories",
			cells:         splitCells("red||NA|null|blue"),
			expectedType:  typing.Category,
			expectedCells: splitCells("red||||blue"),
		},
		{
			name:          "placeholders among numbers",
			cells:         splitCells("1|-|.|None|unknown|#DIV/0!|2"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1||||||2"),
		},
		{
			name:          "placeholders among dates",
			cells:         splitCells("2024-01-31|-|0000-00-00|NaT"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-31|||"),
		},
		{
			name:         "placeholders among categories are levels",
			cells:        splitCells("red|-|None|unknown"),
			expectedType: typing.Category,
		},
		{
			name:          "infinities",
			cells:         splitCells("1|inf|-Infinity|1e999|2"),
			expectedType:  typing.Number,
			expectedCells: splitCells("1||||2"),
		},
		{
			name:          "a sentinel in any spelling",
			cells:         splitCells("1.5|-999|-999.0|2"),
			options:       typing.Options{Missing: []string{"-999"}},
			expectedType:  typing.Number,
			expectedCells: splitCells("1.5|||2"),
		},
		{
			name:          "a custom word",
			cells:         splitCells("red|refused|blue"),
			options:       typing.Options{Missing: []string{"refused"}},
			expectedType:  typing.Category,
			expectedCells: splitCells("red||blue"),
		},
		{
			name:          "NotMissing",
			cells:         splitCells("NA|ZA|null"),
			options:       typing.Options{NotMissing: []string{"NA"}},
			expectedType:  typing.Category,
			expectedCells: splitCells("NA|ZA|"),
		},
	})
}
