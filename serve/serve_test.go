package serve_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/percept/percept/serve"
)

func TestWhoIsAnswered(t *testing.T) {
	const local, remote = "127.0.0.1:50000", "192.0.2.1:50000" // only ever written in a request
	plain, guarded, open := newServer(t, serve.Options{}), newServer(t, serve.Options{Token: "sesame", NoAuth: true}), newServer(t, serve.Options{NoAuth: true})
	for _, c := range []struct {
		server                    *serve.Server
		peer, host, authorization string
		status                    int
	}{
		{plain, local, "LOCALHOST", "", 200},
		{plain, local, "127.0.0.1:8080", "", 200},
		{plain, "[::1]:50000", "[::1]:8080", "", 200},
		{plain, "@", "localhost", "", 200},
		{plain, local, "rebound.example:8080", "", 403},
		{plain, local, "localhost.rebound.example", "", 403},
		{plain, local, "127.0.0.1.rebound.example", "", 403},
		{plain, local, "", "", 200},
		{plain, remote, "localhost", "", 403},
		{open, remote, "models.example", "", 200},
		{guarded, remote, "models.example", "Bearer sesame", 200},
		{guarded, local, "localhost", "bearer sesame", 200},
		{guarded, local, "localhost", "", 401},
		{guarded, local, "localhost", "Bearer sesam", 401},
		{guarded, local, "localhost", "Basic sesame", 401},
	} {
		ask := func(method, path string, status int) {
			t.Helper()
			r := request(method, path, gentoo, "Authorization", c.authorization)
			r.RemoteAddr, r.Host = c.peer, c.host
			if w := send(c.server, r); w.Code != status {
				t.Errorf("%s from %s to %s with %q: got %d, want %d", path, c.peer, c.host, c.authorization, w.Code, status)
			}
		}
		ask("POST", "/predict/penguins", c.status)
		for _, path := range []string{"/metrics", "/schema", "/v2", "/v2/models/sum/ready"} {
			ask("GET", path, c.status)
		}
		ask("GET", "/v2/health/live", 200)
		ask("HEAD", "/health", 200)
	}
	expect(t, post(guarded, "/predict/other", gentoo), 401, "Bearer") // and not which models there are
}

func TestLogsAndMetricsHoldNothingThatAClientSent(t *testing.T) {
	var log bytes.Buffer
	server := newServer(t, serve.Options{Token: "secret-token", Log: slog.New(slog.NewJSONHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	token := []string{"Authorization", "Bearer secret-token"}
	expect(t, post(server, "/predict/penguins?secret", "["+gentoo+","+strings.Replace(gentoo, "Biscoe", "secret", 1)+"]", token...), 200)
	expect(t, post(server, "/predict/penguins", strings.Replace(gentoo, "4950", `"secret"`, 1), token...), 400)
	expect(t, post(server, "/predict/secret", gentoo, token...), 404)
	expect(t, send(server, request("secret", "/secret", "", token...)), 404)
	expect(t, post(server, "/predict/penguins", gentoo, "Authorization", "Bearer secret"), 401)

	metrics := send(server, request("GET", "/metrics", "", token...))
	expect(t, metrics, 200,
		`percept_requests_total{model="penguins",route="predict",status="200"} 1`, `percept_requests_total{model="",route="predict",status="404"} 1`,
		`percept_request_duration_seconds_count{model="penguins",route="predict"} 2`,
		`percept_rows_total{model="penguins"} 2`, `percept_warnings_total{model="penguins"} 1`)
	if !strings.Contains(log.String(), `"level":"WARN","msg":"request","route":"predict","model":"penguins","status":400`) || strings.Count(log.String(), "\n") != 6 {
		t.Error("the log is", &log)
	}
	if all := log.String() + metrics.Body.String(); strings.Contains(all, "secret") {
		t.Error("a secret is in", all)
	}
}

func TestForbiddenRequestGetsClientRemedy(t *testing.T) {
	server := newServer(t, serve.Options{})
	r := request("GET", "/schema", "")
	r.Host = "rebound.example"
	expect(t, send(server, r), 403, "; use localhost in the URL")
	r.RemoteAddr = "192.0.2.1:50000"
	expect(t, send(server, r), 403, "; send the request from that machine")
}

func TestShutdownClosesIdleConnectionsAndFinishesActiveRequests(t *testing.T) {
	penguins() // trained outside the bubble
	synctest.Test(t, func(t *testing.T) {
		listener, stop := listenInMemory(t, newServer(t, serve.Options{}))
		header := formatHeader("/predict/penguins", len(gentoo))
		idle, idleResponses := listener.dial(t)
		must(io.WriteString(idle, header+gentoo))
		bodyOf(must(http.ReadResponse(idleResponses, nil)))
		active, activeResponses := listener.dial(t)
		must(io.WriteString(active, header))
		synctest.Wait()

		stopped := make(chan error, 1)
		go func() { stopped <- stop() }()
		if _, err := idleResponses.ReadByte(); !errors.Is(err, io.EOF) {
			t.Errorf("reading the idle connection gave %v, expected EOF", err)
		}
		synctest.Wait()
		if len(stopped) > 0 {
			t.Error("Serve returned while a request was active")
		}
		must(io.WriteString(active, gentoo))
		response := must(http.ReadResponse(activeResponses, nil))
		if body := bodyOf(response); !response.Close || !strings.Contains(body, `"prediction":"Gentoo"`) {
			t.Errorf("Close = %v, body = %s", response.Close, body)
		}
		check(t, <-stopped)
	})
}

func TestServeReturnsListenerError(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	check(t, listener.Close())
	if err := serve.New(serve.Options{}).Serve(t.Context(), listener); !errors.Is(err, net.ErrClosed) {
		t.Errorf("got %v, expected net.ErrClosed", err)
	}
}

func TestLargeResponseIsComplete(t *testing.T) {
	address, _ := listen(t, newServer(t, serve.Options{}))
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	for _, rowCount := range []int{200, 10_000} { // written at once, and in parts
		body := "[" + strings.Repeat(`{"X":[1,2]},`, rowCount-1) + `{"X":[1,2]}]`
		text := bodyOf(must(client.Post("http://"+address+"/predict/sum", "", strings.NewReader(body))))
		var response struct{ Predictions []struct{ Prediction int } }
		check(t, json.Unmarshal([]byte(text), &response))
		if len(response.Predictions) != rowCount || response.Predictions[rowCount-1].Prediction != 3 {
			t.Errorf("%d rows got %d predictions", rowCount, len(response.Predictions))
		}
	}
}

func TestAModelNeedsANameThatFitsInAPath(t *testing.T) {
	for _, name := range []string{"", "..", "a/b", "\xff"} {
		if serve.New(serve.Options{}).Set(name, sum()) == nil {
			t.Errorf("%q was taken", name)
		}
	}
}

func TestLogNamesTheOptionThatRejectedARequest(t *testing.T) {
	var log bytes.Buffer
	server := newServer(t, serve.Options{Log: slog.New(slog.NewJSONHandler(&log, nil))})
	server.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/schema", nil)) // from a remote address
	if expected := `"remedy":"set serve.Options.Token or serve.Options.NoAuth"`; !strings.Contains(log.String(), expected) {
		t.Errorf("got the log %s, expected %s in it", &log, expected)
	}
}
