package onnx

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path"
	"strconv"

	"github.com/percept/percept/onnx/internal/wire"
)

// constant decodes a tensor.
func (t *tracer) constant(tensor *wire.Tensor) (v value, err error) {
	raw := tensor.Raw
	if tensor.External != nil {
		if raw, err = t.external(tensor.External); err != nil {
			return v, err
		}
	}
	if err := t.spend(1, int64(len(raw)/4)); err != nil {
		return v, err
	}
	v.shape = tensor.Dims
	order := binary.LittleEndian
	switch tensor.Type {
	case wire.Float:
		v.floats = decode(raw, 4, func(b []byte) float32 { return math.Float32frombits(order.Uint32(b)) })
	case wire.Double:
		v.floats = decode(raw, 8, func(b []byte) float32 { return float32(math.Float64frombits(order.Uint64(b))) })
	case wire.Int64:
		v.ints = append(decode(raw, 8, func(b []byte) int64 { return int64(order.Uint64(b)) }), tensor.Ints...)
	case wire.Int32:
		v.ints = append(decode(raw, 4, func(b []byte) int64 { return int64(int32(order.Uint32(b))) }), tensor.Ints...)
	case wire.Bool:
		v.ints = append(decode(raw, 1, func(b []byte) int64 { return int64(b[0]) }), tensor.Ints...)
	case wire.String:
		v.strings = tensor.Strings
	default:
		return v, fmt.Errorf("its elements are of ONNX's type %d; export the model in float32, neither quantized nor in half precision", tensor.Type)
	}
	if count := len(v.floats) + len(v.ints) + len(v.strings); int64(count) != size(v.shape) {
		return v, fmt.Errorf("its %d elements do not fill its shape; the file is damaged", count)
	}
	return v, nil
}

func decode[T any](raw []byte, width int, read func([]byte) T) []T {
	values := make([]T, len(raw)/width)
	for i := range values {
		values[i] = read(raw[i*width:])
	}
	return values
}

// external returns the bytes of a tensor that lies in another file.
func (t *tracer) external(entries []wire.Entry) ([]byte, error) {
	where := map[string]string{}
	for _, e := range entries {
		where[e.Key] = e.Value
	}
	name := path.Clean(where["location"])
	file, err := t.file(name)
	if err != nil {
		return nil, fmt.Errorf("its weights are in the file %q: %w; keep that file beside the model, or export to one file (external_data=False in PyTorch)", name, err)
	}
	offset, badOffset := strconv.Atoi(cmp.Or(where["offset"], "0"))
	length, badLength := strconv.Atoi(cmp.Or(where["length"], strconv.Itoa(len(file)-offset)))
	if cmp.Or(badOffset, badLength) != nil || offset < 0 || length < 0 || length > len(file)-offset {
		return nil, fmt.Errorf("the file %q does not reach to its weights; it is cut short, or from another export", name)
	}
	return file[offset:][:length], nil
}

func (t *tracer) file(name string) ([]byte, error) {
	if content, ok := t.files[name]; ok {
		return content, nil
	}
	if t.folder == nil {
		return nil, errors.New("there is no folder to look in")
	}
	file, err := t.folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	content, err := readAll(file)
	t.files[name] = content
	t.allow(len(content))
	return content, cmp.Or(err, t.spend(1, int64(len(content)/4)))
}

// names returns the elements of a constant as the names of classes.
func (v value) names() []string {
	names := v.strings
	for _, n := range v.ints {
		names = append(names, strconv.FormatInt(n, 10))
	}
	for _, x := range v.floats {
		names = append(names, strconv.FormatFloat(float64(x), 'f', -1, 32))
	}
	return names
}

func listOf(floats []float32) value { return value{shape: []int64{int64(len(floats))}, floats: floats} }
func intsOf(ints []int64) value     { return value{shape: []int64{int64(len(ints))}, ints: ints} }

func single(x float64) value { return value{floats: []float32{float32(x)}} }
