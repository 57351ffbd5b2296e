package serve

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/percept/percept"
)

// metrics are labelled only by the server's own routes, models and statuses, so no client can add a series.
type metrics struct {
	handler                           http.Handler
	requests, rows, warnings, reloads *prometheus.CounterVec
	seconds                           *prometheus.HistogramVec
	loaded                            *prometheus.GaugeVec
	meters                            sync.Map // of *meter by series, which is quicker than by labels
}

type series struct {
	route, model string
	status       int
}

type meter struct {
	requests, rows prometheus.Counter
	seconds        prometheus.Observer
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: counter("percept_requests_total", "Requests answered.", "route", "model", "status"),
		rows:     counter("percept_rows_total", "Rows predicted.", "model"),
		warnings: counter("percept_warnings_total", "Cells with an unseen category or a far-out value.", "model"),
		reloads:  counter("percept_reloads_total", "Changes of a model's file, by whether it loaded.", "model", "result"),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "percept_request_duration_seconds", Help: "Time to read and answer a request.",
			Buckets: prometheus.ExponentialBuckets(1e-5, 4, 12),
		}, []string{"route", "model"}),
		loaded: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "percept_model_loaded_timestamp_seconds", Help: "When the model that is being served was loaded.",
		}, []string{"model"}),
	}
}

func (m *metrics) expose(c *requestContext) error {
	m.handler.ServeHTTP(c.w, c.r)
	return nil
}

func (m *metrics) count(of series, took time.Duration, rows int) {
	found, ok := m.meters.Load(of)
	if !ok {
		fresh := &meter{
			requests: m.requests.WithLabelValues(of.route, of.model, strconv.Itoa(of.status)),
			seconds:  m.seconds.WithLabelValues(of.route, of.model),
		}
		if of.model != "" {
			fresh.rows = m.rows.WithLabelValues(of.model)
		}
		found, _ = m.meters.LoadOrStore(of, fresh)
	}
	meter := found.(*meter)
	meter.requests.Inc()
	if meter.seconds.Observe(took.Seconds()); rows > 0 {
		meter.rows.Add(float64(rows))
	}
}

func (m *metrics) countWarnings(model string, warnings []percept.Warning) {
	for _, w := range warnings {
		m.warnings.WithLabelValues(model).Add(float64(w.Cells))
	}
}
