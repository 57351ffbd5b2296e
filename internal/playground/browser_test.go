//go:build browser

package playground_test

import (
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/percept/percept/internal/browsertest"
	"github.com/percept/percept/internal/cli"
)

// A user works the page, and waits for it to settle after each thing that they do.
type user struct {
	*browsertest.Page
	t    testing.TB
	home string
}

func visit(t testing.TB, fragment string) user {
	t.Helper()
	server := httptest.NewServer(cli.Playground())
	t.Cleanup(server.Close)
	u := user{browsertest.Open(t, server.URL+"/"+fragment), t, server.URL}
	u.settle()
	return u
}

func (u user) until(condition string) {
	u.t.Helper()
	browsertest.Eval[bool](u.Page, `new Promise((done) => { const look = () => setTimeout(() => (`+condition+`) ? done(true) : look(), 5); look() })`)
}

func (u user) settle() {
	u.t.Helper()
	u.until(`document.body.ariaBusy === "false"`)
}

func (u user) do(step chromedp.Action[chromedp.Void]) {
	u.t.Helper()
	u.Do(step)
	u.settle()
}

func (u user) click(selector string) {
	u.t.Helper()
	u.do(chromedp.Click(chromedp.CSS(selector)))
}

func (u user) press(key string) {
	u.t.Helper()
	u.do(chromedp.KeyEvent(key))
}

func (u user) open(lesson string) {
	u.t.Helper()
	u.click("#lesson-" + lesson)
	u.until(`document.querySelector("#lesson-` + lesson + `[aria-current]")`)
}

func (u user) set(id, value string) {
	u.t.Helper()
	browsertest.Eval[bool](u.Page, fmt.Sprintf(`Object.assign(document.getElementById(%q), {value: %q}).dispatchEvent(new Event("change", {bubbles: true}))`, id, value))
	u.settle()
}

func (u user) text(selector string) string {
	u.t.Helper()
	return browsertest.Eval[string](u.Page, fmt.Sprintf(`[...document.querySelectorAll(%q)].map((e) => e.textContent).join("\n").replaceAll("\u00a0", " ")`, selector))
}

func (u user) sees(selector string, wanted ...string) {
	u.t.Helper()
	text := u.text(selector)
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			u.t.Errorf("%s lacks %q:\n%s", selector, want, text)
		}
	}
}

// plotAt returns the pixel at some shares of the way across and down the first plot.
func (u user) plotAt(across, down float64) (x, y float64) {
	box := browsertest.Eval[struct{ X, Y, Width, Height float64 }](u.Page, `document.querySelector(".editable rect.rule").getBoundingClientRect().toJSON()`)
	return box.X + across*box.Width, box.Y + down*box.Height
}

func (u user) bring(name, content string) {
	u.t.Helper()
	path := filepath.Join(u.t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		u.t.Fatal(err)
	}
	u.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
}

// download returns the text that a button of the download dialog would save.
func (u user) download(file string) string {
	u.t.Helper()
	return browsertest.Eval[string](u.Page, `new Promise((done) => {
		URL.createObjectURL = (blob) => done(blob.text());
		HTMLAnchorElement.prototype.click = () => {};
		document.querySelector('[data-file="`+file+`"]').click();
	})`)
}

// check looks for what should never be on the page.
func (u user) check(name string) {
	u.t.Helper()
	if broken := browsertest.Eval[string](u.Page, `document.body.outerHTML.match(/.{0,60}(NaN|undefined|Infinity|null|\[object).{0,20}/)?.[0] ?? ""`); broken != "" {
		u.t.Errorf("%s: %s", name, broken)
	}
	if browsertest.Eval[bool](u.Page, `document.documentElement.scrollWidth > innerWidth`) {
		u.t.Errorf("%s is wider than the window", name)
	}
	unnamed := `[...document.querySelectorAll("button, input:not([hidden]), select, [role=img]")].filter((e) => !e.ariaLabel && !e.labels?.length && !(e.matches("button") && e.textContent)).map((e) => e.id).join()`
	if ids := browsertest.Eval[string](u.Page, unnamed); ids != "" {
		u.t.Errorf("%s: a screen reader has no name for %s", name, ids)
	}
}

