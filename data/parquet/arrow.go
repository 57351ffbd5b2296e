package parquet

import (
	"encoding/base64"
	"errors"
	"iter"
	"math"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// Parquet has no type for a time zone or a duration. Writers that are based on Arrow store its schema under
// this key, as a base64 IPC message.
const arrowSchemaKey = "ARROW:schema"

// The indices of fields in the tables of Arrow's Message.fbs and Schema.fbs.
const (
	messageHeaderField = 2
	schemaFieldsField  = 1
	typeIDField        = 2
	typeField          = 3
	childrenField      = 5
	metadataField      = 6
	keyField           = 0
	valueField         = 1
	unitField          = 0
	timeZoneField      = 1
)

// The members of Arrow's union Type that say more than Parquet's types do.
const (
	arrowInt       = 2
	arrowTimestamp = 10
	arrowDuration  = 18
)

// An arrowType is the Arrow type of a leaf column.
type arrowType struct {
	id             byte
	timeZone       string  // of a timestamp; empty if it is a wall-clock time
	unitsPerSecond float64 // of a duration
	frequency      string  // of a pandas period
}

// applyTimeTypes gives the sheet's timestamps their zones, its durations their unit, and its periods their names.
func (t *table) applyTimeTypes() error {
	if t.IsLegacy {
		return nil
	}
	types, err := readArrowTypes(t.file)
	if err != nil {
		return err
	}
	for i := range t.leaves {
		l := &t.leaves[i]
		var declared arrowType
		if l.index < len(types) {
			declared = types[l.index]
		}
		switch {
		case declared.id == arrowDuration && l.number != nil:
			l.meaning = durations(declared.unitsPerSecond)
		case periodFormats[declared.frequency] != nil && l.number != nil:
			l.meaning = words(func(v parquet.Value) string { return periodFormats[declared.frequency](int(v.Int64())) })
		case l.instant == nil:
		case declared.id != arrowTimestamp:
			l.meaning = instants(l.instant, time.UTC)
		case declared.timeZone != "":
			l.meaning = instants(l.instant, t.loadLocation(declared.timeZone, t.sheet.Columns[i]))
		}
	}
	return nil
}

// loadLocation returns the named location or, with a note, UTC.
func (t *table) loadLocation(name string, c *draft.Column) *time.Location {
	location, err := cell.LoadLocation(name)
	if err != nil {
		t.sheet.AddNote(diagnostic.Infof(readcode.InferredFormat,
			"column %s has the unknown time zone %s, so its times are taken in UTC", cell.Quote(c.Name), cell.Quote(name)))
		return time.UTC
	}
	return location
}

// readArrowTypes returns the type of each leaf column, or nil if the file has no Arrow schema that matches its own.
// It panics on a damaged schema, and guard recovers.
func readArrowTypes(file *parquet.File) ([]arrowType, error) {
	encoded, ok := file.Lookup(arrowSchemaKey)
	if !ok {
		return nil, nil
	}
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, err
	}
	// The message follows its length and, since Arrow 0.15, a continuation marker before that.
	if flatbuffers.GetUint32(message) == math.MaxUint32 {
		message = message[flatbuffers.SizeUint32:]
	}
	message = message[flatbuffers.SizeUint32:]
	root := flatTable{flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}}
	const maxFieldsPerElement = 2 // an Arrow schema has no more fields than Parquet's has elements
	walker := arrowWalker{remainingFields: maxFieldsPerElement * len(file.Metadata().Schema)}
	walker.addFields(root.getTable(messageHeaderField), schemaFieldsField)
	if walker.remainingFields < 0 {
		return nil, errors.New("its Arrow schema has more fields than its Parquet schema")
	}
	if len(walker.leaves) != len(file.Schema().Columns()) {
		return nil, nil
	}
	return walker.leaves, nil
}

// An arrowWalker collects the leaves of an Arrow schema depth first, which is the order of Parquet's columns.
type arrowWalker struct {
	leaves          []arrowType
	remainingFields int // bounds the work for a damaged schema
}

// addFields visits the fields in a vector of parent, and returns their number.
func (w *arrowWalker) addFields(parent flatTable, vectorField int) int {
	count := 0
	for field := range parent.listTables(vectorField) {
		count++
		w.remainingFields--
		if w.remainingFields < 0 {
			break
		}
		if w.addFields(field, childrenField) == 0 {
			w.leaves = append(w.leaves, decodeArrowType(field))
		}
	}
	return count
}

func decodeArrowType(field flatTable) arrowType {
	const millisecondUnit = 1 // the default of seconds, milliseconds, microseconds and nanoseconds
	decoded := arrowType{id: field.GetByteSlot(getSlot(typeIDField), 0)}
	switch decoded.id {
	case arrowTimestamp:
		decoded.timeZone = field.getTable(typeField).getString(timeZoneField)
	case arrowInt:
		decoded.frequency = findPeriodFrequency(field)
	case arrowDuration:
		duration := field.getTable(typeField)
		decoded.unitsPerSecond = math.Pow10(3 * int(duration.GetInt16Slot(getSlot(unitField), millisecondUnit)))
	}
	return decoded
}

// A flatTable is a FlatBuffers table whose fields are addressed by their index in its declaration.
type flatTable struct{ flatbuffers.Table }

func getSlot(field int) flatbuffers.VOffsetT {
	return flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + field) * flatbuffers.SizeVOffsetT)
}

// findField returns the offset of a field in the table, or 0 if it is absent.
func (t flatTable) findField(field int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(getSlot(field)))
}

// getString returns "" if the field is absent.
func (t flatTable) getString(field int) string {
	if offset := t.findField(field); offset != 0 {
		return t.String(t.Pos + offset)
	}
	return ""
}

// listTables yields the elements of a field that is a vector of tables.
func (t flatTable) listTables(field int) iter.Seq[flatTable] {
	return func(yield func(flatTable) bool) {
		offset := t.findField(field)
		if offset == 0 {
			return
		}
		for i := range flatbuffers.UOffsetT(t.VectorLen(offset)) {
			position := t.Indirect(t.Vector(offset) + i*flatbuffers.SizeUOffsetT)
			if !yield(flatTable{flatbuffers.Table{Bytes: t.Bytes, Pos: position}}) {
				return
			}
		}
	}
}

func (t flatTable) getTable(field int) (child flatTable) {
	t.Union(&child.Table, t.findField(field))
	return child
}
