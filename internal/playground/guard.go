package playground

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// IsLoopback reports whether a host, with or without a port, can only be this machine.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

// guarded refuses other sites' requests, even those of a site whose name was made to point here.
func guarded(next http.Handler) http.Handler {
	next = http.NewCrossOriginProtection().Handler(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-cache")
		if !IsLoopback(r.Host) {
			http.Error(w, "the playground answers only at localhost; open the address that it printed", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

const (
	mostWorking  = 2
	mostAdmitted = 16
	longestWork  = 20 * time.Second
)

// limited lets a few requests work at once, each for a limited time, and a few more wait.
func limited(next http.Handler) http.Handler {
	admitted, working := make(chan struct{}, mostAdmitted), make(chan struct{}, mostWorking)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case admitted <- struct{}{}:
			defer func() { <-admitted }()
		default:
			http.Error(w, "the playground is busy; try again in a moment", http.StatusServiceUnavailable)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), longestWork)
		defer cancel()
		select {
		case working <- struct{}{}:
			defer func() { <-working }()
			next.ServeHTTP(w, r.WithContext(ctx))
		case <-ctx.Done():
			refuse(w, ctx.Err())
		}
	})
}

// refuse answers with an error, in plain text.
func refuse(w http.ResponseWriter, err error) {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		http.Error(w, "that took too long; try fewer epochs or fewer points", http.StatusServiceUnavailable)
	case tooLarge:
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	default:
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}
