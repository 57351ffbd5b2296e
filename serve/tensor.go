package serve

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
)

// A tensor is described as in the Open Inference Protocol. A model's has -1 for its rows.
type tensor struct {
	Name     string `json:"name"`
	Datatype string `json:"datatype"`
	Shape    []int  `json:"shape"`
}

const bytesType, boolType = "BYTES", "BOOL"

var little = binary.LittleEndian

// tensorOf returns the input that a column is.
func tensorOf(name string, column percept.Input) tensor {
	switch column.Type {
	case data.Number:
		return tensor{name, "FP64", []int{-1}}
	case data.Vector:
		return tensor{name, "FP32", []int{-1, column.Inputs}}
	}
	return tensor{name, bytesType, []int{-1}}
}

// width returns how many elements a row has.
func (t *tensor) width() int {
	if len(t.Shape) == 2 {
		return t.Shape[1]
	}
	return 1
}

// A datatype is how a number lies in binary data. An element of BYTES starts with its length.
type datatype struct {
	size   int
	decode func([]byte) float64
}

var datatypes = map[string]datatype{
	"UINT8":   {1, func(b []byte) float64 { return float64(b[0]) }},
	"UINT16":  {2, func(b []byte) float64 { return float64(little.Uint16(b)) }},
	"UINT32":  {4, func(b []byte) float64 { return float64(little.Uint32(b)) }},
	"UINT64":  {8, func(b []byte) float64 { return float64(little.Uint64(b)) }},
	"INT8":    {1, func(b []byte) float64 { return float64(int8(b[0])) }},
	"INT16":   {2, func(b []byte) float64 { return float64(int16(little.Uint16(b))) }},
	"INT32":   {4, func(b []byte) float64 { return float64(int32(little.Uint32(b))) }},
	"INT64":   {8, func(b []byte) float64 { return float64(int64(little.Uint64(b))) }},
	"FP16":    {2, func(b []byte) float64 { return draft.Half(little.Uint16(b)) }},
	"FP32":    {4, func(b []byte) float64 { return float64(math.Float32frombits(little.Uint32(b))) }},
	"FP64":    {8, func(b []byte) float64 { return math.Float64frombits(little.Uint64(b)) }},
	boolType:  {size: 1},
	bytesType: {size: 4},
}

func checkDatatype(name string, column percept.Input) error {
	switch t, ok := datatypes[name]; {
	case !ok:
		return fmt.Errorf(`its "datatype" is %s, but must be one of %s`,
			cell.Quote(name), strings.Join(slices.Sorted(maps.Keys(datatypes)), ", "))
	case column.Type == data.Vector && t.decode == nil:
		return fmt.Errorf(`its "datatype" is %s, but a vector's must be a kind of number, such as FP32`, name)
	}
	return nil
}
