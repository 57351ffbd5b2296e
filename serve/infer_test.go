package serve_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/percept/percept/serve"
)

const (
	vectorInput  = `{"name": "X", "datatype": "FP32", "shape": [2, 2], "data": [[1, 2], [3, 4.5]]}`
	binaryInput  = `{"name": "X", "datatype": "FP32", "shape": [1, 2], "parameters": {"binary_data_size": 8}}`
	headerLength = "Inference-Header-Content-Length"
)

func jsonLength(n int) []string { return []string{headerLength, strconv.Itoa(n)} }

func littleEndian(values ...any) string {
	var raw []byte
	for _, value := range values {
		raw = must(binary.Append(raw, binary.LittleEndian, value))
	}
	return string(raw)
}

// gentooInputs has gentoo's columns but one as JSON tensors, and then another input.
func gentooInputs(last string) string {
	inputs := `{"name": "sex", "datatype": "BYTES", "shape": [1], "data": ["female"]},`
	for name, value := range map[string]string{"bill_length_mm": "47.5", "bill_depth_mm": "NaN", "flipper_length_mm": "215", "body_mass_g": "null"} {
		inputs += fmt.Sprintf(`{"name": %q, "datatype": "FP64", "shape": [1, 1], "data": [%s]},`, name, value)
	}
	return `"inputs": [` + inputs + last + `]`
}

func TestMetadata(t *testing.T) {
	server := newServer(t, serve.Options{})
	expect(t, get(server, "/v2"), 200, `"name":"percept"`, `"extensions":["binary_tensor_data"]`)
	expect(t, get(server, "/v2/models/sum/versions/1"), 200, `"inputs":[{"name":"X","datatype":"FP32","shape":[-1,2]}]`)
	expect(t, get(server, "/v2/models/penguins"), 200,
		`{"name":"island","datatype":"BYTES","shape":[-1]}`, `{"name":"body_mass_g","datatype":"FP64","shape":[-1]}`,
		`"outputs":[{"name":"prediction","datatype":"BYTES","shape":[-1]},{"name":"probabilities","datatype":"FP32","shape":[-1,3]}]`)
	expect(t, get(server, "/v2/models/sum/versions/2/ready"), 404, `version "2"`)
	expect(t, get(server, "/v2/models/other/ready"), 404, `"other"`)
	expect(t, get(server, "/schema/penguins"), 200, `{"name":"island","type":"category","levels":["Biscoe","Dream","Torgersen"]}`, `"rows":10000`)
	expect(t, get(server, "/schema"), 200, `{"models":[{"name":"penguins"`, `{"name":"X","type":"vector","width":2}`)
	expect(t, get(server, "/v2/health/ready"), 200, `"ready":true`)
	expect(t, get(serve.New(serve.Options{}), "/v2/health/ready"), 503, "no model")
	expect(t, get(serve.New(serve.Options{}), "/v2/health/live"), 200, `"live":true`)
}

func TestAColumnNamedAsAnOutputHasItsNameInONNX(t *testing.T) {
	server := serve.New(serve.Options{})
	check(t, server.Set("stack", byHand(`{"inputs": ["prediction"], "layers": [{"weights": [[2]], "biases": [0], "activation": "identity"}]}`)))
	expect(t, get(server, "/v2/models/stack"), 200, `"inputs":[{"name":"prediction_",`)
	expect(t, post(server, "/v2/models/stack/infer", `{"inputs": [{"name": "prediction_", "datatype": "FP64", "shape": [1], "data": [4]}]}`), 200, `"data":[8]`)
	expect(t, post(server, "/predict/stack", `{"prediction": 4}`), 200, `"prediction":8`)
}