func TestSteppingLiHangsExample(t *testing.T) {
	u := visit(t, "")
	for range 6 {
		u.press(kb.ArrowRight)
	}
	u.click("#forward")
	u.sees("#position", "Step 7 of 7")
	u.sees(".arithmetic", "w ← w + η y x = (2, 2) + 1×(−1)×(1, 1) = (1, 1)", "b ← b + η y = −2 + 1×(−1) = −3", "α3 ← α3 + η = 4 + 1 = 5", "converged")
	u.sees(".figure .number", "18\n21\n6\n21\n25\n7\n6\n7\n2", "α\n2\n0\n5")
	u.press(kb.ArrowLeft)
	u.sees(".arithmetic", "= (2, 2)")
	u.press(kb.Home)
	u.set("speed", "4")
	u.click("#play")
	u.until(`document.getElementById("position").textContent === "Step 7 of 7"`)
}

func TestTrainingXOR(t *testing.T) {
	u := visit(t, "#lesson=backprop")
	u.press(kb.End)
	u.sees(".status", "0 of 4 wrong")
	right := browsertest.Eval[int](u.Page, `[...document.querySelectorAll(".editable > .mark")].slice(0, 4).filter((mark) => {
		const { x, y, width, height } = mark.getBBox();
		const inside = (index) => document.querySelector(".editable .region.class" + index).isPointInFill(new DOMPoint(x + width / 2, y + height / 2));
		return [0, 1].every((index) => inside(index) === mark.classList.contains("class" + index));
	}).length`)
	if right != 4 {
		t.Errorf("%d of the 4 points are drawn in their own class's region alone", right)
	}
	u.click(`[data-unit="2"] .paper`)
	u.sees(".arithmetic", "Back, h3")
}

func TestBringingACSV(t *testing.T) {
	const column, class = `<img src=x onerror=alert(1)>`, `</text><script>=1+1`
	u := visit(t, "")
	file := "weight,age," + column + ",kind\n"
	for i := range 300 {
		file += fmt.Sprintf("%d,%d,%d,%s\n", 3000+i+900*(i%2), i%17, i%23, []string{class, "猫"}[i%2])
	}
	u.bring("<b>pets.csv", file+",1,1,猫\n")
	u.until(`!document.getElementById("use-upload").disabled && document.getElementById("upload").open`)
	u.set("up", "2")
	u.until(`!document.getElementById("use-upload").disabled`)
	u.sees("#upload", "<b>pets.csv", "Rows read: 301.", "missing cell: 1.", "a random 200")
	u.Screenshot("playground-upload")
	u.click("#use-upload")
	u.click("#last")
	u.sees("#stage", column+" (z)", class, "猫", "0 of 200 wrong")
	u.Screenshot("playground-uploaded")

	u.click("#open-downloads")
	u.Screenshot("playground-downloads")
	if script := u.download("train.sh"); !strings.Contains(script, u.text("#command")) || strings.Contains(script, "script") {
		t.Errorf("the script lacks the command, or has the user's text:\n%s", script)
	}
	picture, words := u.download("picture.svg"), ""
	for decoder := xml.NewDecoder(strings.NewReader(picture)); ; {
		token, err := decoder.Token()
		if err == io.EOF {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			words += string(text)
		}
	}
	if !strings.Contains(words, column) || !strings.Contains(words, class) || strings.Contains(picture, "class=") || strings.Contains(picture, "var(") {
		t.Errorf("the picture needs a style sheet, or its names are not text: %s", words)
	}
}

func TestBadInputIsExplained(t *testing.T) {
	u := visit(t, "#lesson=delta&data=own&points=cut-off")
	u.sees("#problem", "damaged")
	u.bring("big.csv", strings.Repeat("1,2\n", 2<<20+1))
	u.until(`document.getElementById("problem").textContent.includes("larger than the playground's 8 MB")`)
	u.set("set-rate", "0")
	u.sees("#problem", "above 0")
	u.sees("#position", "of 7")
	if problems := u.TakeProblems(); len(problems) != 1 {
		t.Errorf("only the refusal should be logged: %q", problems)
	}
}

func TestALinkRestoresClickedPoints(t *testing.T) {
	u := visit(t, "")
	u.click("#clear")
	u.sees("#notice", "two classes")
	u.do(chromedp.MouseClickXY(u.plotAt(0.2, 0.3)))
	u.click("#tool1")
	u.do(chromedp.MouseClickXY(u.plotAt(0.8, 0.6)))
	u.set("new-x", "5")
	u.set("new-y", "4.5")
	u.click("#place")
	u.set("set-rate", "0.5")
	u.sees(".status", "0 of 3 wrong")
	u.click("#first")
	u.click("#forward")
	u.until(`location.hash.includes("step=1&")`)
	link, before := browsertest.Eval[string](u.Page, "location.hash"), u.text("main")
	if after := visit(t, link).text("main"); after != before {
		t.Errorf("the link shows\n%s\nand not\n%s", after, before)
	}
}

