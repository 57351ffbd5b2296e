package playground

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
)

const (
	largestUpload = 8 << 20
	longestLine   = 16 << 10
)

// uploadRenderer words the reader's errors and notes for the page, whose only reading option is a list of encodings.
var uploadRenderer = diagnostic.Renderer{
	Remedies: map[diagnostic.Code]string{
		readcode.InvalidUTF8:     "name its encoding above, such as windows-1252 or gbk",
		readcode.WrongEncoding:   "name its true encoding above",
		readcode.NotText:         "save it as CSV in UTF-8",
		readcode.HiddenDelimiter: "save it as plain CSV",
		readcode.RaggedRow:       "correct the line, or check its quotes",
		readcode.NotNumber:       "correct it, or leave the cell empty",
		readcode.UnexpectedUnit:  "remove the unit, or leave the cell empty",
		readcode.AmbiguousNumber: "write numbers with a decimal point, commas between cells and no thousands separator",
		readcode.NotDate:         "write it like 2024-12-31, or leave the cell empty",
		readcode.AmbiguousDate:   "write dates like 2024-12-31",
		readcode.WrongDateOrder:  "write dates like 2024-12-31",
		readcode.MostlyMissing:   "save the file without that column",
	},
}

// A reading is a file's columns, and the points that a choice among them gives.
type reading struct {
	Columns []column `json:"columns"`
	Notes   []string `json:"notes"`
	Rows    int      `json:"rows"`
	Usable  int      `json:"usable"` // the rows that have all the chosen cells

	// The choice, by position. Without a Class, which is then -1, the points are a curve.
	Across      int  `json:"across"`
	Up          int  `json:"up"`
	Class       int  `json:"class"`
	Standardise bool `json:"standardise"`

	Data dataset `json:"data"`
}

type column struct {
	Name    string `json:"name"`
	Number  bool   `json:"number"`
	Classes bool   `json:"classes"` // it has few enough values to be the class
}

// upload reads the file in a request's body. The query may choose its columns.
func upload(r *http.Request) (any, error) {
	query := r.URL.Query()
	table, err := readUpload(r.Body, shown(cmp.Or(query.Get("name"), "the file")), query.Get("encoding"))
	if err != nil {
		return nil, err
	}
	read := &reading{Rows: table.Rows(), Notes: uploadRenderer.RenderDiagnostics(table.Diagnostics)}
	for _, c := range table.Columns {
		read.Columns = append(read.Columns, column{shown(c.Name), c.Type == data.Number, len(classesOf(c)) >= 2})
	}
	if err := read.choose(query); err != nil {
		return nil, err
	}
	read.takePoints(table)
	large := func(p point) bool { return max(math.Abs(p[0]), math.Abs(p[1])) > 10 }
	read.Standardise = query.Get("standardise") == "true" || !query.Has("standardise") && slices.ContainsFunc(read.Data.Points, large)
	if read.Standardise {
		read.Data.standardise()
	}
	read.Data.Window = windowAround(read.Data.Points)
	read.Data, err = read.Data.checked()
	return read, err
}

func readUpload(body io.ReadCloser, name, encoding string) (*data.Table, error) {
	text, err := io.ReadAll(http.MaxBytesReader(nil, body, largestUpload))
	if err != nil {
		return nil, fmt.Errorf("%s: %w; the playground reads up to %d MB, and `percept train` any size", name, err, largestUpload>>20)
	}
	// A packed file or a very wide one could take far more memory than its size.
	if !strings.HasPrefix(http.DetectContentType(text), "text/") {
		return nil, fmt.Errorf("%s is not text; save it as CSV", name)
	}
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if len(line) > longestLine {
			return nil, fmt.Errorf("%s has a line of over %d KB; save only the columns that you want to plot", name, longestLine>>10)
		}
	}
	table, err := data.Read(bytes.NewReader(text), name, data.Options{InputFormat: "csv", Encoding: encoding, Threads: 1})
	if err != nil {
		return nil, uploadRenderer.RenderError(err)
	}
	return table, nil
}

// classesOf returns the values of a column in order, or nil if they are too many to be classes.
func classesOf(c *data.Column) (classes []string) {
	for row := range c.Len() {
		if value := c.String(row); value != "" && !slices.Contains(classes, value) {
			if classes = append(classes, value); len(classes) > mostClasses {
				return nil
			}
		}
	}
	slices.SortFunc(classes, func(a, b string) int {
		x, _ := strconv.ParseFloat(a, 64) // words are all 0
		y, _ := strconv.ParseFloat(b, 64)
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
	})
	return classes
}

// choose takes the columns that the query names. By default the axes are the first two of numbers,
// those with many values if there are such, and the class is the last other that can be one.
func (r *reading) choose(query url.Values) error {
	var numbers, measures []int
	for i, c := range r.Columns {
		if c.Number {
			numbers = append(numbers, i)
		}
		if c.Number && !c.Classes {
			measures = append(measures, i)
		}
	}
	if len(numbers) < 2 {
		return errors.New("a plot needs two columns of numbers, and the file has fewer; `percept train` takes columns of any type")
	}
	if len(measures) < 2 {
		measures = numbers
	}
	r.Across, r.Up, r.Class = measures[0], measures[1], -1
	for i, c := range r.Columns {
		if c.Classes && i != r.Across && i != r.Up {
			r.Class = i
		}
	}
	for name, position := range map[string]*int{"across": &r.Across, "up": &r.Up, "class": &r.Class} {
		if given, err := strconv.Atoi(query.Get(name)); err == nil {
			*position = given
		}
	}
	if !slices.Contains(numbers, r.Across) || !slices.Contains(numbers, r.Up) {
		return errors.New("each axis needs a column of numbers; choose another")
	}
	if r.Class != -1 && (r.Class < 0 || r.Class >= len(r.Columns) || !r.Columns[r.Class].Classes) {
		return fmt.Errorf("the class needs a column with from 2 to %d values; choose another", mostClasses)
	}
	return nil
}

// takePoints keeps the file's order. Of too many rows it takes a random sample, the same each time.
func (r *reading) takePoints(table *data.Table) {
	across, up := table.Columns[r.Across], table.Columns[r.Up]
	r.Data = dataset{Axes: [2]string{across.Name, up.Name}, Points: []point{}}
	classOf := func(int) int { return 0 }
	if r.Class >= 0 {
		r.Data.Target, r.Data.Classes = table.Columns[r.Class].Name, classesOf(table.Columns[r.Class])
		classOf = func(row int) int { return slices.Index(r.Data.Classes, table.Columns[r.Class].String(row)) }
	}
	var rows []int
	for row := range r.Rows {
		if !across.Missing(row) && !up.Missing(row) && classOf(row) >= 0 {
			rows = append(rows, row)
		}
	}
	r.Usable = len(rows)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	for _, row := range slices.Sorted(slices.Values(rows[:min(len(rows), mostPoints)])) {
		r.Data.Points = append(r.Data.Points, point{across.Number(row), up.Number(row), float64(classOf(row))})
	}
}

// standardise gives each axis the mean 0 and the deviation 1, since lessons take points as they are.
func (d *dataset) standardise() {
	values := make([]float64, len(d.Points))
	for axis := range d.Axes {
		for i, p := range d.Points {
			values[i] = p[axis]
		}
		mean, deviation := stat.PopMeanStdDev(values, nil)
		for i, x := range values {
			if d.Points[i][axis] = 0; deviation > 0 && !math.IsInf(deviation, 0) {
				d.Points[i][axis] = rounded((x-mean)/deviation, 3)
			}
		}
		d.Axes[axis] += " (z)"
	}
}