func TestTensorsInJSON(t *testing.T) {
	server := newServer(t, serve.Options{})
	flat := strings.Replace(vectorInput, "[[1, 2], [3, 4.5]]", "[1, 2, 3, 4.5]", 1)
	for _, input := range []string{vectorInput, flat} {
		expect(t, post(server, "/v2/models/sum/versions/1/infer", `{"id": "a\"1", "inputs": [`+input+`]}`), 200,
			`{"model_name":"sum","model_version":"1","id":"a\"1","outputs":[{"name":"prediction","datatype":"FP64","shape":[2],"data":[3,7.5]}]}`)
	}
	expect(t, post(server, "/v2/models/sum/infer", `{"inputs": [{"name": "X", "datatype": "FP32", "shape": [1, 2], "data": [1, 10000000000000000]}]}`), 200, `"data":[1.0000000`)
	expect(t, post(server, "/v2/models/sum/infer", `{"inputs": [{"name": "X", "datatype": "FP32", "shape": [1, 2], "data": [1, NaN]}]}`), 400, "row 1", "missing")
	expect(t, post(server, "/v2/models/sum/infer", `{"inputs": [{"name": "X", "datatype": "FP32", "shape": [0, 2], "data": []}]}`), 200, `"shape":[0],"data":[]`)
	body := `{"outputs": [{"name": "prediction"}], ` + gentooInputs(`{"name": "island", "datatype": "BYTES", "shape": [1], "data": ["Atlantis"]}`) + `}`
	expect(t, post(server, "/v2/models/penguins/infer", body), 200, `"parameters":{"warnings":"column \"island\"`, `"outputs":[{"name":"prediction"`, `"]}]}`)
}

func TestAStringMayHoldWhatEndsAList(t *testing.T) {
	body := `{"id": "", ` + gentooInputs(`{"name": "island", "datatype": "BYTES", "shape": [ 1 ], "data": [ [ "]}, \"\u00e9\\" ] ]}`) + `}`
	expect(t, post(newServer(t, serve.Options{}), "/v2/models/penguins/infer", body), 200, `"id":""`, `\"]}, \\\"é\\\\\"`)
}

// FuzzInfer checks that any body is answered or refused, in JSON unless it asks otherwise.
func FuzzInfer(f *testing.F) {
	server := newServer(f, serve.Options{})
	f.Add(`{"inputs": [` + vectorInput + `]}`)
	f.Add(`{"outputs": [{"name": "prediction"}], ` + gentooInputs(`{"name": "island", "datatype": "BYTES", "shape": [1], "data": ["\"]"]}`) + `}`)
	f.Fuzz(func(t *testing.T, body string) {
		for _, model := range []string{"sum", "penguins"} {
			if w := post(server, "/v2/models/"+model+"/infer", body); w.Header().Get(headerLength) == "" && !json.Valid(w.Body.Bytes()) {
				t.Error(w.Code, w.Body)
			}
		}
	})
}

func TestBinaryTensors(t *testing.T) {
	server := newServer(t, serve.Options{})
	for datatype, values := range map[string]any{
		"FP16": []uint16{0x3c00, 0x4000}, "FP32": []float32{1, 2}, "FP64": []float64{1, 2}, "INT8": []int8{-1, 4}, "INT16": []int16{-1, 4}, "INT32": []int32{-1, 4},
		"INT64": []int64{-1, 4}, "UINT8": []uint8{1, 2}, "UINT16": []uint16{1, 2}, "UINT32": []uint32{1, 2}, "UINT64": []uint64{1, 2},
	} {
		raw := littleEndian(values)
		header := fmt.Sprintf(`{"parameters": {"binary_data_output": true}, "inputs": [{"name": "X", "datatype": %q, "shape": [1, 2], "parameters": {"binary_data_size": %d}}]}`, datatype, len(raw))
		expect(t, post(server, "/v2/models/sum/infer", header+raw, jsonLength(len(header))...), 200, `"parameters":{"binary_data_size":8}}]}`+littleEndian(3.0))
	}

	header := `{"parameters": {"binary_data_output": true}, "outputs": [{"name": "probabilities", "parameters": {"binary_data": false}}, {"name": "prediction"}], ` +
		gentooInputs(`{"name": "island", "datatype": "BYTES", "shape": [1], "parameters": {"binary_data_size": 10}}`) + `}`
	w := post(server, "/v2/models/penguins/infer", header+littleEndian(uint32(6), []byte("Biscoe")), jsonLength(len(header))...)
	expect(t, w, 200, `"outputs":[{"name":"probabilities","datatype":"FP32","shape":[1,3],"data":[`)
	if raw := w.Body.String()[must(strconv.Atoi(w.Header().Get(headerLength))):]; raw != littleEndian(uint32(6), []byte("Gentoo")) {
		t.Errorf("the binary data is %q", raw)
	}
}