func TestDrawingACurve(t *testing.T) {
	u := visit(t, "#lesson=curve")
	u.click("#clear")
	x0, y0 := u.plotAt(0.1, 0.8)
	x1, y1 := u.plotAt(0.9, 0.2)
	u.do(chromedp.DragAndDropXY(x0, y0, x1, y1, 12))
	u.sees(".status", "Epoch 800")
	if drawn := browsertest.Eval[int](u.Page, `document.querySelector(".editable").querySelectorAll(".mark").length`); drawn < 10 {
		t.Errorf("the stroke left %d points", drawn)
	}
}

func TestEveryView(t *testing.T) {
	u := visit(t, "")
	var all struct{ Lessons []catalogLesson }
	call(t, cli.Playground(), "catalog", nil, &all)
	shoot := func(name string) {
		t.Helper()
		u.check(name)
		u.Screenshot("playground-" + name)
	}
	for _, l := range all.Lessons {
		u.open(l.Name)
		u.check(l.Name + " at its start")
		u.click("#forward")
		u.check(l.Name + " after a step")
		u.click("#last")
		shoot(l.Name)
		for _, try := range l.Tries {
			u.click("#try-" + try.Name)
			shoot(l.Name + "-" + try.Name)
		}
	}
	for _, model := range []string{"perceptron", "delta", "bp", "auto"} {
		u.set("set-model", model)
		shoot("free-" + model)
	}
	if !browsertest.Eval[bool](u.Page, `document.getElementById("play").ariaDisabled === "true"`) {
		t.Error("auto has no steps, and can be played")
	}
	u.click("#theme")
	u.click("#language")
	u.sees("h1", "任选算法")
	for _, width := range []int64{1280, 380} {
		u.Resize(width, 800)
		for _, l := range all.Lessons {
			u.open(l.Name)
			u.click("#last")
			shoot(fmt.Sprint(l.Name, "-dark-chinese-", width))
		}
	}
}

func TestUnusualLinks(t *testing.T) {
	three := `{"axes": ["a", "b"], "classes": ["p", "q", "r"], "points": [[0,0,0], [1,0,0], [0,2,1], [1,2,1], [3,1,2], [3,2,2]]}`
	own := "&data=own&points=" + base64.RawURLEncoding.EncodeToString([]byte(three))
	u := visit(t, "#lesson=delta&rate=fast")
	u.sees("#problem", "must be a number")
	u.sees("h1", "perceptron")
	u.TakeProblems()
	for link, want := range map[string]string{
		"perceptron&step=1&rule=output" + own:                 "left out (2)",
		"free&step=2&model=perceptron" + own:                  "Each class has a unit",
		"free&step=9999&model=perceptron&variant=pocket":      "the fit keeps",
		"free&step=2&model=delta&batch=all" + own:             "Rows: 6",
		"free&step=2&batch=1" + own:                           "Adam",
		"backprop&step=2&hidden=4,4&unit=5&data=wave":         "Back, h2.2",
		"backprop&epochs=0":                                   "Step 0 of 0",
		"delta&step=9&rate=1e30":                              "diverged",
		"minima&step=17&run=1":                                "mean error",
		"minima&step=900&run=2":                               "shaken",
		"overfit&step=9999&run=1":                             "goes back to epoch",
		"overfit&step=5&run=2" + own:                          "λ mean",
		"kernel&step=99999&data=spirals&epochs=9999&degree=4": "epochs are run",
	} {
		u.Visit("about:blank") // so that the link loads afresh
		u.Visit(u.home + "/#lesson=" + link)
		u.settle()
		u.sees("main", want)
		u.check(link)
	}
}

func TestBothLanguagesHaveEveryPhrase(t *testing.T) {
	u := visit(t, "")
	phrases := func(language string) string {
		blanks := browsertest.Eval[map[string][]string](u.Page, `import("./js/words/`+language+`.js").then((words) =>
			Object.fromEntries(Object.entries(words.default).map(([key, text]) => [key, (text.match(/\{\d\}/g) ?? []).sort()])))`)
		text, _ := json.Marshal(blanks)
		return string(text)
	}
	if english, chinese := phrases("en"), phrases("zh"); english != chinese {
		t.Errorf("the phrases or their blanks differ:\n%s\n%s", english, chinese)
	}
}
