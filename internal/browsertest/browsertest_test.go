//go:build browser

package browsertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestMisbehaviourIsNoticed(t *testing.T) {
	blank := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><title>blank</title>")
	})
	home, other := httptest.NewServer(blank), httptest.NewServer(blank)
	t.Cleanup(home.Close)
	t.Cleanup(other.Close)
	page := Open(t, home.URL)
	for script, want := range map[string]string{
		`console.log("fine"); await fetch("/own")`:            "",
		`console.error("oops")`:                               `console error: "oops"`,
		`setTimeout(() => { throw new Error("thrown") })`:     "uncaught exception",
		`await fetch("` + other.URL + `", {mode: "no-cors"})`: "left the page's origin",
	} {
		Eval[bool](page, "(async () => {"+script+"; await new Promise(done => setTimeout(done)); return true})()")
		if got := strings.Join(page.TakeProblems(), "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}
