package typing

import (
	"math"
	"slices"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
)

const (
	maxStrays = 100 // distinct words that a number column may hold
	fewValues = 12  // so few distinct numbers may well be codes
)

// A survey is how far the words of a column read as numbers, or as dates.
type survey struct {
	cells, distinct int // that can be read
	fractional      bool
	votes           votes
	unit            cell.Spelling // that the cells are converted to
	minValue        float64
	hasShortYear    bool
	fractionCount   int     // of the percentages that the column's spelling divides by 100
	pointCount      int     // of the other percentages but zero
	hasClock        bool    // some cell is like 10:30 or 3h 22m
	ambiguous       bool    // some cell is like 1.234 or 01/02/2024
	typed           bool    // some cell has a point where no number that we spell has one: 1.200, 1.234,5
	grouped         [3]bool // by convention: some cell would have its digits grouped

	blanks     []int // codes of placeholders and infinities, which never count against a type
	strays     []int // codes of the other words
	strayCells int
}

// votes counts, by convention, the cells that only it can read.
type votes [3]int

// leaning returns the convention that nearly all the votes are for.
func (v votes) leaning() cell.Convention {
	switch {
	case v[cell.Point] > 9*v[cell.Comma]:
		return cell.Point
	case v[cell.Comma] > 9*v[cell.Point]:
		return cell.Comma
	}
	return cell.Undecided
}

func (v votes) cast() bool { return v[cell.Point]+v[cell.Comma] > 0 }

// look surveys a column of words as numbers or dates.
func (r *Rule) look(as Type, c *draft.Column, counts []int) survey {
	var s survey
	parsed := make([]parsedWord, 0, min(len(c.Words), 1024))
	for code, word := range c.Words {
		if r.IsMissing(word) {
			continue
		}
		var reading cell.Reading
		var ok bool
		if as == Date {
			reading, ok = r.ParseDate(word)
		} else {
			reading, ok = r.parseQuantity(word)
		}
		switch {
		case ok:
			if len(parsed) == cap(parsed) { // so many that the rest will be too
				parsed = slices.Grow(parsed, len(c.Words)-code)
			}
			parsed = append(parsed, parsedWord{reading, int32(code), int32(counts[code])})
		case cell.Placeholder(word) || cell.Infinite(word):
			s.blanks = append(s.blanks, code)
		case len(s.strays) == maxStrays:
			return survey{}
		default:
			s.addStray(code, counts[code])
		}
	}
	s.unit = r.Spelling
	if r.chooseUnit != nil {
		s.unit = r.chooseUnit(c, parsed)
	}
	for i := range parsed {
		s.add(&parsed[i], c.Words[parsed[i].code])
	}
	return s
}

func (s *survey) addStray(code, count int) {
	s.strays, s.strayCells = append(s.strays, code), s.strayCells+count
}

func (s *survey) add(reading *parsedWord, word string) {
	v, count := reading.getValue(), int(reading.count)
	converted, ok := s.unit.Convert(v, reading.Unit)
	if !ok {
		s.addStray(int(reading.code), count)
		return
	}
	if reading.Unit == "%" && converted != v {
		s.fractionCount += count
	} else if reading.Unit == "%" && v != 0 {
		s.pointCount += count
	}
	if s.cells == 0 || v < s.minValue {
		s.minValue = v
	}
	s.hasShortYear = s.hasShortYear || reading.HasShortYear
	if !s.hasClock && strings.Contains(reading.Unit, ":") {
		isHourLabel := len(word) <= len("10 AM") && !strings.Contains(word, ":") // a few of these are levels
		s.hasClock = !isHourLabel
	}
	s.cells, s.distinct = s.cells+count, s.distinct+1
	s.votes[reading.Only()] += count
	s.fractional = s.fractional || v != math.Floor(v)
	comma, point := hasComma(word), strings.Contains(word, ".")
	s.ambiguous = s.ambiguous || reading.Ambiguous() && !comma
	s.typed = s.typed || point && (reading.Only() == cell.Comma || reading.Ambiguous() && strings.HasSuffix(word, "0"))
	s.grouped[cell.Point] = s.grouped[cell.Point] || comma && reading.Only() != cell.Comma
	s.grouped[cell.Comma] = s.grouped[cell.Comma] || point && reading.Only() != cell.Point
}

