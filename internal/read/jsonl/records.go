package jsonl

import (
	"encoding/json/jsontext"
	"fmt"
	"slices"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/jsondoc"
)

// Records holds a parsed record, or an array of them, and keeps its memory for the next.
type Records struct {
	Requested *cell.Names // as in Reader
	IsLegacy  bool        // as in Reader

	builder builder
	values  []jsondoc.Value
}

// Parse replaces the records with those of a text, and returns how many there are.
func (r *Records) Parse(text []byte) (int, error) {
	value, err := r.builder.document.Parse(input.View(text), 1)
	if err != nil {
		return 0, err
	}
	r.values = r.values[:0]
	if value.Kind() == jsontext.KindBeginArray {
		r.values = slices.AppendSeq(r.values, value.Elements())
	} else {
		r.values = append(r.values, value)
	}
	return len(r.values), nil
}

// Add gives a sheet's columns the cells of one record.
func (r *Records) Add(sheet *draft.Sheet, record int) error {
	if value := r.values[record]; value.Kind() != jsontext.KindBeginObject {
		return fmt.Errorf(`%s is not a record, such as {"age": 31}`, cell.Quote(input.View(value.Raw())))
	}
	r.builder.sheet = sheet
	r.builder.requested = r.Requested
	r.builder.isLegacy = r.IsLegacy
	return r.builder.addObject("", r.values[record])
}
