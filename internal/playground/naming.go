package playground

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/target"
)

// A naming is what a sample's table, and so its files and its model, call the columns and classes.
type naming struct {
	columns []string // the inputs, and then the target
	classes []string // or nil, to number them
}

func (n naming) target() string { return n.columns[len(n.columns)-1] }

// Text of these forms needs no quoting in CSV, is no formula to a spreadsheet, and reads back as it is.
var (
	plainName  = regexp.MustCompile(`^\pL([\pL\pM\p{Nd}_ .()/%-]*[\pL\pM\p{Nd}_.)%])?$`)
	plainWhole = regexp.MustCompile(`^(0|-?[1-9]\d{0,8})$`)
)

// fixedNaming holds no text of the user's.
func fixedNaming(d dataset) naming {
	return naming{columns: append([]string{"x1", "x2"}[:d.inputs()], "y")}
}

// ownNaming takes the user's names for the columns, and for some classes, where they are all plain.
func ownNaming(d dataset, classes []int) naming {
	n := fixedNaming(d)
	if columns := []string{d.Axes[0], d.Axes[1], cmp.Or(d.Target, n.target())}[:len(n.columns)]; allDistinct(columns, plainName) {
		n.columns = columns
	}
	var names []string
	for _, class := range classes {
		names = append(names, d.Classes[class])
	}
	if allDistinct(names, plainName) || allDistinct(names, plainWhole) {
		var model target.Spec
		if model.AddClasses(names); slices.Equal(model.Classes, names) { // in any other order, the units would not match the plot's key
			n.classes = names
		}
	}
	return n
}

// allDistinct reports whether names all have a form, and a reader would take none for another or for a missing cell.
func allDistinct(names []string, form *regexp.Regexp) bool {
	seen := map[string]bool{}
	for _, name := range names {
		if !form.MatchString(name) || cell.Missing(name) || seen[data.Fold(name)] {
			return false
		}
		seen[data.Fold(name)] = true
	}
	return true
}
