package data

import (
	"encoding/json"
	"reflect"
	"strconv"

	"github.com/percept/percept/internal/read/draft"
)

// addValue appends a Go value to c. A list with strings or Booleans becomes its flattened JSON, as in a file,
// unless the model is one that was trained on such lists as they print.
func addValue(c *draft.Column, value any, isLegacy bool) {
	if isLegacy || !isList(value) || !containsText(reflect.ValueOf(value)) {
		c.Add(value)
		return
	}
	var text []byte
	walkItems(reflect.ValueOf(value), maxNestingDepth, func(item reflect.Value) {
		text = appendItem(append(text, ','), item)
	})
	text[0] = '['
	c.AddWord(string(text) + "]")
}

// isList reports whether value is a slice or an array whose items may be other than numbers.
func isList(value any) bool {
	t := reflect.TypeOf(value)
	if t == nil || t.Kind() != reflect.Slice && t.Kind() != reflect.Array {
		return false
	}
	isNumeric := reflect.Int <= t.Elem().Kind() && t.Elem().Kind() <= reflect.Float64
	return !isNumeric && !isMarshaler(value)
}

// walkItems calls visit for each value in v that is no slice or array. A nil one is the zero Value.
func walkItems(v reflect.Value, maxDepth int, visit func(item reflect.Value)) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	v = reflect.Indirect(v)
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array {
		visit(v)
		return
	}
	for i := 0; i < v.Len() && maxDepth > 0; i++ {
		walkItems(v.Index(i), maxDepth-1, visit)
	}
}

func isString(item reflect.Value) bool {
	return item.Kind() == reflect.String && item.Type() != reflect.TypeFor[json.Number]()
}

func containsText(list reflect.Value) (found bool) {
	walkItems(list, maxNestingDepth, func(item reflect.Value) {
		found = found || isString(item) || item.Kind() == reflect.Bool
	})
	return found
}

func appendItem(dst []byte, item reflect.Value) []byte {
	switch {
	case !item.IsValid():
		return append(dst, "null"...)
	case isString(item):
		return strconv.AppendQuote(dst, item.String())
	}
	return append(dst, draft.Text(item.Interface())...)
}

// isMapList reports whether value is a list that has a map with string keys.
func isMapList(value any) (found bool) {
	if isList(value) {
		walkItems(reflect.ValueOf(value), maxNestingDepth, func(item reflect.Value) {
			found = found || item.Kind() == reflect.Map && isStringMap(item.Interface())
		})
	}
	return found
}

// transposeList returns the scalars of a list of maps by their path below path, with a nil for each element that lacks it.
func transposeList(path string, list reflect.Value) map[string][]any {
	lists := map[string][]any{}
	for i := range list.Len() {
		scalars := map[string][]any{}
		collectScalars(scalars, path, list.Index(i), maxNestingDepth)
		delete(scalars, path) // a nil element
		for key := range scalars {
			if lists[key] == nil {
				lists[key] = make([]any, i)
			}
		}
		for key := range lists {
			if scalars[key] == nil {
				scalars[key] = []any{nil}
			}
			lists[key] = append(lists[key], scalars[key]...)
		}
	}
	return lists
}

// collectScalars appends the values in v that are neither lists nor maps to scalars, by their path.
func collectScalars(scalars map[string][]any, path string, v reflect.Value, maxDepth int) {
	walkItems(v, maxDepth, func(item reflect.Value) {
		var value any
		if item.IsValid() {
			value = item.Interface()
		}
		if !isStringMap(value) {
			scalars[path] = append(scalars[path], value)
			return
		}
		for entries := item.MapRange(); maxDepth > 0 && entries.Next(); {
			collectScalars(scalars, path+"."+entries.Key().String(), entries.Value(), maxDepth-1)
		}
	})
}
