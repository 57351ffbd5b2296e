// Package arff reads Weka's attribute-relation files, with dense or sparse rows.
package arff

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// maxSparseColumns is the width past which the numbers of sparse rows become one vector.
const maxSparseColumns = 1000

// Recognize reports whether the first line that is not a comment is an ARFF declaration.
func Recognize(head input.Chunk) bool {
	for _, line := range head.Lines() {
		if line[0] != '%' {
			return keyword(line) == "@relation" || keyword(line) == "@attribute"
		}
	}
	return false
}

func keyword(line string) string {
	word, _ := next(line, " \t")
	return strings.ToLower(word)
}

type attribute struct {
	name             string
	numeric, nominal bool
	isString         bool
	date             *dateFormat // nil unless the attribute is a date whose pattern is understood
	notMissing       []string    // levels that would otherwise be missing cells
	binary           bool        // nominal, with the levels 0 and 1
	zero             string      // what a sparse row means by leaving it out
	column, feature  int         // its place among the columns or, if that is -1, in the vector
}

// A Reader parses the rows of one file.
type Reader struct {
	attributes []attribute
	columns    []int // the attributes that are columns
	features   int   // how many are in the vector
	blank      draft.Sheet
	from       draft.Origin
	named      *cell.Names
	isLegacy   bool
}

// Open reads the declarations, and leaves the text at the first row. The named attributes stay columns of their own.
// isLegacy is cell.Spelling.Legacy.
func Open(text *input.Text, from draft.Origin, named []string, isLegacy bool) (*Reader, error) {
	r := &Reader{from: from, named: cell.NewNames(named), isLegacy: isLegacy}
	for inData := false; ; {
		chunk, err := text.Next(nil)
		if err != nil {
			return nil, err
		}
		for number, line := range chunk.Lines() {
			switch word := keyword(line); {
			case line[0] == '%' || word == "@relation":
			case inData:
				text.Unread(chunk, number)
				return r, r.arrange(line[0] == '{')
			case word == "@data":
				inData = true
			case word != "@attribute":
				return nil, input.AtLine(number, diagnostic.Errorf(readcode.InvalidSyntax,
					"%s is not @relation, @attribute or @data", cell.Quote(line)))
			default:
				if err := r.declare(line); err != nil {
					return nil, &input.LineError{Line: number, Err: err}
				}
			}
		}
		if chunk.Last {
			return nil, diagnostic.Errorf(readcode.NoRows, "has no rows under @data")
		}
	}
}

func (r *Reader) declare(line string) error {
	_, rest := next(line, " \t")
	name, kind := next(rest, " \t{")
	a := attribute{name: strings.Clone(name), zero: "0"}
	switch kind = strings.TrimSpace(kind); keyword(kind) {
	case "numeric", "real", "integer":
		a.numeric = true
	case "string":
		a.zero, a.isString = "", true
	case "date":
		a.zero = ""
		if pattern, _ := next(kind[len("date"):], "%"); !r.isLegacy {
			a.date = parseDatePattern(pattern)
		}
	default:
		levels, ok := strings.CutPrefix(kind, "{")
		if !ok {
			return diagnostic.Errorf(readcode.InvalidSyntax,
				"attribute %s has the type %s, which is not numeric, string, date or {a,b}", cell.Quote(name), cell.Quote(kind))
		}
		first, _ := next(levels, ",}")
		a.nominal, a.binary, a.zero = true, strings.ReplaceAll(kind, " ", "") == "{0,1}", strings.Clone(first)
		a.notMissing = findMissingWords(levels)
	}
	if r.attributes = append(r.attributes, a); len(r.attributes) > 20*draft.MaxColumns {
		return draft.ErrTooWide
	}
	return nil
}

// findMissingWords returns the levels in a list that are default spellings of a missing cell, other than ARFF's own.
func findMissingWords(levels string) (words []string) {
	for hasMore := true; hasMore; {
		var level string
		level, levels = next(levels, ",}")
		if cell.Missing(level) && level != "" && level != "?" {
			words = append(words, strings.Clone(level))
		}
		levels, hasMore = strings.CutPrefix(strings.TrimSpace(levels), ",")
	}
	return words
}

// describe gives c what the attribute declares.
func (a *attribute) describe(c *draft.Column) {
	c.Nominal = a.nominal
	c.IsString = a.isString
	c.Spelling.NotMissing = a.notMissing
	if a.date != nil {
		c.Spelling.DateOrder = a.date.order
	}
}

// arrange chooses the target, and gives each attribute a column or a place in the vector.
func (r *Reader) arrange(sparse bool) error {
	if len(r.attributes) == 0 {
		return diagnostic.Errorf(readcode.InvalidSyntax, "declares no @attribute")
	}
	target := slices.IndexFunc(r.attributes, func(a attribute) bool { return strings.EqualFold(a.name, "class") })
	if target < 0 {
		target = len(r.attributes) - 1
	}
	var names []string
	for i := range r.attributes {
		a := &r.attributes[i]
		if sparse && len(r.attributes) > maxSparseColumns && i != target && r.named.Find(a.name) < 0 && (a.numeric || a.binary) {
			a.column, a.feature = -1, r.features
			r.features++
		} else {
			a.column, r.columns, names = len(names), append(r.columns, i), append(names, a.name)
		}
	}
	if r.features > 0 {
		names = append(names, "X")
	}
	r.blank.SetHeader(names)
	r.blank.Targets = []string{r.blank.Columns[r.attributes[target].column].Name}
	return r.blank.CheckSize()
}

