// Package playground is a page on which to watch percept learn, and the server behind it.
//
// A lesson is a pure function of its setup. The server runs it once with the real engine, records
// every update, and then answers for any step. The page only draws.
package playground

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"

	"github.com/percept/percept"

	"github.com/percept/percept/internal/diagnostic"
)

// A Command is the parts of `percept train` that the playground shares, so that the two cannot differ.
type Command struct {
	// Settings reads flags.
	Settings func(words []string) (percept.Algorithm, percept.Options, error)
	// Trace returns what writes updates as CSV.
	Trace func(w io.Writer) func(percept.Update)
	// Line joins words for a shell.
	Line func(words []string) string
	// Renderer words the errors of a fit with flags, which are also the names of the page's controls.
	Renderer diagnostic.Renderer
}

//go:embed page
var page embed.FS

type server struct {
	command    Command
	recordings cache
}

// New returns the handler of the page and its requests. It answers only to a loopback name.
func New(command Command) http.Handler {
	s, api, mux := &server{command: command}, http.NewServeMux(), http.NewServeMux()
	api.Handle("POST /api/catalog", answer(catalog))
	api.Handle("POST /api/lesson", answer(s.lesson))
	api.Handle("POST /api/frame", answer(s.frame))
	api.Handle("POST /api/csv", answer(upload))
	api.HandleFunc("POST /api/download/{file}", s.download)
	mux.Handle("POST /api/", limited(api))
	mux.Handle("GET /", pageFiles())
	return guarded(mux)
}

func pageFiles() http.Handler {
	folder, _ := fs.Sub(page, "page") // the name is valid
	files := http.FileServerFS(folder)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if path.Ext(r.URL.Path) == ".js" { // Windows may know it as plain text, which a browser will not run
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		files.ServeHTTP(w, r)
	})
}

// answer serves a function's result as JSON.
func answer(respond func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result, err := respond(r)
		var body []byte
		if err == nil {
			body, err = json.Marshal(result)
		}
		if err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(body) // the page may have moved on
	})
}

func catalog(*http.Request) (any, error) {
	return map[string]any{
		"lessons": lessons(), "datasets": datasets(),
		"limits": map[string]int{"points": mostPoints, "upload": largestUpload},
	}, nil
}

// A question is about one step, or one run, of a lesson.
type question struct {
	setup
	Step int `json:"step"`
	Run  int `json:"run"`
}

const largestQuestion = 64 << 10

// ask reads a question, and returns the recording that it is about.
func (s *server) ask(r *http.Request) (q question, rec *recording, err error) {
	if err := json.NewDecoder(http.MaxBytesReader(nil, r.Body, largestQuestion)).Decode(&q); err != nil {
		return q, nil, fmt.Errorf("cannot read the lesson: %w; if it came from a link, check that all of it was copied", err)
	}
	key, _ := json.Marshal(q.setup) // it came from JSON
	rec, err = s.recordings.get(string(key), func() (*recording, error) { return record(r.Context(), s.command, q.setup) })
	return q, rec, s.command.Renderer.RenderError(err)
}

func (s *server) lesson(r *http.Request) (any, error) {
	q, rec, err := s.ask(r)
	if err != nil {
		return nil, err
	}
	f, err := rec.frame(q.Step)
	return map[string]any{"recording": rec, "frame": f}, err
}

func (s *server) frame(r *http.Request) (any, error) {
	q, rec, err := s.ask(r)
	if err != nil {
		return nil, err
	}
	return rec.frame(q.Step)
}
