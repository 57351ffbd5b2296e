package serve_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/serve"
)

func TestEveryKindOfModelAnswersOnBothRoutes(t *testing.T) {
	table := must(data.NewTable(data.Numbers("x", []float64{-2, -1, 1, 2}), data.Numbers("up", []float64{0, 0, 1, 1}), data.Numbers("down", []float64{1, 1, 0, 0})))
	labels := func(a percept.Algorithm) *percept.Model {
		return must(percept.Fit(t.Context(), table, "up,down", a, percept.Options{Task: percept.Multilabel, Textbook: true, Epochs: 300}))
	}
	layer := func(more, weights, biases, activation string) *percept.Model {
		return byHand(`{"inputs": ["x"], ` + more + `"layers": [{"weights": ` + weights + `, "biases": ` + biases + `, "activation": "` + activation + `"}]}`)
	}
	for _, c := range []struct {
		model           *percept.Model
		predict, tensor string
	}{
		{
			layer(`"classes": ["a\"", "b"],`, "[[1], [1]]", "[0, 0]", "softmax"),
			`{"predictions":[{"prediction":"a\"","probabilities":{"a\"":0.5,"b":0.5},"warnings":[]}]}`,
			`[{"name":"prediction","datatype":"BYTES","shape":[1],"data":["a\""]},{"name":"probabilities","datatype":"FP32","shape":[1,2],"data":[0.5,0.5]}]`,
		},
		{
			layer(`"classes": ["a", "b"],`, "[[3]]", "[1]", "identity"), `{"prediction":"b","score":7,`,
			`"data":["b"]},{"name":"score","datatype":"FP32","shape":[1],"data":[7]}]`,
		},
		{layer("", "[[3]]", "[0.5]", "identity"), `{"prediction":6.5,"warnings"`, `[{"name":"prediction","datatype":"FP64","shape":[1],"data":[6.5]}]`},
		{layer("", "[[3], [4]]", "[0, 0]", "identity"), `{"prediction":{"y1":6,"y2":8},"warnings"`, `"FP64","shape":[1,2],"data":[6,8]}]`},
		{labels(percept.Network{}), `{"prediction":{"up":1,"down":0},"probabilities":{"up":`, `"INT64","shape":[1,2],"data":[1,0]},{"name":"probabilities"`},
		{labels(percept.LinearUnit{}), `{"prediction":{"up":1,"down":0},"score":{"up":`, `"data":[1,0]},{"name":"score","datatype":"FP32","shape":[1,2]`},
	} {
		server := serve.New(serve.Options{})
		check(t, server.Set("my model", c.model))
		expect(t, post(server, "/predict/my%20model", `{"x": 2}`), 200, c.predict)
		expect(t, post(server, "/v2/models/my%20model/infer", `{"inputs": [{"name": "x", "datatype": "FP64", "shape": [1], "data": [2]}]}`), 200, c.tensor)
	}
}

func TestEachRecordHasItsOwnWarnings(t *testing.T) {
	server := newServer(t, serve.Options{})
	w := post(server, "/predict/penguins", "["+gentoo+","+strings.Replace(gentoo, "Biscoe", "Atlantis", 1)+"]")
	var answer struct{ Predictions []struct{ Warnings []string } }
	check(t, json.Unmarshal(w.Body.Bytes(), &answer))
	if p := answer.Predictions; len(p) != 2 || len(p[0].Warnings) != 0 || len(p[1].Warnings) != 1 || !strings.Contains(p[1].Warnings[0], `"Atlantis" at row 2`) {
		t.Error(w.Body)
	}
	expect(t, post(server, "/predict/penguins", "[]"), 200, `{"predictions":[]}`)
}

