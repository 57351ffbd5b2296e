package typing_test

import (
	"testing"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/typing"
)

func TestDateFormats(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:         "ISO 8601",
			cells:        splitCells("2024-01-31|2024-02-29"),
			expectedType: typing.Date,
		},
		{
			name:          "time of day",
			cells:         splitCells("2024-01-31 23:59:58|2024-02-01T10:00"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-31 23:59:58|2024-02-01 10:00:00"),
		},
		{
			name:          "month names",
			cells:         splitCells("31 Jan 2024|1 Feb 2024"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-31|2024-02-01"),
		},
		{
			name:          "year and month",
			cells:         splitCells("2024-01|2024-02"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-01|2024-02-01"),
		},
		{
			name:          "Chinese",
			cells:         splitCells("2024年1月31日|2024年2月1日"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-31|2024-02-01"),
		},
		{
			name:         "eight digits are numbers",
			cells:        splitCells("20240131|20240201"),
			expectedType: typing.Number,
		},
		{
			name:          "one invalid date is missing",
			cells:         splitCells("2024-01-31|2024-02-30|2024-03-01|2024-03-02"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-31||2024-03-01|2024-03-02"),
		},
	})
}

func TestDateOrder(t *testing.T) {
	runInferenceCases(t, []inferenceCase{
		{
			name:             "a day over 12 comes first",
			cells:            splitCells("31/01/2024|01/02/2024"),
			expectedType:     typing.Date,
			expectedCells:    splitCells("2024-01-31|2024-02-01"),
			expectedSpelling: func(s cell.Spelling) bool { return s.DateOrder == "dmy" },
		},
		{
			name:             "a day over 12 comes second",
			cells:            splitCells("1/31/24|1/2/24"),
			expectedType:     typing.Date,
			expectedCells:    splitCells("2024-01-31|2024-01-02"),
			expectedSpelling: func(s cell.Spelling) bool { return s.DateOrder == "mdy" },
		},
		{
			name:          "points",
			cells:         splitCells("31.01.2024|01.02.2024"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-31|2024-02-01"),
		},
		{
			name:         "no evidence is an error",
			cells:        splitCells("01/02/2024|03/04/2024"),
			rejectedCell: "01/02/2024",
		},
		{
			name:          "equal day and month need no order",
			cells:         splitCells("01/01/2024|02/02/2024"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-01|2024-02-02"),
		},
		{
			name:          "another column shows day first",
			cells:         splitCells("01/02/2024|03/04/2024"),
			neighbor:      splitCells("31/01/2024|30/01/2024"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-02-01|2024-04-03"),
		},
		{
			name:          "another column shows month first",
			cells:         splitCells("01/02/2024|03/04/2024"),
			neighbor:      splitCells("01/31/2024|01/30/2024"),
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-02|2024-03-04"),
		},
		{
			name:         "a cell in the minority order is an error",
			cells:        splitCells("31/01/2024|30/01/2024|01/29/2024"),
			rejectedCell: "01/29/2024",
		},
		{
			name:          "DateOrder is dmy",
			cells:         splitCells("01/02/2024|03/04/2024"),
			options:       typing.Options{DateOrder: "dmy"},
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-02-01|2024-04-03"),
		},
		{
			name:          "DateOrder is mdy",
			cells:         splitCells("01/02/2024|03/04/2024"),
			options:       typing.Options{DateOrder: "mdy"},
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-02|2024-03-04"),
		},
		{
			name:          "DateOrder is ymd",
			cells:         splitCells("24/01/02|24/03/04"),
			options:       typing.Options{DateOrder: "ymd"},
			expectedType:  typing.Date,
			expectedCells: splitCells("2024-01-02|2024-03-04"),
		},
		{
			name:         "a cell that contradicts DateOrder is an error",
			cells:        splitCells("01/02/2024|31/01/2024"),
			options:      typing.Options{DateOrder: "mdy"},
			rejectedCell: "31/01/2024",
		},
	})
}