// Parse replaces the rows of a sheet with those of a chunk.
func (r *Reader) Parse(sheet *draft.Sheet, chunk input.Chunk) error {
	*sheet = draft.Sheet{Targets: r.blank.Targets, Bytes: len(chunk.Text)}
	for i, c := range r.blank.Columns {
		if column := sheet.Column(c.Name); i < len(r.columns) {
			r.attributes[r.columns[i]].describe(column)
		}
	}
	vectors := &draft.Vectors{Width: r.features, Start: []int{0}}
	if r.features > 0 {
		x := sheet.Columns[len(r.columns)]
		x.Kind, x.Vectors = draft.Vector, vectors
	}
	from := r.from
	for number, line := range chunk.Lines() {
		if line[0] == '%' {
			continue
		}
		from.Line = number
		err := r.row(sheet, vectors, line)
		if sheet.AddRows(1, from); err == nil {
			err = sheet.CheckSize()
		}
		if err != nil {
			return &input.LineError{Line: number, Err: err}
		}
	}
	return nil
}

func (r *Reader) row(sheet *draft.Sheet, vectors *draft.Vectors, line string) error {
	rest, sparse := strings.CutPrefix(line, "{")
	more, count := !sparse || !strings.HasPrefix(strings.TrimSpace(rest), "}"), 0
	for ; more; count++ {
		i, stops := count, ",%"
		if sparse {
			var index string
			var err error
			index, rest = next(rest, " \t")
			if i, err = strconv.Atoi(index); err != nil || i < 0 || i >= len(r.attributes) {
				return diagnostic.Errorf(readcode.InvalidSyntax,
					"%s is not the index of one of the %d attributes", cell.Quote(index), len(r.attributes))
			}
			stops = ",}"
		}
		var value string
		value, rest = next(rest, stops)
		if i == len(r.attributes) && (value == "" || value[0] == '{') { // a trailing comma, or a weight
			sheet.Count("row weights, ignored", min(len(value), 1), draft.Origin{})
			break
		}
		if i < len(r.attributes) {
			if err := r.attributes[i].add(sheet, vectors, value); err != nil {
				return err
			}
		}
		rest, more = strings.CutPrefix(strings.TrimSpace(rest), ",")
	}
	switch {
	case sparse && !strings.HasPrefix(strings.TrimSpace(rest), "}"):
		return diagnostic.Errorf(readcode.InvalidSyntax, "the sparse row is not closed by }")
	case !sparse && count != len(r.attributes):
		return diagnostic.Errorf(readcode.RaggedRow,
			"expected %d cells, one for each attribute, but found %d", len(r.attributes), count)
	}
	for _, i := range r.columns {
		if a := &r.attributes[i]; sheet.Columns[a.column].Len() == sheet.Rows {
			a.addCell(sheet.Columns[a.column], a.zero)
		}
	}
	if _, ok := vectors.SortRow(); !ok {
		return diagnostic.Errorf(readcode.InvalidSyntax, "the row gives an attribute twice")
	}
	vectors.EndRow()
	return nil
}

func (a *attribute) add(sheet *draft.Sheet, vectors *draft.Vectors, value string) error {
	if a.column >= 0 {
		c := sheet.Columns[a.column]
		if c.Len() > sheet.Rows {
			return diagnostic.Errorf(readcode.InvalidSyntax, "the row gives %s twice", cell.Quote(a.name))
		}
		a.addCell(c, value)
		return nil
	}
	switch v, ok := cell.Plain(value, '.'); {
	case cell.Missing(value):
		sheet.Count("missing entries of the sparse vector, read as 0", 1, draft.Origin{})
	case !ok || math.Abs(v) > math.MaxFloat32:
		return diagnostic.Errorf(readcode.NotNumber,
			"attribute %s: %s is not a finite number", cell.Quote(a.name), cell.Quote(value))
	case v != 0:
		vectors.Index, vectors.Cells = append(vectors.Index, int32(a.feature)), append(vectors.Cells, float32(v))
	}
	return nil
}

func (a *attribute) addCell(c *draft.Column, value string) {
	switch v, ok := cell.Plain(value, '.'); {
	case ok && a.numeric:
		c.AddNumber(draft.Number, v)
	case value == "?":
		c.AddMissing(1)
	case a.date != nil:
		c.AddWord(a.date.normalize(value))
	default:
		c.AddWord(value)
	}
}

// next returns the value that s starts with, which is quoted or ends at one of the stops.
func next(s, stops string) (value, rest string) {
	if s = strings.TrimLeft(s, " \t"); s != "" && (s[0] == '\'' || s[0] == '"') {
		var unquoted []byte
		for i := 1; i < len(s); i++ {
			b := s[i]
			if b == s[0] {
				return string(unquoted), s[i+1:]
			}
			if b == '\\' && i+1 < len(s) {
				i++
				b = cmp.Or(map[byte]byte{'n': '\n', 't': '\t', 'r': '\r'}[s[i]], s[i])
			}
			unquoted = append(unquoted, b)
		}
	}
	end := strings.IndexAny(s, stops)
	if end < 0 {
		end = len(s)
	}
	// Weka starts a comment at any unquoted %, but people write 50%.
	if strings.HasPrefix(s[end:], "%") && end > 0 && s[end-1] > ' ' {
		more, rest := next(s[end+1:], ",")
		return s[:end+1] + more, rest
	}
	return strings.TrimSpace(s[:end]), s[end:]
}
