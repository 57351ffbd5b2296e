//go:build browser

// Package browsertest drives pages in headless Chromium, and fails a test whose page misbehaves.
package browsertest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// patience is how long one action may take, so that a missing element fails its own test.
const patience = time.Minute

// A Page is the one tab of a browser that closes when its test ends.
type Page struct {
	// Context is for chromedp's functions that this package does not wrap.
	Context context.Context

	t        testing.TB
	lock     sync.Mutex
	home     string // the address last visited
	problems []string
}

// Open starts a browser at an http or file address. The test fails if the page logs an error,
// throws, or asks for anything outside its own origin; a file's origin is that file alone.
func Open(t testing.TB, address string) *Page {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("browser tests need chromium on PATH; .ci/browser installs it: %v", err)
	}
	// chromedp adds --no-sandbox as root only, and its defaults hold the other quiet flags.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	p := &Page{t: t}
	p.Context, _ = chromedp.NewContext(allocator, chromedp.WithListener(p.hear))
	t.Cleanup(func() {
		_ = chromedp.Cancel(p.Context) // stop ends a browser that will not close
		stop()
		for _, problem := range p.TakeProblems() {
			t.Error(problem)
		}
	})
	if err := chromedp.Do(p.Context); err != nil { // the browser lives as long as its first call's context
		t.Fatal(err)
	}
	p.Resize(1280, 800)
	p.Visit(address)
	return p
}

// Visit loads an address, and makes its origin the page's own.
func (p *Page) Visit(address string) {
	p.t.Helper()
	p.lock.Lock()
	p.home = address
	p.lock.Unlock()
	p.Do(chromedp.Navigate(address))
}

// Run returns an action's value, or ends the test.
func Run[T any](p *Page, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.Context, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

// Eval returns the value of some JavaScript, once it has one if it is a promise.
func Eval[T any](p *Page, script string) T {
	p.t.Helper()
	return Run(p, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// Do takes steps in order, or ends the test.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	Run(p, chromedp.Steps(steps...))
}

// Resize sets the size of the window, in CSS pixels.
func (p *Page) Resize(width, height int64) {
	p.t.Helper()
	p.Do(chromedp.EmulateViewport(width, height))
}

// Media sets the medium, "screen" or "print", and the colour scheme, "light" or "dark".
func (p *Page) Media(medium, scheme string) {
	p.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(p.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: medium, Features: features}); err != nil {
		p.t.Fatal(err)
	}
}

// Screenshot saves the whole page as NAME.png in the folder $PERCEPT_SCREENSHOTS, if that is set.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	folder := os.Getenv("PERCEPT_SCREENSHOTS")
	if folder == "" {
		return
	}
	err := os.MkdirAll(folder, 0o755)
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name+".png"), Run(p, chromedp.FullScreenshot(100)), 0o644)
	}
	if err != nil {
		p.t.Fatal(err)
	}
}

// TakeProblems returns what the page has done wrong so far, and forgives it. It is for a test
// that provokes an error: Chromium logs one for every reply with a status of 400 or more.
func (p *Page) TakeProblems() []string {
	p.lock.Lock()
	defer p.lock.Unlock()
	problems := p.problems
	p.problems = nil
	return problems
}

func (p *Page) hear(event any) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if problem := p.problemOf(event); problem != "" {
		p.problems = append(p.problems, problem)
	}
}

func (p *Page) problemOf(event any) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		return fmt.Sprint("uncaught exception: ", &chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails})
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" || e.Type == "assert" {
			text := "console error:"
			for _, arg := range e.Args {
				text += " " + string(arg.Value) + arg.Description
			}
			return text
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			return "console error: " + e.Entry.Text + " " + e.Entry.URL
		}
	case *network.EventRequestWillBeSent:
		return p.strays(e.Request.URL)
	case *network.EventWebSocketCreated:
		return p.strays(strings.Replace(e.URL, "ws", "http", 1))
	}
	return ""
}

func (p *Page) strays(address string) string {
	if scheme, _, _ := strings.Cut(address, ":"); scheme == "data" || scheme == "blob" || origin(address) == origin(p.home) {
		return ""
	}
	return "a request left the page's origin: " + address
}

func origin(address string) string {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return address
	case u.Scheme == "file":
		return u.Path
	}
	return u.Scheme + "://" + u.Host
}
