package input

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"
)

func TestEncodingLabelsMatchHTMLIndex(t *testing.T) {
	labels := []string{"", "utf-32", " Shift_JIS ", "latin1 l1"}
	for _, entry := range listEncodings() {
		labels = append(labels, strings.Fields(entry.labels)...)
	}
	for _, label := range labels {
		expected, _ := htmlindex.Get(label) // nil if label is unknown
		if actual := findEncoding(label); actual != expected {
			t.Errorf("findEncoding(%q) = %v, expected %v", label, actual, expected)
		}
	}
}