// convincing reports whether the column is what it was surveyed as. A few words among
// measurements are slips, but among a few whole numbers they are levels, as in 0, 1, 2, 3+.
func (s *survey) convincing(target bool) bool {
	measured := s.fractional || s.distinct > fewValues || 2*s.distinct > s.cells
	if target && !s.hasClock {
		measured = s.fractional || s.distinct > maxStrays
	}
	unit := s.unit.Unit
	hasSuffix := s.unit.Multipliers || unit != "" && unit != "%" && !cell.Currency(unit) && (target || !s.hasClock)
	switch {
	case s.cells == 0 || len(s.strays) > maxStrays:
		return false
	case hasSuffix && !measured: // 2WD, 4WD
		return false
	case s.strayCells == 0:
		return true
	}
	stock := len(s.strays) <= 3 && s.distinct > fewValues && s.strayCells <= s.cells // "not measured"
	return measured && (s.rareStrays() || stock)
}

func (s *survey) rareStrays() bool {
	return isRare(s.strayCells, s.cells) || s.strayCells == 1 && s.cells >= 3
}

// isRare reports whether at most a tenth of a column's cells are unparsed.
func isRare(unparsedCount, parsedCount int) bool { return 9*unparsedCount <= parsedCount }

// settleConventions chooses the decimal mark and the date order of each column: by the
// options, its own cells, the way it was read before, or the rest of the table.
func settleConventions(rules []Rule, sheet *draft.Sheet, o *Options) {
	var numbers, dates votes
	for i := range rules {
		switch r, c := &rules[i], sheet.Columns[i]; {
		case r.Type == Date && c.Parsed:
			dates[dateConvention(r.DateOrder)]++
		case r.Type == Date:
			dates[r.survey.votes.leaning()]++
		case r.Type != Number:
		case c.Parsed && r.DecimalComma:
			numbers[cell.Comma]++
		case c.Parsed && !c.Values.Whole():
			numbers[cell.Point]++
		default:
			numbers[r.survey.votes.leaning()]++
		}
	}
	for i := range rules {
		switch r := &rules[i]; {
		case sheet.Columns[i].Parsed: // settled before it was parsed
		case r.Type == Number:
			r.settleDecimal(o.Decimal, numbers.leaning())
			r.settlePercentScale()
		case r.Type == Date:
			r.settleDateOrder(o.DateOrder, dates.leaning())
		}
	}
}

func (r *Rule) settleDecimal(given, table cell.Convention) {
	switch own := r.survey.votes; {
	case given != cell.Undecided:
		r.convention = given
	case own.cast():
		if r.convention = own.leaning(); r.convention == cell.Undecided && r.points == draft.PointsLikely {
			r.points = draft.PointsDoubtful
		}
	case r.Thousands == ",":
		r.convention = cell.Point
	case r.Thousands == "." || r.DecimalComma && (!r.survey.ambiguous || r.points == draft.PointsDoubtful):
		r.convention = cell.Comma
	default:
		r.convention = table
	}
	// Where text has decimal commas, 1.234 is either a number that we spelled or such text.
	if own := r.survey.votes; r.points == draft.PointsMixed && r.convention == cell.Comma && r.survey.ambiguous && own.leaning() != cell.Point {
		if r.survey.typed || given == cell.Comma {
			r.points = draft.PointsLikely
		} else if own.cast() || table == cell.Comma {
			r.points, r.convention = draft.PointsDoubtful, cell.Undecided
		}
	}
	r.DecimalComma, r.Thousands = r.convention == cell.Comma, ""
	if r.survey.grouped[r.convention] {
		r.Thousands = [...]string{cell.Point: ",", cell.Comma: "."}[r.convention]
	}
}

func (r *Rule) settleDateOrder(given string, table cell.Convention) {
	orders := [...]string{cell.MonthFirst: "mdy", cell.DayFirst: "dmy"}
	switch own := r.survey.votes; {
	case given != "":
		r.DateOrder = given
	case own.leaning() != cell.Undecided:
		r.DateOrder = orders[own.leaning()]
	case r.DateOrder != "":
	case own.cast() && own[cell.DayFirst] > own[cell.MonthFirst]: // the others will be errors
		r.DateOrder = "dmy"
	case own.cast():
		r.DateOrder = "mdy"
	case r.survey.ambiguous:
		r.DateOrder = orders[table]
	}
	r.convention = dateConvention(r.DateOrder)
}

func dateConvention(order string) cell.Convention {
	switch order {
	case "mdy":
		return cell.MonthFirst
	case "dmy":
		return cell.DayFirst
	}
	return cell.Undecided
}
