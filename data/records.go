package data

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/typing"
)

// FromRecords makes a table from maps, with a column for each key: the expected ones first,
// and the rest in sorted order. A value is a number, string, bool or time.Time, a slice of
// numbers, or a pointer or database type that holds one. Strings are read as a file's cells
// are. Nil, NaN and an absent key are missing cells. The entries of a nested map are named by path,
// a slice of maps is a list for each key, and a slice of strings is its flattened JSON.
func FromRecords(records []map[string]any, options ...Options) (*Table, error) {
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	expected := cell.NewNames(typing.Names(r.typing.Expect))
	sheet := &draft.Sheet{Columns: make([]*draft.Column, 0, len(r.Expect))}
	var verbatim *cell.Names
	if r.Verbatim != nil {
		verbatim = cell.NewNames(r.Verbatim)
	}
	r.hasNestedValues = true
	isLegacy := r.isLegacy()
	for row, record := range records {
		record = flattenRecord(record, expected)
		add := func(name string, value any) {
			c := sheet.Column(name)
			c.AddMissing(row - c.Len())
			addValue(c, value, isLegacy)
			if verbatim != nil && verbatim.Find(name) >= 0 {
				c.Keep(row, draft.Text(value))
			}
		}
		found := 0
		for i := range r.Expect {
			if value, ok := record[r.Expect[i].Name]; ok && sheet.Column(r.Expect[i].Name).Len() <= row {
				add(r.Expect[i].Name, value)
				found++
			}
		}
		if found == len(record) {
			continue
		}
		keys := slices.Sorted(maps.Keys(record))
		given := cell.NewNames(keys)
		for k, key := range keys {
			if i := expected.Find(key); i < 0 || given.Find(r.Expect[i].Name) != k {
				add(key, record[key])
			} else if key != r.Expect[i].Name {
				add(r.Expect[i].Name, record[key])
			}
		}
	}
	if sheet.Rows = len(records); len(sheet.Columns) == 0 {
		return nil, errors.New("there are no records, or none has a key")
	}
	if r.typing.Expect == nil {
		sheet.SortColumns()
	}
	sheet.Fill()
	return r.table(sheet)
}

// FromStructs makes a table from structs, or pointers to them, with a column for each exported
// field. A `percept:"name"` tag, or else a json tag, renames the field, and "-" leaves it out.
// Values are as for FromRecords.
func FromStructs[T any](structs []T, options ...Options) (*Table, error) {
	t := reflect.TypeFor[T]()
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("FromStructs takes structs, not %s", t)
	}
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	members := listNestedMembers([]reflect.Type{t}, member{}, r.indexRequestedNames())
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	return fromRows(options, names, func(yield func([]any, error) bool) {
		values := make([]any, len(members))
		for _, item := range structs {
			clear(values)
			if v := reflect.Indirect(reflect.ValueOf(item)); v.IsValid() {
				for i, m := range members {
					values[i] = m.of(v)
				}
			}
			if !yield(values, nil) {
				return
			}
		}
	})
}

// A member is a field of a struct that stands for a column.
type member struct {
	name  string
	index []int
}

func membersOf(t reflect.Type) (members []member) {
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(cmp.Or(f.Tag.Get("percept"), f.Tag.Get("json")), ",")
		if f.IsExported() && !f.Anonymous && name != "-" {
			members = append(members, member{cmp.Or(name, f.Name), f.Index})
		}
	}
	return members
}

// of returns the member's value in a struct, or nil if it lies behind a nil pointer.
func (m member) of(v reflect.Value) any {
	field, err := v.FieldByIndexErr(m.index)
	if err != nil {
		return nil
	}
	return field.Interface()
}

// FromSQL makes a table from the rest of a query's rows.
func FromSQL(rows *sql.Rows, options ...Options) (*Table, error) {
	if rows == nil {
		return nil, errors.New("FromSQL: rows is nil")
	}
	names, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values, pointers := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		pointers[i] = &values[i]
	}
	return fromRows(options, names, func(yield func([]any, error) bool) {
		for rows.Next() {
			if !yield(values, rows.Scan(pointers...)) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	})
}

// fromRows makes a table from rows with a value for each name.
func fromRows(options []Options, names []string, rows iter.Seq2[[]any, error]) (*Table, error) {
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	sheet := new(draft.Sheet)
	sheet.SetHeader(names)
	verbatim := cell.NewNames(sheet.Names()).FindAll(r.Verbatim)
	isLegacy := r.isLegacy()
	for values, err := range rows {
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			addValue(sheet.Columns[i], value, isLegacy)
		}
		for _, i := range verbatim {
			sheet.Columns[i].Keep(sheet.Rows, draft.Text(values[i]))
		}
		sheet.Rows++
	}
	if sheet.Rows == 0 || len(names) == 0 {
		return nil, errors.New("there are no rows, or they have no columns")
	}
	return r.table(sheet)
}
