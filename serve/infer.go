package serve

import (
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/jsondoc"
)

// headerLength gives the size of a body's JSON, when binary tensors follow it.
const headerLength = "Inference-Header-Content-Length"

// An inference is a request of the Open Inference Protocol.
type inference struct {
	model   *model
	maxRows int
	binary  []byte // the tensors that are still to be read

	id      *string
	records []percept.Record
	outputs []requestedOutput
}

// A requestedOutput is sent as binary data, or else in the JSON.
type requestedOutput struct {
	*output
	binary bool
}

var documents = sync.Pool{New: func() any { return new(jsondoc.Document) }}

func (s *Server) infer(c *requestContext) error {
	in := inference{model: c.model, maxRows: s.options.MaxRows}
	p, err := s.scoreRequest(c, func(ctx context.Context, body []byte) (*percept.Predictions, error) {
		if err := in.read(body, c.r.Header.Get(headerLength)); err != nil {
			return nil, err
		}
		return c.model.PredictRecords(ctx, in.records)
	})
	if err == nil {
		in.respond(c, p)
	}
	return err
}

func (in *inference) read(body []byte, jsonLength string) error {
	if jsonLength != "" {
		n, err := strconv.Atoi(jsonLength)
		if err != nil || n < 0 || n > len(body) {
			return fmt.Errorf("the header %s must be the size of the JSON that starts the body, which has %d bytes in all",
				headerLength, len(body))
		}
		body, in.binary = body[:n], body[n:]
	}
	document := documents.Get().(*jsondoc.Document)
	if len(body) <= maxPooledBytes { // it keeps buffers of the body's size
		defer documents.Put(document)
	}
	const arrayDepth = 2 // that of "inputs" and "outputs"
	request, err := document.Parse(input.View(body), arrayDepth)
	if err != nil {
		return err
	}
	if id := request.Get("id"); id.IsSet() {
		if id.Kind() != jsontext.KindString {
			return errors.New(`"id" must be a string`)
		}
		in.id = new(strings.Clone(id.Text()))
	}
	if err := in.readInputs(request.Get("inputs")); err != nil {
		return err
	}
	allBinary := request.Get("parameters").Get("binary_data_output").Kind() == jsontext.KindTrue
	return in.readOutputs(request.Get("outputs"), allBinary)
}

func (in *inference) readInputs(inputs jsondoc.Value) error {
	given := make([]bool, len(in.model.inputs))
	for object := range inputs.Elements() {
		name := object.Get("name").Text()
		i, ok := in.model.inputIndices[name]
		if !ok {
			return fmt.Errorf(`an input's "name" is %s, but the model's inputs are %s`,
				cell.Quote(name), in.model.inputNames(nil))
		}
		if given[i] {
			return fmt.Errorf("input %s is given twice", cell.Quote(name))
		}
		if err := in.readInput(in.model.info.Columns[i], &in.model.inputs[i], object); err != nil {
			return fmt.Errorf("input %s: %w", cell.Quote(name), err)
		}
		given[i] = true
	}
	switch {
	case !slices.Contains(given, true):
		return errors.New(`"inputs" must be a list of tensors, each with a "name", "shape", "datatype" and "data"; ` +
			`plain records go to /predict/NAME`)
	case slices.Contains(given, false):
		return fmt.Errorf(`"inputs" lacks %s`, in.model.inputNames(given))
	case len(in.binary) > 0:
		return fmt.Errorf(`the body has %d bytes more than the inputs' "binary_data_size" add up to`, len(in.binary))
	}
	return nil
}

// inputNames lists the inputs, less any that were given.
func (m *model) inputNames(given []bool) string {
	var names []string
	for i, t := range m.inputs {
		if given == nil || !given[i] {
			names = append(names, t.Name)
		}
	}
	return cell.List(names)
}

// readInput gives each record its cell of column, from the object of the tensor that the model describes as expected.
func (in *inference) readInput(column percept.Input, expected *tensor, object jsondoc.Value) error {
	rowCount, err := in.readRowCount(object.Get("shape"), expected)
	if err != nil {
		return err
	}
	reader, byteCount, err := in.newElementReader(object, column)
	if err != nil {
		return err
	}
	if column.Type != data.Vector {
		cells, err := collectElements(reader, rowCount, byteCount, reader.toCell)
		in.fill(column.Name, len(cells), func(row int) any { return cells[row] })
		return err
	}
	width := expected.width()
	numbers, err := collectElements(reader, rowCount*width, byteCount, reader.toNumber)
	in.fill(column.Name, len(numbers)/width, func(row int) any { return numbers[row*width:][:width] })
	return err
}

