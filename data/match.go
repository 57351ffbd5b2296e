package data

import (
	"fmt"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/readcode"
)

// match returns the place of each of a table's columns among those of a later file, or -1. It is
// an error to lack a column that is needed, or to add one that is unwelcome.
func match(names, later []string, needed, unwelcome func(place int) bool) ([]int, error) {
	have, adding := cell.NewNames(names), cell.NewNames(later)
	places, matched := make([]int, len(names)), make([]bool, len(later))
	for i, name := range names {
		if j := adding.Find(name); j >= 0 && have.Find(later[j]) == i {
			places[i], matched[j] = j, true
		} else if places[i] = -1; needed(i) {
			return nil, diagnostic.Errorf(readcode.ColumnMismatch, "it lacks the column %s", cell.Quote(name))
		}
	}
	for j, name := range later {
		if !matched[j] && unwelcome(j) {
			return nil, diagnostic.Errorf(readcode.ColumnMismatch, "it adds the column %s", cell.Quote(name))
		}
	}
	return places, nil
}

func (r *reader) discontinued(file, first string, reason error) error {
	if r.bare {
		return diagnostic.Errorf(readcode.InvalidLabels, "%s is a bare array, which cannot continue %s", file, first).
			WithRemedy("if that holds its labels, name it last")
	}
	if file == first {
		return fmt.Errorf("%s: %w", file, reason)
	}
	return fmt.Errorf("%s does not continue %s: %w", file, first, reason)
}
