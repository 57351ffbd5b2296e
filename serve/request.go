package serve

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"sync"
	"time"
)

// A route is one endpoint of the server.
type route struct {
	name    string // in logs and metrics
	method  string // "" for GET and HEAD
	public  bool   // needs no authorization
	handler func(*requestContext) error
}

const anyMethod = "*"

// A requestContext holds the state and the buffers of one request and its response.
type requestContext struct {
	w          http.ResponseWriter
	r          *http.Request
	start      time.Time
	model      *model // the one that the path named when the request arrived
	rowCount   int    // scored
	headerSent bool

	bodyPrefix  io.LimitedReader // the part of the body that needs no slot
	hasBodySlot bool
	body        bytes.Buffer
	out         []byte
}

// maxPooledBytes is the size of the largest buffer that is reused by another request.
const maxPooledBytes = 64 << 10

var requestContexts = sync.Pool{New: func() any { return new(requestContext) }}

func (s *Server) addRoute(rt route, patterns ...string) {
	for _, pattern := range patterns {
		s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.dispatch(&rt, w, r, r.PathValue("name"), r.PathValue("version"))
		})
	}
}

// dispatch responds to a request. name and version are those of the model in its path, or "".
func (s *Server) dispatch(rt *route, w http.ResponseWriter, r *http.Request, name, version string) {
	c := requestContexts.Get().(*requestContext)
	c.w, c.r = w, r
	c.start = time.Now()
	status := http.StatusOK
	err := s.runHandler(rt, c, name, version)
	if err != nil {
		status = c.sendError(err)
	}
	s.recordRequest(rt.name, c, status, err)
	c.recycle()
}

// runHandler checks the authorization, the model and the method, in that order, and then calls rt.handler.
func (s *Server) runHandler(rt *route, c *requestContext, name, version string) (err error) {
	defer func() {
		if c.hasBodySlot {
			s.bodySlots.release()
		}
	}()
	if !rt.public {
		if err := s.authorize(c); err != nil {
			return err
		}
	}
	if name != "" {
		if c.model, err = s.find(name, version); err != nil {
			return err
		}
	}
	allowed := cmp.Or(rt.method, http.MethodGet)
	if c.r.Method != allowed && allowed != anyMethod && (c.r.Method != http.MethodHead || allowed != http.MethodGet) {
		c.w.Header().Set("Allow", allowed)
		return statusErrorf(http.StatusMethodNotAllowed, "the method must be %s", allowed)
	}
	return rt.handler(c)
}

// recordRequest updates the metrics and the log. It uses none of the request's text, which may be private.
func (s *Server) recordRequest(route string, c *requestContext, status int, err error) {
	duration := time.Since(c.start)
	modelName := ""
	if c.model != nil {
		modelName = c.model.name
	}
	s.metrics.count(series{route: route, model: modelName, status: status}, duration, c.rowCount)
	level := slog.LevelDebug
	if status != http.StatusOK {
		level = slog.LevelWarn
	}
	if !s.options.Log.Enabled(context.Background(), level) {
		return
	}
	attributes := []any{
		"route", route, "model", modelName, "status", status,
		"rows", c.rowCount, "seconds", duration.Seconds(), "peer", c.r.RemoteAddr,
	}
	if remedy := getOperatorRemedy(err); remedy != nil {
		attributes = append(attributes, "remedy", remedy)
	}
	s.options.Log.Log(c.r.Context(), level, "request", attributes...)
}

func (c *requestContext) recycle() {
	if c.body.Cap() <= maxPooledBytes && cap(c.out) <= maxPooledBytes {
		c.body.Reset()
		*c = requestContext{body: c.body, out: c.out[:0]}
		requestContexts.Put(c)
	}
}

// reply responds with value in JSON.
func (c *requestContext) reply(value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		c.out = append(c.out[:0], text...)
		c.out = append(c.out, '\n')
		c.send(http.StatusOK, jsonType)
	}
	return err
}

// The values of Content-Type, which all responses share.
var jsonType, binaryType = []string{"application/json"}, []string{"application/octet-stream"}

// send writes c.out as the whole response, or as its last part.
func (c *requestContext) send(status int, contentType []string) {
	const chunkingBytes = 2048 // net/http sets Content-Length itself for a shorter response
	if len(c.out) >= chunkingBytes && !c.headerSent {
		c.w.Header().Set("Content-Length", strconv.Itoa(len(c.out)))
	}
	c.write(status, contentType, c.out)
}

func (c *requestContext) write(status int, contentType []string, part []byte) {
	if !c.headerSent {
		c.headerSent = true
		c.w.Header()["Content-Type"] = contentType
		c.w.WriteHeader(status)
	}
	_, _ = c.w.Write(part) // it fails only when the client has disconnected
}

func appendString(dst []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string cannot fail
	return append(dst, quoted...)
}
