package report

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"strings"
	"unicode"
)

var (
	//go:embed page.html
	layout string
	//go:embed style.css
	style string
)

// A page holds only text and numbers. The template alone makes markup, and escapes all it is given.
type page struct {
	Kind, Title string
	Facts       []string
	Warnings    []string
	Sections    []section
}

// A tile is one headline score.
type tile struct {
	Name, Value string
	Notes       []string
}

// A section without a Title is left out.
type section struct {
	Title string
	Rows  string // that it rests on
	Lead  string
	Tiles []tile
	Cards []card
}

// A card holds one of a chart, a table, a list and some code.
type card struct {
	Title, Note string
	Wide        bool
	Break       bool // it begins a row

	Chart *chart
	Table *table
	List  []string
	Code  string
}

type table struct {
	Class  string
	Header []cell
	Rows   [][]cell // each begins with its name
}

type cell struct {
	Text, Class string
	Bar         *bar
}

// A bar's ends are percentages of its cell.
type bar struct{ From, Width float64 }

func cells(texts ...string) (row []cell) {
	for _, text := range texts {
		row = append(row, cell{Text: text})
	}
	return row
}

func words(text string) cell { return cell{Text: text, Class: "words"} }

// bars returns a cell for each value, with a bar from zero.
func bars(values []float64) (column []cell) {
	span := spanOf(values).with(0)
	for _, x := range values {
		c := cell{Class: "bar"}
		if finite(x) && span.high > span.low {
			from, to := span.share(min(x, 0)), span.share(max(x, 0))
			c.Bar = &bar{tenths(100 * from), tenths(100 * (to - from))}
		}
		column = append(column, c)
	}
	return column
}

// readable cuts a text to at most so many characters, and shows its control characters as �.
func readable(most int, text string) string {
	var b strings.Builder
	for _, r := range text {
		if most--; most < 0 {
			return b.String() + "…"
		}
		if unicode.Is(unicode.Bidi_Control, r) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			r = unicode.ReplacementChar
		}
		b.WriteRune(r)
	}
	return b.String()
}

func (p page) write(w io.Writer) error {
	sheet := strings.ReplaceAll(style, "\r", "") // a browser hashes it so, however git checked it out
	hash := sha256.Sum256([]byte(sheet))
	t, err := template.New("").Funcs(template.FuncMap{
		"name":   func(text string) string { return readable(100, text) },
		"text":   func(text string) string { return readable(600, text) },
		"anchor": strings.ToLower,
		"style":  func() template.CSS { return template.CSS(sheet) },
		"hash":   func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
	}).Parse(layout)
	if err != nil {
		return err
	}
	var whole bytes.Buffer
	if err = t.Execute(&whole, p); err == nil {
		_, err = whole.WriteTo(w)
	}
	return err
}
