package jsonl

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/jsondoc"
)

// maxPrefixBytes bounds the path of a nested object.
const maxPrefixBytes = 1 << 10

// A builder adds records to a sheet. It is for one goroutine.
type builder struct {
	from         draft.Origin
	sheet        *draft.Sheet
	verbatim     *cell.Names
	requested    *cell.Names // by the options or the model; only Has is called, which is safe for concurrent use
	isLegacy     bool
	document     jsondoc.Document
	listDocument jsondoc.Document // for addObjectList
	vector       []float32
	compact      []byte // the last array that was needed as text
	flattened    []byte // for appendFlattened
}

// add adds the row of one record.
func (b *builder) add(record string, line int) error {
	const maxValueCount = 2_000_000
	if len(record) > maxValueCount && strings.Count(record, ",") > maxValueCount {
		return errors.New("the record has more than the limit of 2,000,000 values; save a matrix this wide as .npy")
	}
	arrayDepth := 0
	if line == 1 {
		arrayDepth = 2 // for isWholeTable
	}
	value, err := b.document.Parse(record, arrayDepth)
	switch {
	case err != nil:
		return err
	case value.Kind() != jsontext.KindBeginObject:
		return fmt.Errorf(`%s is not a record, such as {"age": 31}`, cell.Quote(record))
	case line == 1 && isWholeTable(value):
		return errors.New(`this is a whole table in one object; ` +
			`save a record for each row, as to_json(orient="records", lines=True) does`)
	}
	if err := b.addObject("", value); err != nil {
		return err
	}
	b.from.Line = line
	b.sheet.AddRows(1, b.from)
	return b.sheet.CheckSize()
}

// isWholeTable reports whether an object holds columns keyed by row number, as pandas
// writes by default, or only wraps a list of rows.
func isWholeTable(object jsondoc.Value) bool {
	found := false
	for _, value := range object.Members() {
		if !isContainer(value) {
			return false
		}
		isColumn := value.Get("0").Raw() != nil && value.Get("1").Raw() != nil
		found = found || isColumn || isRowArray(value)
	}
	return found
}

// isRowArray reports whether value is an array of several elements that starts with an object or an array.
func isRowArray(value jsondoc.Value) bool {
	startsWithRow := false
	for element := range value.Elements() {
		if startsWithRow {
			return true
		}
		if !isContainer(element) {
			break
		}
		startsWithRow = true
	}
	return false
}

func isContainer(value jsondoc.Value) bool {
	kind := value.Kind()
	return kind == jsontext.KindBeginObject || kind == jsontext.KindBeginArray
}

// addObject adds a cell for each member of object, to the column named prefix + key. It flattens nested objects.
func (b *builder) addObject(prefix string, object jsondoc.Value) (err error) {
	for key, value := range object.Members() {
		name := cell.Trim(key)
		if prefix != "" {
			name = prefix + name
		}
		switch {
		case len(prefix) > maxPrefixBytes:
			err = fmt.Errorf("the key %s is nested too deeply", cell.Quote(name))
		case isContainer(value):
			err = b.addNested(name, value)
		default:
			err = b.addCell(b.sheet.Column(name), value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// beginCell pads c with missing cells up to the current row.
func (b *builder) beginCell(c *draft.Column) error {
	if c.Len() > b.sheet.Rows {
		return fmt.Errorf("the record has the key %s twice", cell.Quote(c.Name))
	}
	if err := b.sheet.CheckSize(); err != nil {
		return err
	}
	c.AddMissing(b.sheet.Rows - c.Len())
	return nil
}

func (b *builder) addCell(c *draft.Column, value jsondoc.Value) error {
	if c.Len() != b.sheet.Rows || b.sheet.Rows == 0 { // in the usual record, the column has every earlier row
		if err := b.beginCell(c); err != nil {
			return err
		}
	}
	isVerbatim := b.verbatim != nil && b.verbatim.Find(c.Name) >= 0
	text := input.View(value.Raw())
	switch value.Kind() {
	case jsontext.KindNull:
		text = ""
		c.AddMissing(1)
	case jsontext.KindString:
		text = value.Text()
		c.AddWord(text)
	case jsontext.KindNumber:
		if number, ok := cell.Plain(text, '.'); ok && !cell.LongWhole(text) {
			c.AddNumber(draft.Number, number)
		} else {
			c.AddWord(text)
		}
	case jsontext.KindBeginArray:
		isVector := false
		b.vector = b.vector[:0]
		if strings.IndexByte(text[1:], '[') < 0 { // a list of lists stays text until its column has a type
			b.vector, isVector = cell.Vector(b.vector, text)
		}
		if !isVector || isVerbatim {
			b.compact = value.AppendCompact(b.compact[:0])
			text = input.View(b.compact)
		}
		switch {
		case isVector || text == "[]":
			c.AddVector(b.vector)
		case b.isLegacy || !isTextList(value):
			c.AddWord(text)
		default:
			b.flattened = appendFlattened(b.flattened[:0], value)
			c.AddWord(input.View(b.flattened))
		}
	default: // true or false
		c.AddWord(text)
	}
	if isVerbatim {
		c.Keep(b.sheet.Rows, text)
	}
	return nil
}
