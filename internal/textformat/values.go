package textformat

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/percept/percept/data"
)

// DescribeValues returns the width, the levels or the range of column. The text is neither truncated nor escaped.
func DescribeValues(column *data.Column, summary data.Summary) string {
	sparse, isSparse := column.Matrix().(*data.Sparse)
	switch {
	case isSparse:
		return fmt.Sprintf("%d wide, sparse, %s", column.Width, FormatCount(len(sparse.Values), "non-zero"))
	case column.Width > 0:
		return fmt.Sprintf("%d wide", column.Width)
	case column.Type == data.Category && len(column.Levels()) > 0:
		return FormatCount(len(column.Levels()), "level") + ": " + strings.Join(ListFirstLevels(column), ", ")
	case math.IsNaN(summary.Min):
		return fmt.Sprintf("%d distinct", len(column.Levels()))
	case column.Type == data.Date:
		return FormatDate(summary.Min) + " to " + FormatDate(summary.Max)
	}
	return fmt.Sprintf("%.10g to %.10g", summary.Min, summary.Max)
}

// ListFirstLevels returns the first 50 levels of column, sorted.
func ListFirstLevels(column *data.Column) []string {
	const maxLevelCount = 50
	levels := column.Levels()
	return slices.Sorted(slices.Values(levels[:min(len(levels), maxLevelCount)]))
}

// FormatDate returns unixSeconds as a UTC date, with the time unless that is midnight.
func FormatDate(unixSeconds float64) string {
	return strings.TrimSuffix(time.Unix(int64(math.Floor(unixSeconds)), 0).UTC().Format(time.DateTime), " 00:00:00")
}
