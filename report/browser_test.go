//go:build browser

package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/internal/browsertest"
)

func fileOf(t *testing.T, r Report) string {
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(render(t, r)), 0o644); err != nil {
		t.Fatal(err)
	}
	return "file://" + path
}

func assertFits(t *testing.T, page *browsertest.Page, name string) {
	t.Helper()
	if over := browsertest.Eval[int](page, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
		t.Errorf("%s is %d pixels wider than its window", name, over)
	}
}

func TestEachKindDrawsInEachSetting(t *testing.T) {
	page := browsertest.Open(t, "about:blank")
	for name, k := range kinds(t) {
		page.Visit(fileOf(t, k.Report))
		backgrounds := map[string]bool{}
		for _, setting := range []struct {
			width          int64
			medium, scheme string
		}{{1280, "screen", "light"}, {360, "screen", "dark"}, {720, "print", "dark"}} {
			page.Resize(setting.width, 800)
			page.Media(setting.medium, setting.scheme)
			view := fmt.Sprint("report-", name, "-", setting.width)
			page.Screenshot(view)
			assertFits(t, page, view)
			backgrounds[browsertest.Eval[string](page, `getComputedStyle(document.body).backgroundColor`)] = true
		}
		if len(backgrounds) != 3 {
			t.Errorf("%s: light, dark and print have the backgrounds %v", name, backgrounds)
		}
		const drawn = `Array.from(document.querySelectorAll("figure > svg"), chart => chart.querySelector("path:not(.grid, .guide)")?.getBBox().x > 0)`
		if charts := browsertest.Eval[[]bool](page, drawn); len(charts) == 0 || slices.Contains(charts, false) {
			t.Errorf("%s: which charts are drawn: %v", name, charts)
		}
	}
}

func TestMarkupStaysText(t *testing.T) {
	page := browsertest.Open(t, "about:blank")
	page.Resize(360, 800)
	for i, r := range hostile(t) {
		page.Visit(fileOf(t, r))
		page.Screenshot(fmt.Sprint("report-markup-", i))
		assertFits(t, page, "markup")
		if n := browsertest.Eval[int](page, `document.querySelectorAll("img, script, [onerror]").length`); n > 0 {
			t.Errorf("report %d has %d elements from its data", i, n)
		}
		for _, place := range []string{"title", "h1", ".facts", "aside", "#predictions", "#importance th[scope=row]", "#data li", "#data th[scope=row]", "pre"} {
			text := browsertest.Eval[string](page, fmt.Sprintf(`document.querySelector(%q).textContent`, place))
			if !strings.Contains(text, markup[:55]) {
				t.Errorf("report %d: %s reads %.200q", i, place, text)
			}
		}
	}
}

func TestThePolicyStopsScripts(t *testing.T) {
	page := browsertest.Open(t, fileOf(t, hostile(t)[0]))
	const plant = `document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})); window.ran === true`
	if browsertest.Eval[bool](page, plant) {
		t.Error("a script ran")
	}
	browsertest.Eval[bool](page, `new Promise(done => requestAnimationFrame(() => done(true)))`)
	if problems := page.TakeProblems(); len(problems) != 1 || !strings.Contains(problems[0], "Content Security Policy") {
		t.Errorf("the browser said %q", problems)
	}
}