func (in *inference) fill(column string, rows int, cell func(row int) any) {
	if in.records == nil {
		in.records = make([]percept.Record, rows)
	}
	for row := range rows {
		if in.records[row] == nil {
			in.records[row] = make(percept.Record, len(in.model.inputs))
		}
		in.records[row][column] = cell(row)
	}
}

// readRowCount checks shape against the expected one, where [N] equals [N, 1], and returns N.
func (in *inference) readRowCount(shape jsondoc.Value, expected *tensor) (int, error) {
	dimensions := [2]int{-1, 1}
	rank := 0
	for element := range shape.Flatten() {
		size, err := strconv.Atoi(input.View(element))
		if err != nil || rank == len(dimensions) {
			dimensions[0] = -1
			break
		}
		dimensions[rank] = size
		rank++
	}
	rowCount := dimensions[0]
	switch {
	case rowCount < 0 || dimensions[1] != expected.width():
		if len(expected.Shape) == 1 {
			return 0, errors.New(`its "shape" must be [N], for N rows`)
		}
		return 0, fmt.Errorf(`its "shape" must be [N, %d], for N rows`, expected.width())
	case rowCount > in.maxRows:
		return 0, fmt.Errorf(`%w: its "shape" has %d, and the limit is %d`, percept.ErrTooManyRecords, rowCount, in.maxRows)
	case in.records != nil && rowCount != len(in.records):
		return 0, fmt.Errorf(`its "shape" has %d rows, but the inputs before it have %d`, rowCount, len(in.records))
	}
	return rowCount, nil
}

// newElementReader returns a reader of the tensor in object, and the number of bytes that its elements take.
func (in *inference) newElementReader(object jsondoc.Value, column percept.Input) (elementReader, int, error) {
	name := object.Get("datatype").Text()
	if err := checkDatatype(name, column); err != nil {
		return nil, 0, err
	}
	array := object.Get("data")
	hasArray := array.Kind() == jsontext.KindBeginArray
	binarySize := object.Get("parameters").Get("binary_data_size")
	if hasArray == binarySize.IsSet() {
		return nil, 0, errors.New(`it needs either a list of "data" or the parameter "binary_data_size"`)
	}
	if hasArray {
		return &jsonElements{name: name, array: array}, len(array.Raw()), nil
	}
	size, err := strconv.Atoi(input.View(binarySize.Raw()))
	if err != nil || size < 0 || size > len(in.binary) {
		return nil, 0, fmt.Errorf(`its "binary_data_size" must be within the %d bytes that are left after the JSON, `+
			`whose size the header %s gives`, len(in.binary), headerLength)
	}
	reader := &binaryElements{datatype: datatypes[name], name: name, data: in.binary[:size]}
	in.binary = in.binary[size:]
	return reader, size, nil
}

// readOutputs selects the outputs that list requests, or else all of them.
func (in *inference) readOutputs(list jsondoc.Value, allBinary bool) error {
	if list.IsSet() && list.Kind() != jsontext.KindBeginArray {
		return errors.New(`"outputs" must be a list, such as [{"name": "prediction"}]`)
	}
	outputs := in.model.outputs
	for object := range list.Elements() {
		name := object.Get("name").Text()
		parameters := object.Get("parameters")
		classCount, _ := strconv.Atoi(input.View(parameters.Get("classification").Raw())) // 0 unless it is an integer
		i := slices.IndexFunc(outputs, func(o output) bool { return o.Name == name })
		switch {
		case i < 0:
			var names []string
			for _, o := range outputs {
				names = append(names, o.Name)
			}
			return fmt.Errorf(`an output's "name" is %s, but the model's outputs are %s`, cell.Quote(name), cell.List(names))
		case slices.ContainsFunc(in.outputs, func(w requestedOutput) bool { return w.Name == name }):
			return fmt.Errorf("output %q is asked for twice", name)
		case classCount != 0 || parameters.Get("shared_memory_region").Raw() != nil:
			return fmt.Errorf(`output %q: the parameters "classification" and "shared_memory_region" are not supported; `+
				`leave them out`, name)
		}
		binaryData := parameters.Get("binary_data").Kind()
		isBinary := binaryData == jsontext.KindTrue || binaryData == jsontext.KindInvalid && allBinary
		in.outputs = append(in.outputs, requestedOutput{output: &outputs[i], binary: isBinary})
	}
	if in.outputs == nil {
		for i := range outputs {
			in.outputs = append(in.outputs, requestedOutput{output: &outputs[i], binary: allBinary})
		}
	}
	return nil
}
