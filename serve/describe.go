package serve

import (
	"net/http"
	"runtime/debug"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

type object = map[string]any

func live(c *requestContext) error { return c.reply(object{"live": true}) }

func (s *Server) ready(c *requestContext) error {
	if len(s.all()) == 0 {
		return statusErrorf(http.StatusServiceUnavailable, "the server has no model yet")
	}
	return c.reply(object{"live": true, "ready": true})
}

func modelReady(c *requestContext) error { return c.reply(object{"name": c.model.name, "ready": true}) }

func serverMetadata(c *requestContext) error {
	return c.reply(object{"name": "percept", "version": moduleVersion(), "extensions": []string{"binary_tensor_data"}})
}

// moduleVersion returns percept's version, whichever program it is part of.
func moduleVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(build.Deps, &build.Main) {
			if module.Path == "github.com/percept/percept" {
				return module.Version
			}
		}
	}
	return "unknown"
}

func modelMetadata(c *requestContext) error {
	var outputs []tensor
	for _, o := range c.model.outputs {
		outputs = append(outputs, o.tensor)
	}
	return c.reply(object{"name": c.model.name, "versions": []string{version}, "platform": "percept", "inputs": c.model.inputs, "outputs": outputs})
}

// A schema tells a client what to send a model, and what comes back.
type schema struct {
	Name      string         `json:"name"`
	Loaded    time.Time      `json:"loaded"`
	Task      percept.Task   `json:"task"`
	Targets   []string       `json:"targets"`
	Classes   []string       `json:"classes,omitempty"`
	Positive  string         `json:"positive,omitempty"`
	Threshold *float64       `json:"threshold,omitempty"`
	Columns   []schemaColumn `json:"columns"`
	Limits    object         `json:"limits"`
}

type schemaColumn struct {
	Name   string    `json:"name"`
	Type   data.Type `json:"type"`
	Width  int       `json:"width,omitempty"`
	Levels []string  `json:"levels,omitempty"`
}

func (s *Server) schemaOf(m *model) schema {
	var columns []schemaColumn
	for _, input := range m.info.Columns {
		column := schemaColumn{Name: input.Name, Type: input.Type, Levels: m.Levels(input.Name)}
		if input.Type == data.Vector {
			column.Width = input.Inputs
		}
		columns = append(columns, column)
	}
	limits := object{"body_bytes": s.options.MaxBody, "rows": s.options.MaxRows, "seconds": s.options.Timeout.Seconds()}
	return schema{m.name, m.loaded, m.Task(), m.info.Targets, m.info.Classes, m.info.Positive, m.info.Threshold, columns, limits}
}

func (s *Server) schema(c *requestContext) error { return c.reply(s.schemaOf(c.model)) }

func (s *Server) schemas(c *requestContext) error {
	all := []schema{}
	for _, m := range s.all() {
		all = append(all, s.schemaOf(m))
	}
	return c.reply(object{"models": all})
}
