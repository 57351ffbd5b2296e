// Package serve serves percept models over HTTP: JSON records at /predict/NAME,
// and the Open Inference Protocol under /v2.
//
//	server := serve.New(serve.Options{Token: os.Getenv("PERCEPT_TOKEN")})
//	err := server.Set("churn", model)
//	mux.Handle("/ml/", http.StripPrefix("/ml", server))
package serve

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"
)

// The limits of a server that is given none.
const (
	DefaultMaxBody = 4 << 20
	DefaultMaxRows = 10_000
	DefaultTimeout = 30 * time.Second
)

// idleTimeout is how long a connection may wait for its next request.
const idleTimeout = 2 * time.Minute

// Options configure a server's access control, limits and log. With neither Token nor NoAuth, it accepts
// only requests that come from this machine and are addressed to it.
type Options struct {
	// Token must come with every request but the health checks, as "Authorization: Bearer TOKEN".
	Token string
	// NoAuth accepts any client, if there is no Token: for a server that something else guards.
	NoAuth bool

	MaxBody int64         // bytes in a request
	MaxRows int           // rows in a request
	Timeout time.Duration // to read a request and compute its response

	// Log receives reloads and refused requests, and at the debug level every request.
	// It never gets a token or a record's values. By default nothing is logged.
	Log *slog.Logger
}

// A Server is an http.Handler for some named models. It is safe for concurrent use.
type Server struct {
	options      Options
	token        [sha256.Size]byte
	mux          *http.ServeMux
	models       sync.Map  // of *model, by name
	bodySlots    semaphore // for the bodies over maxPooledBytes that are in memory
	scoringSlots semaphore // for the requests over smallBodyBytes that are being scored
	metrics      *metrics
}

// New returns a server that has no models yet.
func New(o Options) *Server {
	o.MaxBody = cmp.Or(max(o.MaxBody, 0), DefaultMaxBody)
	o.MaxRows = cmp.Or(max(o.MaxRows, 0), DefaultMaxRows)
	o.Timeout = cmp.Or(max(o.Timeout, 0), DefaultTimeout)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	s := &Server{
		options:      o,
		token:        sha256.Sum256([]byte(o.Token)),
		mux:          http.NewServeMux(),
		bodySlots:    make(semaphore, extraBodySlots+runtime.GOMAXPROCS(0)),
		scoringSlots: make(semaphore, runtime.GOMAXPROCS(0)),
		metrics:      newMetrics(),
	}
	s.addRoute(route{name: "infer", method: http.MethodPost, handler: s.infer}, listModelPaths("/infer")...)
	s.addRoute(route{name: "schema", handler: s.schemas}, "/schema")
	s.addRoute(route{name: "schema", handler: s.schema}, "/schema/{name}")
	s.addRoute(route{name: "metadata", handler: serverMetadata}, "/v2", "/v2/{$}")
	s.addRoute(route{name: "metadata", handler: modelMetadata}, listModelPaths("")...)
	s.addRoute(route{name: "health", handler: modelReady}, listModelPaths("/ready")...)
	s.addRoute(route{name: "health", public: true, handler: live}, "/v2/health/live")
	s.addRoute(route{name: "health", public: true, handler: s.ready}, "/v2/health/ready", "/health", "/healthz")
	s.addRoute(route{name: "metrics", handler: s.metrics.expose}, "/metrics")
	s.addRoute(route{name: "unknown", method: anyMethod, handler: notFound}, "/")
	return s
}

// listModelPaths returns the path of a model's endpoint, without and with a version.
func listModelPaths(suffix string) []string {
	return []string{"/v2/models/{name}" + suffix, "/v2/models/{name}/versions/{version}" + suffix}
}

func notFound(*requestContext) error {
	return statusErrorf(http.StatusNotFound,
		"there is no such path; POST records to /predict/NAME, or GET /schema for the models and their columns")
}

// ServeHTTP handles one request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The mux would take as long as a small model.
	if name, ok := strings.CutPrefix(r.URL.Path, "/predict/"); ok && name != "" {
		s.dispatch(&route{name: "predict", method: http.MethodPost, handler: s.predict}, w, r, name, "")
	} else {
		s.mux.ServeHTTP(w, r)
	}
}

// Serve accepts connections on listener until ctx ends. It then closes the listener, and returns
// when the requests in progress have their responses.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	writeTimeout := 2 * s.options.Timeout // it starts with the request, so the response has another Timeout
	server := &http.Server{
		Handler:        s,
		ReadTimeout:    s.options.Timeout,
		WriteTimeout:   writeTimeout,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: 64 << 10,
		ErrorLog:       slog.NewLogLogger(s.options.Log.Handler(), slog.LevelError),
	}
	serveError := make(chan error, 1)
	go func() { serveError <- server.Serve(listener) }()
	s.options.Log.Info("listening", "address", listener.Addr().String())
	select {
	case err := <-serveError:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	s.options.Log.Info("stopping")
	shutdownContext, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	err := server.Shutdown(shutdownContext)
	<-serveError //nolint:errcheck // it is ErrServerClosed; this waits until Serve has closed the listener
	if err != nil {
		return errors.Join(fmt.Errorf("some requests were aborted: %w", err), server.Close())
	}
	s.options.Log.Info("stopped")
	return nil
}
