package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/numeric"
)

type testDescription struct{ Name string }

var testSpecs = []nn.LayerSpec{{Units: 3, Activation: nn.ReLU}, {Units: 1, Activation: nn.Sigmoid}}

func writeTestFile(t *testing.T) ([]byte, Tensors) {
	t.Helper()
	tensors := Tensors{"indices": {Shape: []int{2}, Ints: []int32{-1, 7}}}
	tensors.Put("values", []float32{1.5, -2})
	var file bytes.Buffer
	if err := Write(&file, testDescription{Name: `a "checksum":"`}, tensors); err != nil {
		t.Fatal(err)
	}
	return file.Bytes(), tensors
}

func readBytes(file []byte) error {
	_, err := Read(bytes.NewReader(file), &testDescription{})
	return err
}

func TestReadReturnsWhatWriteWrote(t *testing.T) {
	file, expected := writeTestFile(t)
	var description testDescription
	tensors, err := Read(bytes.NewReader(file), &description)
	if err != nil || description.Name != `a "checksum":"` || !reflect.DeepEqual(tensors, expected) {
		t.Errorf("got %v and %v, with the error %v", description, tensors, err)
	}
	if again, _ := writeTestFile(t); !bytes.Equal(again, file) {
		t.Error("a second Write gave other bytes")
	}
}

func TestEveryTruncationAndAlterationIsRejected(t *testing.T) {
	file, _ := writeTestFile(t)
	dataStart := 8 + int(binary.LittleEndian.Uint64(file))
	for i := range file {
		if err := readBytes(file[:i]); !errors.Is(err, ErrTruncated) {
			t.Fatalf("the first %d bytes give %v", i, err)
		}
		altered := bytes.Clone(file)
		altered[i] ^= 0x40
		if err := readBytes(altered); err == nil || i >= dataStart && !errors.Is(err, ErrChecksum) {
			t.Fatalf("a change to byte %d gives %v", i, err)
		}
	}
}

func TestReadReportsWhyItRejectsAFile(t *testing.T) {
	file, _ := writeTestFile(t)
	foreign, _ := safetensors.Serialize(map[string]safetensors.TensorView{}, map[string]string{"format": "pt"})
	for name, c := range map[string]struct {
		file     []byte
		expected error
	}{
		"extra byte":  {append(bytes.Clone(file), 0), ErrChecksum},
		"version 9":   {bytes.Replace(file, []byte(`"version":"2"`), []byte(`"version":"9"`), 1), ErrNewerVersion},
		"CSV":         {[]byte("species,island\nAdelie,Dream\n"), ErrNotAModel},
		"ONNX":        {[]byte("\x08\x07\x12\x07pytorch"), ErrNotAModel},
		"safetensors": {foreign, ErrNotAModel},
	} {
		if err := readBytes(c.file); !errors.Is(err, c.expected) {
			t.Errorf("%s: got %v, expected %v", name, err, c.expected)
		}
	}
	if _, err := Read(bytes.NewReader(file), new(int)); !errors.Is(err, ErrMalformed) {
		t.Errorf("a description of the wrong type gives %v", err)
	}
}

func TestNetworkTensorsHaveTheDocumentedNamesAndShapes(t *testing.T) {
	weights := numeric.Convert[float32](dataset.MakeIndices(13))
	tensors := Tensors{}
	if err := tensors.PutNetwork(1, 2, testSpecs, weights); err != nil {
		t.Fatal(err)
	}
	expected := Tensors{
		"networks.1.layers.0.weight": {Shape: []int{3, 2}, Floats: weights[:6]},
		"networks.1.layers.0.bias":   {Shape: []int{3}, Floats: weights[6:9]},
		"networks.1.layers.1.weight": {Shape: []int{1, 3}, Floats: weights[9:12]},
		"networks.1.layers.1.bias":   {Shape: []int{1}, Floats: weights[12:]},
	}
	if !reflect.DeepEqual(tensors, expected) {
		t.Errorf("got %v", tensors)
	}
	if restored, err := tensors.GetNetwork(1, 2, testSpecs); err != nil || !slices.Equal(restored, weights) {
		t.Errorf("got %v, with the error %v", restored, err)
	}
	if _, err := tensors.GetNetwork(1, 3, testSpecs); err == nil {
		t.Error("tensors of the wrong shape were accepted")
	}
	if _, err := tensors.GetNetwork(1, 2, []nn.LayerSpec{{Kind: "unknown", Units: 3}}); err == nil {
		t.Error("an unknown layer kind was accepted")
	}
}

func TestDecodeLayersInvertsEncodeLayers(t *testing.T) {
	if specs, err := DecodeLayers(EncodeLayers(testSpecs)); err != nil || !slices.Equal(specs, testSpecs) {
		t.Errorf("got %v, with the error %v", specs, err)
	}
	for _, layers := range [][]Layer{nil, {{Activation: "gelu"}}, {{Activation: "softmax"}, {Activation: "identity"}}} {
		if _, err := DecodeLayers(layers); err == nil {
			t.Errorf("%v was accepted", layers)
		}
	}
}

func TestSupportVectorsRoundTrip(t *testing.T) {
	for _, support := range []data.Matrix{
		&data.Dense{Rows: 2, Cols: 2, Values: []float32{1, 2, 3, 4}},
		&data.Sparse{Rows: 2, Cols: 2, Start: []int{0, 0, 1}, Index: []int32{1}, Values: []float32{5}},
	} {
		tensors := Tensors{}
		tensors.PutSupport(support)
		if restored := tensors.GetSupport(2); !reflect.DeepEqual(restored, support) {
			t.Errorf("got %v, expected %v", restored, support)
		}
	}
}
