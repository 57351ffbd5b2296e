package serve_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/percept/percept/serve"
)

const sumRecord = `{"X": [1, 2]}`

// newSumServer returns a server with the default limits, and no model that needs training.
func newSumServer(t *testing.T) *serve.Server {
	server := serve.New(serve.Options{})
	check(t, server.Set("sum", sum()))
	return server
}

// expectElapsed checks the time since start, which is exact in a synctest bubble.
func expectElapsed(t *testing.T, start time.Time, expected time.Duration) {
	t.Helper()
	if elapsed := time.Since(start); elapsed != expected {
		t.Errorf("%v elapsed, expected %v", elapsed, expected)
	}
}

func TestConnectionWithoutRequestClosesAtTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener, _ := listenInMemory(t, newSumServer(t))
		start := time.Now()
		_, responses := listener.dial(t)
		if _, err := responses.ReadByte(); !errors.Is(err, io.EOF) {
			t.Errorf("got %v, expected EOF", err)
		}
		expectElapsed(t, start, serve.DefaultTimeout)
	})
}

func TestIdleConnectionClosesAfterTwoMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener, _ := listenInMemory(t, newSumServer(t))
		conn, responses := listener.dial(t)
		must(io.WriteString(conn, formatHeader("/predict/sum", len(sumRecord))+sumRecord))
		bodyOf(must(http.ReadResponse(responses, nil)))
		start := time.Now()
		if _, err := responses.ReadByte(); !errors.Is(err, io.EOF) {
			t.Errorf("got %v, expected EOF", err)
		}
		expectElapsed(t, start, 2*time.Minute)
	})
}

func TestLateBodyGetsStatus408(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		listener, _ := listenInMemory(t, newSumServer(t))
		start := time.Now()
		conn, responses := listener.dial(t)
		must(io.WriteString(conn, formatHeader("/predict/sum", len(sumRecord))))
		response := must(http.ReadResponse(responses, nil))
		if body := bodyOf(response); response.StatusCode != http.StatusRequestTimeout {
			t.Error(response.Status, body)
		}
		expectElapsed(t, start, serve.DefaultTimeout)
	})
}

func TestUnreadResponseIsAbortedAtTwiceTheTimeout(t *testing.T) {
	for delay, expected := range map[time.Duration]error{
		2*serve.DefaultTimeout - time.Second: nil,
		2*serve.DefaultTimeout + time.Second: io.EOF,
	} {
		synctest.Test(t, func(t *testing.T) {
			listener, _ := listenInMemory(t, newSumServer(t))
			conn, responses := listener.dial(t)
			must(io.WriteString(conn, formatHeader("/predict/sum", len(sumRecord))+sumRecord))
			time.Sleep(delay)
			if _, err := responses.ReadByte(); !errors.Is(err, expected) {
				t.Errorf("reading after %v gave %v, expected %v", delay, err, expected)
			}
		})
	}
}

// A readerFunc is an io.Reader whose Read returns no bytes and the function's error.
type readerFunc func() error

func (f readerFunc) Read([]byte) (int, error) { return 0, f() }

// newUpload returns a request to the model "sum" whose body is text followed by tail.
func newUpload(text string, tail readerFunc) *http.Request {
	r := request("POST", "/predict/sum", "")
	r.Body = io.NopCloser(io.MultiReader(strings.NewReader(text), tail))
	return r
}

func TestScoringAfterTimeoutGetsStatus503(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newUpload(strings.Repeat(" ", 5<<10)+sumRecord, func() error {
			time.Sleep(serve.DefaultTimeout + time.Second)
			return io.EOF
		})
		expect(t, send(newSumServer(t), r), 503, "timeout of 30s; split the request")
	})
}

func TestLargeBodiesWaitForASlot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newSumServer(t)
		largeBody := strings.Repeat(" ", 100<<10) + sumRecord
		disconnected := make(chan struct{})
		var clients sync.WaitGroup
		for range 32 + runtime.GOMAXPROCS(0) {
			r := newUpload(largeBody, func() error {
				<-disconnected
				return io.ErrUnexpectedEOF
			})
			clients.Go(func() { expect(t, send(server, r), 400, "could not be read") })
		}
		synctest.Wait()

		start := time.Now()
		expect(t, post(server, "/predict/sum", sumRecord), 200)
		queued := newUpload(largeBody, func() error {
			t.Error("a body was read without a slot")
			return io.EOF
		})
		expect(t, send(server, queued), 503)
		canceled, cancel := context.WithCancel(t.Context())
		cancel()
		expect(t, send(server, request("POST", "/predict/sum", largeBody).WithContext(canceled)), 499)
		expectElapsed(t, start, serve.DefaultTimeout)

		close(disconnected)
		clients.Wait()
		expect(t, post(server, "/predict/sum", largeBody), 200)
	})
}
