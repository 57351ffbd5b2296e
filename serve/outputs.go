package serve

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept"
)

// An output is one of a model's outputs, as a tensor.
type output struct {
	tensor
	kind   percept.OutputKind
	labels []string // of its elements; nil for a scalar
}

var outputDatatypes = map[percept.OutputKind]string{
	percept.ClassOutput: bytesType, percept.LabelOutput: "INT64", percept.ValueOutput: "FP64",
	percept.ProbabilityOutput: "FP32", percept.ScoreOutput: "FP32",
}

// listOutputs returns a tensor for each output in the schema of m.
func listOutputs(m *percept.Model) (outputs []output) {
	for _, o := range m.OutputSchema() {
		shape := []int{-1}
		if o.Labels != nil {
			shape = append(shape, len(o.Labels))
		}
		outputs = append(outputs, output{
			tensor: tensor{Name: o.Name, Datatype: outputDatatypes[o.Kind], Shape: shape}, kind: o.Kind, labels: o.Labels,
		})
	}
	return outputs
}

// appendElement appends one element of a row's output, in JSON.
func (o *output) appendElement(dst []byte, m *model, p *percept.Predictions, row, index int) []byte {
	switch o.kind {
	case percept.ClassOutput:
		return append(dst, m.quoted[p.Class(row)]...)
	case percept.ValueOutput:
		return appendNumber(dst, p.Element(row, o.kind, index), 64)
	}
	return appendNumber(dst, p.Element(row, o.kind, index), 32)
}

// respond sends the outputs that were asked for.
func (in *inference) respond(c *requestContext, p *percept.Predictions) {
	c.out = append(appendString(append(c.out, `{"model_name":`...), in.model.name), `,"model_version":"`+version+`"`...)
	if in.id != nil {
		c.out = appendString(append(c.out, `,"id":`...), *in.id)
	}
	if len(p.Warnings) > 0 { // a parameter cannot be a list
		var lines []string
		for _, w := range p.Warnings {
			lines = append(lines, w.String())
		}
		c.out = append(appendString(append(c.out, `,"parameters":{"warnings":`...), strings.Join(lines, "\n")), '}')
	}
	var binary []byte
	c.out = appendList(append(c.out, `,"outputs":`...), len(in.outputs), func(dst []byte, i int) []byte {
		w, before := in.outputs[i], len(binary)
		shape := [2]int{p.Len(), w.width()}
		dst = append(dst, `{"name":"`+w.Name+`","datatype":"`+w.Datatype+`","shape":`...)
		dst = appendList(dst, len(w.Shape), func(dst []byte, i int) []byte { return strconv.AppendInt(dst, int64(shape[i]), 10) })
		if !w.binary {
			return append(w.appendJSON(append(dst, `,"data":`...), p, in.model), '}')
		}
		binary = w.appendBinary(binary, p)
		return fmt.Appendf(dst, `,"parameters":{"binary_data_size":%d}}`, len(binary)-before)
	})
	c.out = append(c.out, '}')
	if !slices.ContainsFunc(in.outputs, func(w requestedOutput) bool { return w.binary }) {
		c.send(http.StatusOK, jsonType)
		return
	}
	c.w.Header().Set(headerLength, strconv.Itoa(len(c.out)))
	c.out = append(c.out, binary...)
	c.send(http.StatusOK, binaryType)
}

func (o *output) appendJSON(dst []byte, p *percept.Predictions, m *model) []byte {
	width := o.width()
	return appendList(dst, p.Len()*width, func(dst []byte, i int) []byte { return o.appendElement(dst, m, p, i/width, i%width) })
}

func (o *output) appendBinary(dst []byte, p *percept.Predictions) []byte {
	width := o.width()
	for i := range p.Len() * width {
		switch row := i / width; o.Datatype {
		case bytesType:
			dst = append(little.AppendUint32(dst, uint32(len(p.Class(row)))), p.Class(row)...)
		case "INT64":
			dst = little.AppendUint64(dst, uint64(p.Element(row, o.kind, i%width)))
		case "FP32":
			dst = little.AppendUint32(dst, math.Float32bits(float32(p.Element(row, o.kind, i%width))))
		default:
			dst = little.AppendUint64(dst, math.Float64bits(p.Element(row, o.kind, i%width)))
		}
	}
	return dst
}
