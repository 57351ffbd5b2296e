package data

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/jsonl"
	"github.com/percept/percept/internal/read/typing"
)

// A RecordReader reads one record after another into the same table of one row, at a fraction
// of the cost of making a table. Each record is read as FromRecords would read it alone, with
// the reader's fields as Options.Expect. It is not safe for concurrent use.
type RecordReader struct {
	table   Table
	sheet   draft.Sheet
	settler *typing.Settler
	names   *cell.Names    // the fields', and then the ignored ones
	places  map[string]int // of the keys met so far, among the names
	next    int            // the field after the last key's, which the next key usually is
	ignored draft.Column   // takes the cells of other keys
	loose   []draft.Column // for each field, takes the cell of a key that is another spelling of its name
	rivals  []int          // for each field, counts such keys

	parents map[string]*draft.Column // see newParentColumns

	json       jsonl.Records
	structType reflect.Type
	members    []member // of that type, that match a field
}

// NewRecordReader returns a reader of records that must have all the fields. Other keys
// do no harm, and the ignored ones are never taken for another spelling of a field's name.
func NewRecordReader(fields []Field, ignored ...string) (*RecordReader, error) {
	checked := reader{Options: Options{Expect: fields}}
	if err := checked.setTypes(); err != nil {
		return nil, err
	}
	r := &RecordReader{
		settler: typing.NewSettler(checked.typing.Expect), names: cell.NewNames(append(typing.Names(checked.typing.Expect), ignored...)),
		places: map[string]int{}, loose: make([]draft.Column, len(fields)), rivals: make([]int, len(fields)),
	}
	r.sheet.Pick = r.pick
	r.parents = newParentColumns(fields)
	r.json.Requested = cell.NewNames(typing.Names(checked.typing.Expect))
	r.json.IsLegacy = checked.isLegacy()
	for i, f := range fields {
		r.loose[i] = draft.Column{Name: f.Name, Recurring: true}
		r.sheet.Columns, r.table.Columns = append(r.sheet.Columns, &draft.Column{Name: f.Name, Recurring: true}), append(r.table.Columns, &Column{Field: f})
	}
	return r, nil
}

// Read reads a map[string]any, or a struct or a pointer to one as FromStructs does. The table has
// a column for each field, in order, and lasts until the next read. The row, from 0, is for messages.
func (r *RecordReader) Read(record any, row int) (*Table, error) {
	r.reset()
	if cells, ok := record.(map[string]any); ok {
		r.addMap(cells)
	} else if v := reflect.Indirect(reflect.ValueOf(record)); v.Kind() == reflect.Struct {
		r.addStruct(v)
	} else {
		return nil, fmt.Errorf("a record is a map[string]any, a struct or a pointer to one that is not nil; this is a %T", record)
	}
	return r.settle(row)
}

// ParseJSON takes a JSON record, or an array of them, for ReadJSON. It returns how many there are.
func (r *RecordReader) ParseJSON(text []byte) (int, error) { return r.json.Parse(text) }

// ReadJSON is Read for one of the records that were parsed last. Its values are read as a JSON Lines file's are.
func (r *RecordReader) ReadJSON(row int) (*Table, error) {
	r.reset()
	if err := r.json.Add(&r.sheet, row); err != nil {
		return nil, fmt.Errorf("row %d: %w", row+1, err)
	}
	return r.settle(row)
}

func (r *RecordReader) reset() {
	r.sheet.Reset()
	clear(r.rivals)
	for _, parent := range r.parents {
		parent.Reset()
	}
	r.next = 0
}

func (r *RecordReader) addMap(cells map[string]any) {
	found := 0
	for _, c := range r.sheet.Columns {
		if value, ok := cells[c.Name]; ok {
			addValue(c, value, r.json.IsLegacy)
			found++
		}
	}
	if found == len(r.sheet.Columns) {
		return
	}
	for key, value := range flattenRecord(cells, r.json.Requested) {
		if c := r.pick(key); c.Len() == 0 && c != &r.ignored {
			addValue(c, value, r.json.IsLegacy)
		}
	}
}

func (r *RecordReader) addStruct(v reflect.Value) {
	if v.Type() != r.structType {
		r.structType = v.Type()
		members := listNestedMembers([]reflect.Type{v.Type()}, member{}, r.json.Requested)
		r.members = slices.DeleteFunc(members, func(m member) bool { return r.place(m.name) < 0 })
	}
	for _, m := range r.members {
		addValue(r.pick(m.name), m.of(v), r.json.IsLegacy)
	}
}

// place returns the field that a key matches, or -1.
func (r *RecordReader) place(key string) int {
	if r.next < len(r.sheet.Columns) && r.sheet.Columns[r.next].Name == key {
		return r.next
	}
	place, ok := r.places[key]
	if ok {
		return place
	}
	if place = r.names.Find(key); place >= len(r.sheet.Columns) {
		place = -1
	}
	const spareKeys, longKey = 256, 256 // so that strange records cannot fill the memory
	if len(r.places) < len(r.sheet.Columns)+spareKeys && len(key) < longKey {
		r.places[strings.Clone(key)] = place
	}
	return place
}

// pick returns the column that takes a key's cell.
func (r *RecordReader) pick(key string) *draft.Column {
	i, c := r.place(key), &r.ignored
	if i >= 0 && r.sheet.Columns[i].Name == key {
		r.next = i + 1
		return r.sheet.Columns[i]
	} else if i >= 0 {
		c = &r.loose[i]
		r.rivals[i]++
	} else if parent := r.parents[key]; parent != nil {
		c = parent
	}
	c.Reset()
	return c
}

func (r *RecordReader) settle(row int) (*Table, error) {
	var lacking []string
	for i, c := range r.sheet.Columns {
		switch cells := c.Len(); {
		case cells > 1:
			return nil, fmt.Errorf("row %d: the record has the key %s twice", row+1, cell.Quote(c.Name))
		case cells == 0 && r.rivals[i] == 1:
			*c, r.loose[i] = r.loose[i], *c
		case cells == 0 && !r.fillNullObject(c):
			lacking = append(lacking, c.Name)
		}
	}
	if lacking != nil {
		return nil, fmt.Errorf("row %d lacks a column that the model needs: %s; where there is no value, give null (nil in Go)", row+1, cell.List(lacking))
	}
	r.sheet.AddRows(1, draft.Origin{Line: row + 1, ByRow: true})
	if err := r.settler.Settle(&r.sheet); err != nil {
		return nil, err.At(r.sheet.Origins)
	}
	for i, c := range r.table.Columns {
		c.take(r.sheet.Columns[i])
	}
	r.table.origins = r.sheet.Origins
	return &r.table, nil
}

// take replaces the column's cells with a draft's, whose memory it shares.
func (c *Column) take(d *draft.Column) {
	if c.kind, c.values, c.levels = d.Kind, d.Values, d.Words; d.Vectors != nil {
		c.matrix = fromDraft(c.Field, d).matrix
	}
}
