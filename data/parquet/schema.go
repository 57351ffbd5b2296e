package parquet

import (
	"regexp"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/percept/percept/internal/read/sparkvector"
)

// A leaf is a column of values.
type leaf struct {
	meaning
	index int // among the file's
	list  bool

	// For the values of a Spark ML vector:
	sparseLeaves  []leaf // the size and the indices
	vectorBuilder *sparkvector.Builder
}

// A schema is the columns that a file's tree of fields comes to.
type schema struct {
	declared       []format.LogicalTypeValue // by index; the library's own tree leaves some out
	leaves         []leaf
	names, leftOut []string
	indexNames     []string          // of pandas' unnamed index, which has no leaves
	columns        []*parquet.Column // by index
	isRequested    func(name string) bool
}

// unnamedIndexPattern matches the names under which pandas and Dask store a level of the index that has none.
var unnamedIndexPattern = regexp.MustCompile(`^__(index_level_\d+|null_dask_index)__$`)

func readSchema(file *parquet.File, isRequested func(name string) bool) *schema {
	s := &schema{columns: appendLeafColumns(nil, file.Root()), isRequested: isRequested}
	for _, element := range file.Metadata().Schema[1:] {
		if element.Type.Valid {
			s.declared = append(s.declared, element.LogicalType.Value)
		}
	}
	s.add(file.Root(), nil)
	return s
}

func appendLeafColumns(columns []*parquet.Column, field *parquet.Column) []*parquet.Column {
	if field.Leaf() {
		return append(columns, field)
	}
	for _, child := range field.Columns() {
		columns = appendLeafColumns(columns, child)
	}
	return columns
}

func (s *schema) add(field *parquet.Column, path []string) {
	name := strings.Join(path, ".")
	if unnamedIndexPattern.MatchString(name) && !s.isRequested(name) {
		s.indexNames = append(s.indexNames, name)
		return
	}
	if vector, ok := findSparkVector(field); ok && !sparkvector.IsRequestedByField(name, s.isRequested) {
		s.leaves = append(s.leaves, vector)
		s.names = append(s.names, name)
		return
	}
	var logical format.LogicalTypeValue
	if t := field.Type().LogicalType(); t != nil {
		logical = t.Value
	}
	if field.Leaf() {
		if declared := s.declared[field.Index()]; declared != nil { // older files have only converted types
			logical = declared
		}
		s.leaves = append(s.leaves, leaf{
			meaning: meaningOf(field.Type().Kind(), logical), index: field.Index(), list: field.MaxRepetitionLevel() > 0,
		})
		s.names = append(s.names, name)
		return
	}
	switch logical.(type) {
	case *format.MapType, *format.VariantType: // as lists, their values would lose their keys
		s.leftOut = append(s.leftOut, name)
		return
	case *format.ListType:
		if len(field.Columns()) == 1 {
			s.add(itemOf(field), path)
			return
		}
	}
	for _, child := range field.Columns() {
		s.add(child, append(path, child.Name()))
	}
}

// itemOf returns the field of a list's items. It is two levels down or, in older files, one.
func itemOf(list *parquet.Column) *parquet.Column {
	repeated := list.Columns()[0]
	if fields := repeated.Columns(); len(fields) == 1 && !fields[0].Repeated() && repeated.Name() != "array" && repeated.Name() != list.Name()+"_tuple" {
		return fields[0]
	}
	return repeated
}
