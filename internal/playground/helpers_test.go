package playground_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/cli"
)

// These are the page's view of the server.
type (
	flags = map[string]string

	dataset struct {
		Name    string       `json:"name"`
		Axes    [2]string    `json:"axes"`
		Target  string       `json:"target"`
		Classes []string     `json:"classes"`
		Points  [][3]float64 `json:"points"`
	}
	catalogLesson struct {
		Name, Data, Takes string
		Tries             []struct {
			Name, Data string
			Settings   flags
		}
	}
	question struct {
		Lesson   string  `json:"lesson"`
		Data     dataset `json:"data"`
		Settings flags   `json:"settings"`
		Step     int     `json:"step"`
		Run      int     `json:"run"`
	}
	pose struct {
		Epoch            int
		Returned         bool
		Weights          percept.Weights
		Loss, Validation float64
		Wrong            []int
		Field            [][]float32
		Path             [][2]float32
		Update           *struct {
			Row                 int
			Rate                float32
			Before              percept.Weights
			Inputs              []float32
			Activations, Deltas [][]float32
		}
	}
	answer struct {
		Recording struct {
			Steps, Epochs int
			Data          struct{ Window [2][2]float64 }
			Runs          []struct {
				Name, Command, Stop string
				Gram                [][]float32
				Curves              struct{ Training [][2]float64 }
			}
			Surface struct {
				Errors []float32
				Lowest [2]float64
				Limit  float64
			}
		}
		Frame struct{ Runs []pose }
	}
)

const end = 1 << 30

// send posts bytes as they are, and anything else as JSON.
func send(server http.Handler, path string, body any) *httptest.ResponseRecorder {
	text, raw := body.([]byte)
	if !raw {
		text, _ = json.Marshal(body)
	}
	response := httptest.NewRecorder()
	server.ServeHTTP(response, httptest.NewRequest("POST", "http://localhost/api/"+path, bytes.NewReader(text)))
	return response
}

func fetch(t *testing.T, server http.Handler, path string, body any) []byte {
	t.Helper()
	response := send(server, path, body)
	if response.Code != http.StatusOK {
		t.Fatalf("%s: %d %s", path, response.Code, response.Body)
	}
	return response.Body.Bytes()
}

func call(t *testing.T, server http.Handler, path string, body, result any) {
	t.Helper()
	if err := json.Unmarshal(fetch(t, server, path, body), result); err != nil {
		t.Fatal(err)
	}
}

// A class is a server, with what its catalog offers.
type class struct {
	t        *testing.T
	server   http.Handler
	Lessons  []catalogLesson
	Datasets []dataset
}

func newClass(t *testing.T) *class {
	c := &class{t: t, server: cli.Playground()}
	call(t, c.server, "catalog", nil, c)
	return c
}

// question asks about the end of a lesson, on its own data unless some is named.
func (c *class) question(lesson, data string, settings flags) question {
	if data == "" {
		data = c.Lessons[slices.IndexFunc(c.Lessons, func(l catalogLesson) bool { return l.Name == lesson })].Data
	}
	return question{lesson, c.Datasets[slices.IndexFunc(c.Datasets, func(d dataset) bool { return d.Name == data })], settings, end, 0}
}

func (c *class) ask(q question) (a answer) {
	c.t.Helper()
	call(c.t, c.server, "lesson", q, &a)
	return a
}

// outcome returns where each run of a lesson ends.
func (c *class) outcome(lesson, data string, settings flags) []pose {
	c.t.Helper()
	return c.ask(c.question(lesson, data, settings)).Frame.Runs
}
