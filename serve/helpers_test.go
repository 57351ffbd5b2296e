package serve_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/serve"
)

const gentoo = `{"island":"Biscoe","bill_length_mm":47.5,"bill_depth_mm":14.2,"flipper_length_mm":215,"body_mass_g":4950,"sex":"female"}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var penguinTable = sync.OnceValue(func() *data.Table { return must(data.ReadFile("../examples/penguins.csv")) })

var penguins = sync.OnceValue(func() *percept.Model {
	return must(percept.Fit(context.Background(), penguinTable(), "species", percept.Network{Hidden: []int{8}}, percept.Options{Epochs: 60}))
})

func byHand(weights string) *percept.Model {
	return must(percept.FromWeights(must(percept.ReadWeights(strings.NewReader(weights)))))
}

// sum adds up a vector X of two numbers.
func sum() *percept.Model {
	return byHand(`{"layers": [{"weights": [[1, 1]], "biases": [0], "activation": "identity"}]}`)
}

func newServer(t testing.TB, options serve.Options) *serve.Server {
	server := serve.New(options)
	check(t, server.Set("penguins", penguins()))
	check(t, server.Set("sum", sum()))
	return server
}

// request returns one from this machine. Headers are a name, a value, and so on.
func request(method, path, body string, headers ...string) *http.Request {
	r := httptest.NewRequest(method, "http://localhost:8080"+path, strings.NewReader(body))
	r.RemoteAddr = "127.0.0.1:50000"
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func send(server http.Handler, r *http.Request) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	server.ServeHTTP(w, r)
	return w
}

func get(server http.Handler, path string) *httptest.ResponseRecorder {
	return send(server, request("GET", path, ""))
}

func post(server http.Handler, path, body string, headers ...string) *httptest.ResponseRecorder {
	return send(server, request("POST", path, body, headers...))
}

// expect checks an answer's status, and that its body or else its error has some words.
func expect(t *testing.T, w *httptest.ResponseRecorder, status int, words ...string) {
	t.Helper()
	text := w.Body.String()
	if status != http.StatusOK {
		var answer struct{ Error string }
		_ = json.Unmarshal(w.Body.Bytes(), &answer) // the words will be missing
		text = answer.Error
	}
	for _, word := range append(words, "") {
		if w.Code != status || !strings.Contains(text, word) {
			t.Errorf("got %d %.400s\nwant %d with %q", w.Code, w.Body, status, word)
			return
		}
	}
}

// listen runs server on a loopback socket. stop shuts it down, and returns the result of Serve.
func listen(t *testing.T, server *serve.Server) (address string, stop func() error) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	return listener.Addr().String(), startServer(t, server, listener)
}

func startServer(t *testing.T, server *serve.Server, listener net.Listener) (stop func() error) {
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- server.Serve(ctx, listener) }()
	stop = sync.OnceValue(func() error {
		cancel()
		return <-done
	})
	t.Cleanup(func() { check(t, stop()) })
	return stop
}

// A pipeListener accepts in-memory connections, whose deadlines follow the clock of a synctest bubble.
type pipeListener struct {
	connections chan net.Conn
	closed      chan struct{}
}

// listenInMemory is listen without a socket.
func listenInMemory(t *testing.T, server *serve.Server) (listener *pipeListener, stop func() error) {
	listener = &pipeListener{connections: make(chan net.Conn), closed: make(chan struct{})}
	return listener, startServer(t, server, listener)
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.connections:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	close(l.closed)
	return nil
}

func (l *pipeListener) Addr() net.Addr { return &net.UnixAddr{Name: "pipe"} }

// dial returns the client's end of a new connection, and a reader of its responses.
func (l *pipeListener) dial(t *testing.T) (net.Conn, *bufio.Reader) {
	clientEnd, serverEnd := net.Pipe()
	t.Cleanup(func() { _ = clientEnd.Close() })
	l.connections <- serverEnd
	return clientEnd, bufio.NewReader(clientEnd)
}

// formatHeader returns the start of a POST request whose body has bodySize bytes.
func formatHeader(path string, bodySize int) string {
	return fmt.Sprintf("POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", path, bodySize)
}

func bodyOf(r *http.Response) string {
	defer r.Body.Close() //nolint:errcheck // it was only read
	return string(must(io.ReadAll(r.Body)))
}

func saved(m *percept.Model) []byte {
	var file bytes.Buffer
	return must(&file, m.Save(&file)).Bytes()
}
