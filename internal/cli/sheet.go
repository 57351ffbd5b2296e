package cli

import (
	"encoding/json"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/percept/percept/internal/parallel"
)

// A sheetColumn holds text or numbers.
type sheetColumn struct {
	name   string
	text   func(row int) string
	number func(row int) float64
}

// A sheet writes batches of rows as CSV, as JSON Lines, as one JSON object or as Parquet.
type sheet struct {
	w       io.Writer
	format  string
	started bool
	rows    int
	guarded int // cells that were made safe for spreadsheets
	parts   []sheetPart
	parquet parquetSheet
}

// A sheetPart is one thread's share of a batch. Writing numbers takes longer than predicting them.
type sheetPart struct {
	text    []byte
	guarded int
}

func newSheet(w io.Writer, format string) *sheet {
	parts := make([]sheetPart, parallel.ResolveThreadCount(0))
	return &sheet{w: w, format: format, parquet: parquetSheet{output: w}, parts: parts}
}

func (s *sheet) write(columns []sheetColumn, rows int) error {
	if s.format == "parquet" {
		return s.parquet.write(columns, rows)
	}
	keys := make([][]byte, len(columns))
	for i, c := range columns {
		keys[i] = append(appendJSON(nil, c.name), ':')
	}
	_ = parallel.For(len(s.parts), len(s.parts), func(i, _ int) error { // no part fails
		part := sheetPart{text: s.parts[i].text[:0]}
		if i == 0 && !s.started {
			part.begin(s.format, columns)
		}
		for row, end := parallel.Partition(rows, 1, i, len(s.parts)); row < end; row++ {
			if s.format == "csv" {
				part.csvRow(columns, row)
				continue
			}
			if s.format == "json" && s.rows+row > 0 {
				part.text = append(part.text, ',')
			}
			part.jsonRow(columns, keys, row)
		}
		s.parts[i] = part
		return nil
	})
	s.started, s.rows = true, s.rows+rows
	for _, part := range s.parts {
		if _, err := s.w.Write(part.text); err != nil {
			return err
		}
		s.guarded += part.guarded
	}
	return nil
}

func (s *sheet) close() (err error) {
	if s.format == "parquet" {
		return s.parquet.close()
	}
	if s.format == "json" && s.started {
		_, err = io.WriteString(s.w, "]}\n")
	}
	return err
}

func (p *sheetPart) begin(format string, columns []sheetColumn) {
	switch format {
	case "json":
		p.text = append(p.text, `{"predictions":[`+"\n"...)
	case "csv":
		for _, c := range columns {
			p.csvText(c.name)
			p.text = append(p.text, ',')
		}
		p.text[len(p.text)-1] = '\n'
	}
}

func (p *sheetPart) csvRow(columns []sheetColumn, row int) {
	for _, c := range columns {
		if c.text != nil {
			p.csvText(c.text(row))
		} else {
			p.text = appendNumber(p.text, c.number(row))
		}
		p.text = append(p.text, ',')
	}
	p.text[len(p.text)-1] = '\n'
}

var plainNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+][\d.,]*\d[\d.,]*([eE][-+]?\d+)?%?$`) })

func (p *sheetPart) csvText(cell string) {
	start := strings.TrimLeft(cell, " ")
	if start != "" && strings.ContainsRune("=+-@\t\r\n", rune(start[0])) && !plainNumber().MatchString(start) {
		cell = "'" + cell
		p.guarded++
	}
	// Some spreadsheets split at semicolons or tabs, where a formula could start unseen.
	if strings.ContainsAny(cell, ",\"\r\n;\t") {
		cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	p.text = append(p.text, cell...)
}

func (p *sheetPart) jsonRow(columns []sheetColumn, keys [][]byte, row int) {
	p.text = append(p.text, '{')
	for i, c := range columns {
		if p.text = append(p.text, keys[i]...); c.text != nil {
			p.text = appendJSON(p.text, c.text(row))
		} else {
			p.text = appendNumber(p.text, c.number(row))
		}
		p.text = append(p.text, ',')
	}
	p.text = append(p.text[:len(p.text)-1], '}', '\n')
}

func appendJSON(dst []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return append(dst, quoted...)
}

// appendNumber writes the digits that mean something: a float32's if it is one.
func appendNumber(dst []byte, x float64) []byte {
	if float64(float32(x)) == x && x < 1e6 && x > -1e6 {
		return strconv.AppendFloat(dst, x+0, 'g', -1, 32)
	}
	return strconv.AppendFloat(dst, x, 'g', 12, 64)
}

func floats(values []float32) []string {
	cells := make([]string, len(values))
	for i, x := range values {
		cells[i] = string(appendNumber(nil, float64(x)))
	}
	return cells
}
