package draft

import (
	"database/sql/driver"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/percept/percept/internal/read/cell"
)

// Add appends a Go value: nil, a number, string, bool or time, a slice of numbers, or a
// pointer or database type that holds one. Anything else is added as it prints.
func (c *Column) Add(value any) {
	switch v := value.(type) {
	case nil:
		c.AddMissing(1)
	case float64:
		c.AddNumber(Number, v)
	case int:
		c.AddWhole(int64(v))
	case int64:
		c.AddWhole(v)
	case string:
		c.AddWord(v)
	case []byte:
		c.AddWord(strings.ToValidUTF8(string(v), "\ufffd"))
	case time.Time:
		c.AddTime(v)
	case time.Duration:
		c.AddDuration(v.Seconds())
	case []float32:
		c.AddVector(v)
	default:
		c.addReflected(reflect.ValueOf(value))
	}
}

// Text returns a Go value as it would be written in a file.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var alone Column
	alone.Add(value)
	return alone.Text(0)
}

// AddWhole appends a number. It keeps the digits of one that float64 would round, in case it is an id.
func (c *Column) AddWhole(v int64) {
	const exact = 1 << 53
	if -exact <= v && v <= exact {
		c.AddNumber(Number, float64(v))
	} else {
		c.AddWord(strconv.FormatInt(v, 10))
	}
}

// AddUnsigned is AddWhole for a number without a sign.
func (c *Column) AddUnsigned(v uint64) {
	if v <= math.MaxInt64 {
		c.AddWhole(int64(v))
	} else {
		c.AddWord(strconv.FormatUint(v, 10))
	}
}

func (c *Column) addReflected(v reflect.Value) {
	if v.Kind() == reflect.Pointer && v.IsNil() {
		c.AddMissing(1)
		return
	}
	if plain, ok := unwrap(v.Interface()); ok {
		c.Add(plain)
		return
	}
	switch {
	case v.Kind() == reflect.Pointer && v.Elem().Kind() != reflect.Interface && v.Elem().Kind() != reflect.Pointer:
		c.Add(v.Elem().Interface())
	case v.CanInt():
		c.AddWhole(v.Int())
	case v.CanUint():
		c.AddUnsigned(v.Uint())
	case v.Kind() == reflect.Float32:
		c.AddNumber(Number, Widen(float32(v.Float())))
	case v.CanFloat():
		c.AddNumber(Number, v.Float())
	default:
		if cells, ok := numbersOf(v); ok {
			c.AddVector(cells)
		} else {
			c.AddWord(fmt.Sprint(v.Interface()))
		}
	}
}

// unwrap returns the plain value inside a database type, or the text that a value marshals to.
func unwrap(value any) (plain any, ok bool) {
	switch v := value.(type) {
	case *time.Time:
		return *v, true
	case driver.Valuer:
		plain, err := v.Value()
		return plain, err == nil && driver.IsValue(plain)
	case encoding.TextMarshaler:
		text, err := v.MarshalText()
		return text, err == nil
	}
	return nil, false
}

// numbersOf returns the items of a slice or an array, if they are all numbers or nil.
func numbersOf(v reflect.Value) ([]float32, bool) {
	if v.Kind() != reflect.Slice && v.Kind() != reflect.Array {
		return nil, false
	}
	cells := make([]float32, v.Len())
	for i := range cells {
		item := v.Index(i)
		if item.Kind() == reflect.Interface {
			item = item.Elem()
		}
		switch {
		case !item.IsValid():
			cells[i] = float32(math.NaN())
		case item.CanFloat():
			cells[i] = float32(item.Float())
		case item.CanInt():
			cells[i] = float32(item.Int())
		case item.CanUint():
			cells[i] = float32(item.Uint())
		case item.Kind() == reflect.String && item.Type().Name() == "Number": // json.Number
			number, _ := cell.Plain(item.String(), '.')
			cells[i] = float32(number)
		default:
			return nil, false
		}
	}
	return cells, true
}
