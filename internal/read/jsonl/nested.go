package jsonl

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/jsondoc"
	"github.com/percept/percept/internal/read/sparkvector"
)

// addNested adds the cells of an object or an array, whose path is name.
func (b *builder) addNested(name string, value jsondoc.Value) error {
	if value.Kind() == jsontext.KindBeginArray {
		if isObjectList(value) && !b.isRequested(name) {
			return b.addObjectList(name, value)
		}
		return b.addCell(b.sheet.Column(name), value)
	}
	if row, ok := parseSparkVector(value); ok && !sparkvector.IsRequestedByField(name, b.isRequested) {
		return b.addSparkVector(name, row)
	}
	for range value.Members() {
		return b.addObject(name+".", value)
	}
	column := b.sheet.Column(name) // an empty object is a null one
	err := b.beginCell(column)
	column.AddMissing(1)
	return err
}

func (b *builder) isRequested(name string) bool { return b.requested != nil && b.requested.Has(name) }

// parseSparkVector returns the row for an object that has the fields of Spark ML's VectorUDT, and no others.
func parseSparkVector(object jsondoc.Value) (row sparkvector.Row, ok bool) {
	for key := range object.Members() {
		if !slices.Contains(sparkvector.FieldNames, key) {
			return row, false
		}
	}
	kind := string(object.Get("type").Raw())
	if kind != "0" && kind != "1" || object.Get("values").Kind() != jsontext.KindBeginArray {
		return row, false
	}
	values := input.View(object.Get("values").Raw())
	if row.Values, ok = cell.Vector(nil, values); !ok && cell.Trim(strings.Trim(values, "[]")) != "" {
		return row, false
	}
	if row.IsSparse = kind == "0"; !row.IsSparse {
		return row, true
	}
	for token := range object.Get("indices").Flatten() {
		index, err := strconv.ParseInt(input.View(token), 10, 32)
		if err != nil {
			return row, false
		}
		row.Indices = append(row.Indices, int32(index))
	}
	var err error
	row.Size, err = strconv.ParseInt(input.View(object.Get("size").Raw()), 10, 64)
	return row, err == nil
}

func (b *builder) addSparkVector(name string, row sparkvector.Row) error {
	column := b.sheet.Column(name)
	if err := b.beginCell(column); err != nil {
		return err
	}
	// Chunks are parsed independently, so the first row cannot choose the form.
	vectors := sparkvector.Builder{IsSparseIfWide: true}
	if _, err := vectors.Add(column, row); err != nil {
		return fmt.Errorf("the key %s: %w", cell.Quote(name), err)
	}
	return nil
}

// isObjectList reports whether the first element of an array that is not null, at any depth, is an object.
func isObjectList(array jsondoc.Value) bool {
	return bytes.HasPrefix(bytes.TrimLeft(array.Raw(), "[, \t\r\nnul"), []byte("{"))
}

// isTextList reports whether array has a string or a Boolean, and no object.
func isTextList(array jsondoc.Value) bool {
	hasText := false
	for token := range array.Flatten() {
		if token[0] == '{' {
			return false
		}
		hasText = hasText || token[0] == '"' || token[0] == 't' || token[0] == 'f'
	}
	return hasText
}

// appendFlattened appends the scalars of array as one list, with the escapes that Parquet's lists are given.
func appendFlattened(dst []byte, array jsondoc.Value) []byte {
	var text []byte
	separator := byte('[')
	for token := range array.Flatten() {
		dst = append(dst, separator)
		separator = ','
		if token[0] != '"' {
			dst = append(dst, token...)
			continue
		}
		text, _ = jsontext.AppendUnquote(text[:0], token) // it replaces invalid UTF-8 as it reports it
		dst = strconv.AppendQuote(dst, input.View(text))
	}
	return append(dst, ']')
}

// addObjectList adds a list for each key of the objects in array, as Parquet stores them.
func (b *builder) addObjectList(name string, array jsondoc.Value) error {
	indexed, err := b.listDocument.Parse(input.View(array.Raw()), math.MaxInt)
	if err != nil {
		return err
	}
	// Padding with nulls is quadratic if the objects have keys of their own. Such a list stays text.
	const expansionLimit, minByteLimit = 4, 1 << 12
	lists := transposedList{byteLimit: max(expansionLimit*len(array.Raw()), minByteLimit), indices: map[string]int{}}
	for element := range indexed.Elements() {
		lists.addElement(name, element)
	}
	if lists.byteLimit < 0 {
		return b.addCell(b.sheet.Column(name), array)
	}
	for _, list := range lists.lists {
		list.text[0] = '['
		value, err := b.listDocument.Parse(input.View(append(list.text, ']')), 0)
		if err == nil {
			err = b.addCell(b.sheet.Column(list.path), value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A transposedList holds the scalars of a list of objects, by their path.
type transposedList struct {
	lists        []pathList
	indices      map[string]int // into lists
	elementCount int
	byteLimit    int // negative once it is exceeded
}

type pathList struct {
	path         string
	text         []byte // each scalar, after a comma
	elementCount int    // that text covers
}

const nullItem = ",null"

// addElement appends the scalars of element, and a null for each known path that it lacks.
func (t *transposedList) addElement(path string, element jsondoc.Value) {
	if element.IsSet() {
		t.addValue(path, element)
	}
	t.elementCount++
	for i := 0; i < len(t.lists) && t.byteLimit >= 0; i++ {
		t.padList(&t.lists[i])
	}
}

func (t *transposedList) addValue(path string, value jsondoc.Value) {
	if t.byteLimit < 0 {
		return
	}
	if isContainer(value) {
		for key, member := range value.Members() {
			t.byteLimit -= len(path) / maxPrefixBytes * len(path) // bounds the cost of deep nesting
			t.addValue(path+"."+cell.Trim(key), member)
		}
		for element := range value.Elements() {
			t.addValue(path, element)
		}
		return
	}
	index, found := t.indices[path]
	if !found {
		index = len(t.lists)
		t.indices[path] = index
		t.lists = append(t.lists, pathList{path: path})
	}
	list := &t.lists[index]
	t.padList(list)
	list.text = append(append(list.text, ','), value.Raw()...)
	list.elementCount = t.elementCount + 1
}

func (t *transposedList) padList(list *pathList) {
	for ; list.elementCount < t.elementCount; list.elementCount++ {
		list.text = append(list.text, nullItem...)
		t.byteLimit -= len(nullItem)
	}
}
