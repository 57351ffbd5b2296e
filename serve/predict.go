package serve

import (
	"bytes"
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/percept/percept"
)

// predict handles a request of JSON records. It writes its own JSON, as encoding/json would take longer than a small model.
func (s *Server) predict(c *requestContext) error {
	p, err := s.scoreRequest(c, func(ctx context.Context, body []byte) (*percept.Predictions, error) {
		if len(body) > maxPooledBytes && !bytes.Contains(body, []byte("{")) { // a bare vector, whose numbers are not rows
			return nil, errors.New(`the body has no record, such as {"age": 31} or {"X": [0.5, 1]}`)
		}
		return c.model.PredictJSON(ctx, body, s.options.MaxRows)
	})
	if err != nil {
		return err
	}
	c.out = appendList(append(c.out, `{"predictions":`...), p.Len(), func(dst []byte, row int) []byte {
		if len(dst) > maxPooledBytes/2 { // with many classes, a response is hundreds of times as long as its request
			c.write(http.StatusOK, jsonType, dst)
			dst = dst[:0]
		}
		return c.model.appendPrediction(dst, p, row)
	})
	c.out = append(c.out, "}\n"...)
	c.send(http.StatusOK, jsonType)
	return nil
}

// appendPrediction appends a JSON object with each output and the warnings of one row.
func (m *model) appendPrediction(dst []byte, p *percept.Predictions, row int) []byte {
	dst = append(dst, '{')
	for i := range m.outputs {
		o := &m.outputs[i]
		dst = append(dst, '"')
		dst = append(dst, o.Name...)
		dst = append(dst, `":`...)
		dst = o.appendValue(dst, m, p, row)
		dst = append(dst, ',')
	}
	warnings := p.RecordWarnings(row)
	dst = append(dst, `"warnings":`...)
	dst = appendList(dst, len(warnings), func(dst []byte, i int) []byte { return appendString(dst, warnings[i]) })
	return append(dst, '}')
}

// appendValue appends a row's output as a JSON scalar, or as an object keyed by label.
func (o *output) appendValue(dst []byte, m *model, p *percept.Predictions, row int) []byte {
	if o.labels == nil {
		return o.appendElement(dst, m, p, row, 0)
	}
	separator := byte('{')
	for i, label := range o.labels {
		dst = append(dst, separator)
		dst = append(dst, m.quoted[label]...)
		dst = append(dst, ':')
		dst = o.appendElement(dst, m, p, row, i)
		separator = ','
	}
	return append(dst, '}')
}

// appendList appends a JSON array of the given length.
func appendList(dst []byte, items int, appendItem func(dst []byte, i int) []byte) []byte {
	dst = append(dst, '[')
	for i := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendItem(dst, i)
	}
	return append(dst, ']')
}

// appendNumber appends x with the precision of a float of that bit size. JSON has no infinity.
func appendNumber(dst []byte, x float64, bits int) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) || bits == 32 && math.Abs(x) > math.MaxFloat32 {
		return append(dst, "null"...)
	}
	return strconv.AppendFloat(dst, x, 'g', -1, bits)
}
