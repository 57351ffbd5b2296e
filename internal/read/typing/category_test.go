package typing_test

import (
	"testing"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/typing"
)

func TestCategories(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "repeated words",
			cells:        repeatCells("red|green|blue", 10),
			expectedType: typing.Category,
		},
		{
			name:         "a few distinct words",
			cells:        splitCells("red|green|blue"),
			expectedType: typing.Category,
		},
		{
			name:         "repeated sentences",
			cells:        repeatCells("I do not agree at all|I agree with most of it", 10),
			expectedType: typing.Category,
		},
		{
			name:             "zero-padded codes",
			cells:            splitCells("02208|10001|00501"),
			expectedType:     typing.Category,
			expectedSpelling: func(s cell.Spelling) bool { return s.Digits == 5 },
		},
		{
			name:          "leading zeros of unequal widths are numbers",
			cells:         splitCells("007|12|1234"),
			expectedType:  typing.Number,
			expectedCells: splitCells("7|12|1234"),
		},
	})
}

func TestBooleans(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:             "each value takes its most frequent spelling",
			cells:            splitCells("yes|yes|TRUE|1|No|No|f"),
			expectedType:     typing.Category,
			expectedCells:    splitCells("yes|yes|yes|yes|No|No|No"),
			expectedSpelling: func(s cell.Spelling) bool { return s.True == "yes" && s.False == "No" },
		},
		{
			name:         "0 and 1 are numbers",
			cells:        splitCells("0|1|1"),
			expectedType: typing.Number,
		},
		{
			name:         "four single letters stay distinct",
			cells:        splitCells("T|t|F|f"),
			expectedType: typing.Category,
		},
		{
			name:         "a third value prevents merging",
			cells:        splitCells("yes|YES|no|maybe"),
			expectedType: typing.Category,
		},
	})
}

func TestText(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "distinct sentences",
			cells:        splitCells("see you at the station|win a free prize right now"),
			expectedType: typing.Text,
		},
		{
			name:         "many distinct phrases",
			cells:        generateCells("order of %d apples", 1, 1, 20),
			expectedType: typing.Text,
		},
		{
			name:         "many distinct words without digits",
			cells:        generateCells("word%c", 'a', 1, 20),
			expectedType: typing.Text,
		},
		{
			name:         "sentences without spaces",
			cells:        splitCells("恭喜您获得免费领取大奖的机会|今天中午我们一起去食堂吃饭吧"),
			expectedType: typing.Text,
		},
	})
}

func TestTargetsAreNumbersOrCategories(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "numbers",
			cells:        splitCells("1.5|2.5"),
			options:      typing.Options{Targets: []string{"value"}},
			expectedType: typing.Number,
		},
		{
			name:         "dates",
			cells:        splitCells("2024-01-31|2024-02-01"),
			options:      typing.Options{Targets: []string{"value"}},
			expectedType: typing.Category,
		},
		{
			name:         "sentences",
			cells:        splitCells("see you at the station|win a free prize right now"),
			options:      typing.Options{Targets: []string{"value"}},
			expectedType: typing.Category,
		},
		{
			name:         "vectors",
			cells:        splitCells("[1, 2]|[3, 4]"),
			options:      typing.Options{Targets: []string{"value"}},
			expectedType: typing.Category,
		},
		{
			name:         "repeated integers beyond float64 precision",
			cells:        repeatCells("12345678901234567891|12345678901234567892", 2),
			options:      typing.Options{Targets: []string{"value"}},
			expectedType: typing.Category,
		},
		{
			name:         "integers and a word",
			cells:        splitCells("1|2|3|4|other"),
			options:      typing.Options{Targets: []string{"value"}},
			expectedType: typing.Category,
		},
		{
			name:         "selected by position",
			cells:        splitCells("2024-01-31|2024-02-01"),
			options:      typing.Options{Targets: []string{"1"}},
			expectedType: typing.Category,
		},
	})
}