func TestABadTensorIsNamed(t *testing.T) {
	server := newServer(t, serve.Options{MaxRows: 5})
	with := func(old, now string) string { return `{"inputs": [` + strings.Replace(vectorInput, old, now, 1) + `]}` }
	and := func(more string) string { return `{"inputs": [` + vectorInput + `], ` + more + `}` }
	for body, words := range map[string][]string{
		`{"X": [1, 2]}`:                       {`"inputs"`, "/predict/NAME"},
		with(`"X"`, `"Y"`):                    {`"Y"`, `inputs are "X"`},
		with("}", "},"+vectorInput):           {`"X"`, "twice"},
		with("FP32", "FLOAT"):                 {`"X"`, `"datatype"`, "FP64"},
		with("FP32", "BYTES"):                 {`"X"`, `"datatype"`},
		with("4.5", `"4.5"`):                  {`"X"`, "element 4"},
		with(", 4.5", " 4.5"):                 {"not valid", `"4.5]]`},
		with("4.5", "4.5,"):                   {"not valid"},
		with("4.5", "4.5, 6"):                 {`"X"`, "4 elements"},
		with("4.5", "1e39"):                   {`"X"`},
		with("4.5", "Infinity"):               {`"X"`, "element 4"},
		with("4.5", `{"a": [1]}`):             {`"X"`, "element 4"},
		with("4.5]]", "4.5]"):                 {"not valid"},
		with(", 4.5", ""):                     {`"X"`, "4 elements"},
		with("[2, 2]", "[4]"):                 {`"X"`, "[N, 2]"},
		with("[2, 2]", "[-2, 2]"):             {`"X"`, `"shape"`},
		with("[2, 2]", "[2, 2, 1]"):           {`"X"`, `"shape"`},
		with(`"data"`, `"values"`):            {`"X"`, `"data"`},
		`{"inputs": [` + binaryInput + `]}`:   {`"X"`, "binary_data_size", headerLength},
		and(`"id": 7`):                        {`"id"`},
		and(`"outputs": "prediction"`):        {`"outputs"`},
		and(`"outputs": [{"name": "label"}]`): {`"label"`, `outputs are "prediction"`},
		and(`"outputs": [{"name": "prediction"}, {"name": "prediction"}]`):              {"twice"},
		and(`"outputs": [{"name": "prediction", "parameters": {"classification": 2}}]`): {"classification"},
	} {
		expect(t, post(server, "/v2/models/sum/infer", body), 400, words...)
	}
	expect(t, post(server, "/v2/models/sum/infer", with("[2, 2]", "[1000000000, 2]")), 413, `"X"`, "; split the request")

	header := `{"inputs": [` + binaryInput + `]}`
	expect(t, post(server, "/v2/models/sum/infer", header+"123456789", jsonLength(len(header))...), 400, "1 bytes more")
	expect(t, post(server, "/v2/models/sum/infer", header, jsonLength(len(header)+1)...), 400, headerLength)

	header = "{" + gentooInputs(`{"name": "island", "datatype": "BYTES", "shape": [1], "parameters": {"binary_data_size": 5}}`) + "}"
	expect(t, post(server, "/v2/models/penguins/infer", header+"\xff\xff\xff\xffa", jsonLength(len(header))...), 400, `"island"`, "within an element")
	expect(t, post(server, "/v2/models/penguins/infer", "{"+gentooInputs(`{"name": "island", "datatype": "BYTES", "shape": [2], "data": ["a", "b"]}`)+"}"), 400, `"island"`, "2 rows")
	expect(t, post(server, "/v2/models/penguins/infer", `{"inputs": [{"name": "sex", "datatype": "BYTES", "shape": [1], "data": ["male"]}]}`), 400, `lacks "island"`)
}