func TestABadRequestNamesItsFault(t *testing.T) {
	server := newServer(t, serve.Options{MaxRows: 2, MaxBody: 1000})
	with := func(old, now string) string { return strings.Replace(gentoo, old, now, 1) }
	for _, c := range []struct {
		body   string
		status int
		words  []string
	}{
		{with("4950", `"heavy"`), 400, []string{"body_mass_g", "heavy", "not a number"}},
		{with("4950", "1e999"), 400, []string{"body_mass_g"}},
		{with("4950", "[1, 2]"), 400, []string{"body_mass_g"}},
		{with("4950", `{"g": 1}`), 400, []string{"body_mass_g"}},
		{with(`"sex"`, `"island"`), 400, []string{"island", "twice"}},
		{"[" + gentoo + "," + with(`"sex"`, `"gender"`) + "]", 400, []string{"row 2", `"sex"`, "null"}},
		{"[" + gentoo + ", 7]", 400, []string{"row 2", "not a record"}},
		{gentoo[:40], 400, []string{"JSON is not valid"}},
		{with("Biscoe", "Bisc\xf6e"), 400, []string{"UTF-8"}},
		{strings.Repeat("[", 900), 400, []string{"JSON is not valid"}},
		{"", 400, []string{"empty"}},
		{"[{}, {}, {}]", 413, []string{"limit is 2", "; split the request"}},
		{gentoo + strings.Repeat(" ", 1000), 413, []string{"1000 bytes", "; split the request"}},
	} {
		expect(t, post(server, "/predict/penguins", c.body), c.status, c.words...)
		chunked := request("POST", "/predict/penguins", c.body)
		chunked.ContentLength = -1
		expect(t, send(server, chunked), c.status, c.words...)
		expect(t, post(server, "/predict/penguins", gentoo), 200, `"prediction":"Gentoo"`)
	}
	expect(t, post(server, "/predict/sum", `{"X": [1, 2, 3]}`), 400, `"X"`, "3 numbers")
	expect(t, post(server, "/predict/penguins", gentoo, "Content-Encoding", "gzip"), 415, "Content-Encoding")
	expect(t, post(server, "/predict/pinguin", gentoo), 404, `"pinguin"`, `"penguins", "sum"`)
	expect(t, post(server, "/predict", gentoo), 404, "/predict/NAME")
	expect(t, get(server, "/predict/penguins"), 405, "POST")
}

func TestItMountsUnderAPrefix(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/ml/", http.StripPrefix("/ml", newServer(t, serve.Options{})))
	expect(t, post(mux, "/ml/predict/sum", `{"X": [1, 2]}`), 200, `"prediction":3`)
	expect(t, get(mux, "/ml/v2/models/sum/ready"), 200, `"ready":true`)
}

func FuzzAnyBodyGetsJSONAndNoFailure(f *testing.F) {
	for _, body := range []string{gentoo, "[" + gentoo + "]", `{"X": [1, null]}`, `{"inputs": [` + vectorInput + `]}`, `{"inputs": [` + binaryInput + `]}12345678`} {
		f.Add(body, uint8(0))
		f.Add(body, uint8(8))
	}
	server := newServer(f, serve.Options{})
	f.Fuzz(func(t *testing.T, body string, binary uint8) {
		for _, path := range []string{"/predict/penguins", "/predict/sum", "/v2/models/penguins/infer", "/v2/models/sum/infer"} {
			w := post(server, path, body, jsonLength(len(body)-int(binary))...)
			if w.Code >= 500 || w.Header().Get("Content-Type") == "application/json" && !json.Valid(w.Body.Bytes()) {
				t.Errorf("%s: %d %s", path, w.Code, w.Body)
			}
		}
	})
}

func TestALongBodyIsReadAsAShortOneIs(t *testing.T) {
	server, padding := newServer(t, serve.Options{}), strings.Repeat(" ", 100<<10)
	for _, body := range []string{
		`{"X": [1, 2]}`, `[{"X":[1e2,-0.5], "tags": ["a:[1,2]", "]"]}, {"more": {"X": [[1, 2], [3]]}, "X":` + "\n[\n\t3,\r\n4\n]}]",
		`{"X": "[1, 2]", "note": "\": [1, 2]"}`, `{"X": [1, null]}`, `{"X": [1, NaN]}`, `{"X": [1, 2, 3]}`, `{"X": [1, 1e39]}`, `{"X": [1, true]}`,
		`{"X": []}`, `{"X": [1, 2}`, `{"X": [`, `[[1, 2]]`, `[1, 2]`,
	} {
		short, long := post(server, "/predict/sum", body), post(server, "/predict/sum", padding+body)
		if long.Code != short.Code || short.Code == 200 && long.Body.String() != short.Body.String() {
			t.Errorf("%s\ngives %s and not %s", body, long.Body, short.Body)
		}
	}
}
