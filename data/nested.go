package data

import (
	"database/sql/driver"
	"encoding"
	"iter"
	"reflect"
	"slices"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/typing"
)

// maxNestingDepth ends the recursion into a Go map that contains itself.
const maxNestingDepth = 16

// listParentPaths yields "a" and "a.b" for the path "a.b.c".
func listParentPaths(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		const maxParentLength = 1 << 10 // the JSON reader's limit
		for i := range min(len(path), maxParentLength) {
			if path[i] == '.' && !yield(path[:i]) {
				return
			}
		}
	}
}

// resolveNullObjects handles the column without values that a null object leaves under its own path.
// It adds the expected columns below that path as missing, and removes it if there are any columns below it.
func resolveNullObjects(sheet *draft.Sheet, expect []typing.Field) {
	var emptyNames []string
	for _, c := range sheet.Columns {
		if c.Kind == draft.Empty {
			emptyNames = append(emptyNames, c.Name)
		}
	}
	if emptyNames == nil {
		return
	}
	nullPaths := cell.NewNames(emptyNames)
	present := cell.NewNames(sheet.Names())
	isNullPath := func(path string) bool { return nullPaths.Find(path) >= 0 }
	for _, field := range expect {
		if present.Find(field.Name) < 0 && slices.ContainsFunc(slices.Collect(listParentPaths(field.Name)), isNullPath) {
			sheet.Column(field.Name).AddMissing(sheet.Rows)
		}
	}
	isObject := map[string]bool{}
	for _, c := range sheet.Columns {
		for path := range listParentPaths(c.Name) {
			isObject[path] = nullPaths.Has(path)
		}
	}
	for _, field := range expect {
		delete(isObject, field.Name)
	}
	sheet.Columns = slices.DeleteFunc(sheet.Columns, func(c *draft.Column) bool { return isObject[c.Name] })
	sheet.SetNames(sheet.Names()) // resets the index by name
}

// flattenRecord returns record with each nested map replaced by its entries, named by path.
// A slice of maps becomes a list for each path. A value whose own path is in expected stays one cell.
func flattenRecord(record map[string]any, expected *cell.Names) map[string]any {
	for _, value := range record {
		if isStringMap(value) || isMapList(value) {
			flat := make(map[string]any, len(record))
			for key, value := range record {
				addFlattened(flat, key, value, expected, maxNestingDepth)
			}
			return flat
		}
	}
	return record
}

func addFlattened(flat map[string]any, path string, value any, expected *cell.Names, maxDepth int) {
	if isMapList(value) && !expected.Has(path) {
		for key, list := range transposeList(path, reflect.ValueOf(value)) {
			flat[key] = list
		}
		return
	}
	if !isStringMap(value) || expected.Has(path) {
		flat[path] = value
		return
	}
	object := reflect.ValueOf(value)
	if object.Len() == 0 || maxDepth == 0 {
		flat[path] = nil
		return
	}
	for entries := object.MapRange(); entries.Next(); {
		addFlattened(flat, path+"."+entries.Key().String(), entries.Value().Interface(), expected, maxDepth-1)
	}
}

func isStringMap(value any) bool {
	t := reflect.TypeOf(value)
	return t != nil && t.Kind() == reflect.Map && t.Key().Kind() == reflect.String
}

// fillNullObject gives a missing cell to column if the record had a null at a parent path of its name.
func (r *RecordReader) fillNullObject(column *draft.Column) bool {
	for path := range listParentPaths(column.Name) {
		if parent := r.parents[path]; parent.Len() == 1 && parent.Kind == draft.Empty {
			column.AddMissing(1)
			return true
		}
	}
	return false
}

// newParentColumns returns a column for each parent path of fields, which takes the cell of a null object.
func newParentColumns(fields []Field) map[string]*draft.Column {
	parents := map[string]*draft.Column{}
	for _, field := range fields {
		for path := range listParentPaths(field.Name) {
			parents[path] = new(draft.Column)
		}
	}
	return parents
}

// listNestedMembers returns the members of the last of types, a struct that parent leads to through the others.
// A member that is a plain struct is replaced by its own, unless its path is in expected.
func listNestedMembers(types []reflect.Type, parent member, expected *cell.Names) (members []member) {
	structType := types[len(types)-1]
	for _, field := range membersOf(structType) {
		nested := member{name: parent.name + field.name, index: slices.Concat(parent.index, field.index)}
		fieldType := structType.FieldByIndex(field.index).Type
		if fieldType.Kind() == reflect.Pointer {
			fieldType = fieldType.Elem()
		}
		if !isPlainStruct(fieldType) || expected.Has(nested.name) || slices.Contains(types, fieldType) {
			members = append(members, nested)
			continue
		}
		nested.name += "."
		members = append(members, listNestedMembers(append(types, fieldType), nested, expected)...)
	}
	return members
}

// isPlainStruct reports whether t is a struct with members, and with no method that makes it one cell.
func isPlainStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !isMarshaler(reflect.Zero(reflect.PointerTo(t)).Interface()) && len(membersOf(t)) > 0
}

// isMarshaler reports whether value has a method that makes it one cell.
func isMarshaler(value any) bool {
	switch value.(type) {
	case driver.Valuer, encoding.TextMarshaler:
		return true
	}
	return false
}
