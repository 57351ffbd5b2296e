package playground_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/percept/percept/internal/cli"
)

func refused(t *testing.T, response *httptest.ResponseRecorder, status int, want string) {
	t.Helper()
	if response.Code != status || !strings.Contains(response.Body.String(), want) || !strings.HasPrefix(response.Header().Get("Content-Type"), "text/plain") {
		t.Errorf("got %d %.200q, not %d with %q in plain text", response.Code, response.Body, status, want)
	}
}

func serve(server http.Handler, r *http.Request) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	server.ServeHTTP(response, r)
	return response
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	server := cli.Playground()
	for _, test := range []struct {
		method, url, header, value string
		status                     int
	}{
		{"GET", "http://localhost:7458/", "Sec-Fetch-Site", "cross-site", 200}, // a link from elsewhere
		{"GET", "http://[::1]:7458/js/main.js", "Sec-Fetch-Site", "same-origin", 200},
		{"POST", "http://127.0.0.1:7458/api/catalog", "Origin", "http://127.0.0.1:7458", 200},
		{"POST", "http://127.0.0.1:7458/api/catalog", "Origin", "http://other.example", 403},
		{"POST", "http://127.0.0.1:7458/api/catalog", "Sec-Fetch-Site", "same-site", 403},
		{"GET", "http://127.0.0.1:7458/api/catalog", "Sec-Fetch-Site", "cross-site", 404},
		{"POST", "http://rebound.example:7458/api/catalog", "Sec-Fetch-Site", "same-origin", 403},
		{"GET", "http://localhost.example/", "Sec-Fetch-Site", "none", 403},
	} {
		r := httptest.NewRequest(test.method, test.url, nil)
		r.Header.Set(test.header, test.value)
		response := serve(server, r)
		if policy := response.Header().Get("Content-Security-Policy"); response.Code != test.status || !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%v: got %d, with the policy %q", test, response.Code, policy)
		}
	}
}

func TestItListensOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{":7458", "0.0.0.0:7458", "localhost"} {
		var log bytes.Buffer
		if status := cli.Main([]string{"playground", "--listen", address}, nil, io.Discard, &log); status != 2 || !strings.Contains(log.String(), "127.0.0.1:") {
			t.Errorf("%s: exit %d, %s", address, status, &log)
		}
	}
}

func TestBadLessonsAreExplained(t *testing.T) {
	c := newClass(t)
	two := []string{"a", "b"}
	for want, q := range map[string]question{
		"no lesson":         {Lesson: "alchemy"},
		"needs a curve":     c.question("curve", "xor", nil),
		"can only classify": c.question("free", "wave", flags{"model": "perceptron"}),
		"above 0":           c.question("delta", "", flags{"rate": "-1"}),
		"is not one of":     c.question("backprop", "", flags{"hidden": "100000"}),
		"at most 1":         c.question("overfit", "", flags{"lambda": "2"}),
		"erase some":        {Lesson: "free", Data: dataset{Points: make([][3]float64, 201)}},
		"within ±1000":      {Lesson: "free", Data: dataset{Points: [][3]float64{{1e300, 0, 0}}}},
		"list of classes":   {Lesson: "free", Data: dataset{Classes: two, Points: [][3]float64{{0, 0, 2}}}},
	} {
		refused(t, send(c.server, "lesson", q), 400, want)
	}
	refused(t, send(c.server, "lesson", []byte("{")), 400, "cannot read")
	refused(t, send(c.server, "lesson", question{Lesson: strings.Repeat("x", 1<<17)}), 413, "too large")
	refused(t, send(c.server, "download/train.sh", question{Lesson: "free"}), 400, "add points")
}

func TestOnlyALessonsControlsReachTheCommand(t *testing.T) {
	c := newClass(t)
	plain := c.ask(c.question("perceptron", "", nil)).Recording.Runs[0].Command
	if got := c.ask(c.question("perceptron", "", flags{"init": "start.json", "model": "mlp"})).Recording.Runs[0].Command; got != plain {
		t.Errorf("the command became %s", got)
	}
}

func TestTooManyEpochsAreCutDown(t *testing.T) {
	c := newClass(t)
	rec := c.ask(c.question("perceptron", "spirals", flags{"epochs": "1000000000"})).Recording
	if rec.Epochs == 0 || rec.Steps > 100_000 || len(rec.Runs[0].Curves.Training) != rec.Epochs || strings.Contains(rec.Runs[0].Command, "1000000000") {
		t.Errorf("%d epochs and %d steps, by %s", rec.Epochs, rec.Steps, rec.Runs[0].Command)
	}
}

// A hook is a body that acts when the server first reads it, by which time its request is at work.
type hook struct {
	io.Reader
	act func()
}

func (h hook) Read(p []byte) (int, error) {
	h.act()
	return h.Reader.Read(p)
}

func TestADroppedRequestStopsAndLeavesNothing(t *testing.T) {
	c := newClass(t)
	q := c.question("backprop", "", nil)
	text, _ := json.Marshal(q)
	ctx, drop := context.WithCancel(t.Context())
	refused(t, serve(c.server, httptest.NewRequestWithContext(ctx, "POST", "http://localhost/api/lesson", hook{bytes.NewReader(text), drop})), 400, "canceled")
	if steps := c.ask(q).Recording.Steps; steps != 2000 {
		t.Errorf("asked again, the lesson has %d steps", steps)
	}
}

func TestACrowdIsTurnedAway(t *testing.T) {
	const admitted = 16
	server, release, statuses := cli.Playground(), make(chan struct{}), make(chan int)
	for range admitted + 1 {
		slow := hook{strings.NewReader(`{"lesson": "free"}`), func() { <-release }}
		go func() {
			statuses <- serve(server, httptest.NewRequest("POST", "http://localhost/api/lesson", slow)).Code
		}()
	}
	if status := <-statuses; status != http.StatusServiceUnavailable {
		t.Errorf("the one too many got %d", status)
	}
	close(release)
	for range admitted {
		if status := <-statuses; status != http.StatusOK {
			t.Errorf("one that waited got %d", status)
		}
	}
}
