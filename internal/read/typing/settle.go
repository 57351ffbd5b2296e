package typing

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// Options are the parts of data.Options that bear on types.
type Options struct {
	Decimal             cell.Convention
	DateOrder           string
	Missing, NotMissing []string
	Types               map[string]Type
	Targets             []string
	KeepIDs             bool
	Expect              []Field
	Threads             int
	Zone                *cell.Zone // for the date columns that have none in Expect

	settledRowCount int // in the batches of a stream so far
}

// Settle converts every column of a sheet to its type, notes what was decided, and
// returns the fields.
func Settle(sheet *draft.Sheet, o *Options) ([]Field, error) {
	if o.Expect == nil {
		sheet.DropUnused()
	}
	rules, err := decide(sheet, o, true)
	if err != nil {
		return nil, err
	}
	fields := make([]Field, len(rules))
	var first *CellError
	for i, c := range sheet.Columns {
		r := &rules[i]
		r.earlierRowCount = o.settledRowCount
		var err *CellError
		if o.Expect == nil {
			err = r.learn(c, sheet, o)
		} else {
			err = r.apply(c, sheet)
			r.countIgnoredOffsets(c, sheet)
		}
		if err != nil && (first == nil || err.Row < first.Row) {
			first = err
		}
		fields[i] = r.Field
	}
	if first != nil {
		return nil, first.At(sheet.Origins)
	}
	o.settledRowCount += sheet.Rows
	return fields, nil
}

// learn converts a training column, and completes its field with what later data needs.
func (r *Rule) learn(c *draft.Column, sheet *draft.Sheet, o *Options) *CellError {
	if r.Type == Date {
		r.settleLastYear(c)
	} else {
		r.DateOrder, r.LastYear, r.Zone = "", 0, nil
	}
	// A format that declares strings has its own missing value.
	if c.IsString && r.Type == Category && r.True == "" && slices.Contains(c.Words, ambiguousClass) {
		r.NotMissing = appendNew(r.NotMissing, []string{ambiguousClass})
	}
	if r.isTarget {
		if err := r.checkClasses(c, o); err != nil {
			return err
		}
	}
	r.explain(c, sheet)
	if err := r.apply(c, sheet); err != nil {
		return err
	}
	switch r.Type {
	case Number:
		RecordScale(&r.Spelling, &c.Values)
	case Category:
		r.Digits = r.codeWidth(c.Words)
	case Date:
		r.learnZone(c, sheet)
	}
	return nil
}

// decide returns a rule for each column of a sheet that holds a whole table, or its start.
func decide(sheet *draft.Sheet, o *Options, whole bool) ([]Rule, error) {
	rules := make([]Rule, len(sheet.Columns))
	for i, c := range sheet.Columns {
		rules[i] = Rule{Field: Field{Name: c.Name, Type: Category, Spelling: c.Spelling}, points: sheet.Points}
		if c.Mixed {
			rules[i].points = draft.PointsMixed
		}
	}
	var targets map[int]bool
	var err error
	if o.Expect != nil {
		expect(rules, sheet, o)
	} else if targets, err = applyOptions(rules, sheet, o); err != nil {
		return nil, err
	}
	if o.Expect == nil {
		provisionalLastYear := time.Now().Year() + maxYearsAhead
		isWorkbook := sheet.Points == draft.PointsMixed
		choose := func(c *draft.Column, words []parsedWord) cell.Spelling { return chooseUnit(c, words, isWorkbook) }
		for i := range rules {
			rules[i].chooseUnit = choose
			rules[i].LastYear = provisionalLastYear
			rules[i].isTarget = targets[i]
		}
	}
	const worthThreads = 100_000 // cells
	parallel.ForEach(len(rules), min(o.Threads, 1+sheet.Rows*len(rules)/worthThreads), func(i int) {
		rules[i].study(sheet.Columns[i], o)
	})
	settleConventions(rules, sheet, o)
	for i, c := range sheet.Columns {
		if whole && !o.KeepIDs && !rules[i].firm && !targets[i] {
			rules[i].guessID(c, i == 0, len(rules)-1)
		}
	}
	return rules, nil
}

// study guesses a column's type or, if that is given, looks for its conventions.
func (r *Rule) study(c *draft.Column, o *Options) {
	r.addOptions(o)
	if !r.firm {
		r.guessValues(c, r.isTarget)
	} else if r.surveyWords(c) && o.Expect == nil {
		r.setUnit(&r.survey.unit)
	}
}

// surveyWords reports whether a column of numbers or dates is still words, and surveys it if so.
func (r *Rule) surveyWords(c *draft.Column) bool {
	spelled := c.Kind == draft.Word && (r.Type == Number || r.Type == Date)
	if spelled {
		r.survey = r.look(r.Type, c, r.countsOf(c))
	}
	return spelled
}

// appendNew returns words with the trimmed additions that it lacks. It does not modify words.
func appendNew(words, additions []string) []string {
	for _, word := range additions {
		if word = cell.Trim(word); !slices.Contains(words, word) {
			words = append(slices.Clip(words), word)
		}
	}
	return words
}

func (r *Rule) addOptions(o *Options) {
	r.Missing = appendNew(r.Missing, o.Missing)
	r.NotMissing = appendNew(r.NotMissing, o.NotMissing)
	if r.Zone == nil {
		r.Zone = o.Zone
	}
	if o.DateOrder == "ymd" {
		r.DateOrder = o.DateOrder
	}
}

// expect gives columns the fields that match them by name. The rest stay categories,
// which any cell can be.
func expect(rules []Rule, sheet *draft.Sheet, o *Options) {
	fields := o.Expect
	requested := cell.NewNames(slices.Collect(maps.Keys(o.Types)))
	columns, known := cell.NewNames(sheet.Names()), cell.NewNames(Names(fields))
	for i := range rules {
		rules[i].firm = true
		if f := known.Find(rules[i].Name); f >= 0 && columns.Find(fields[f].Name) == i {
			rules[i].Field = fields[f]
			rules[i].isExpected = true
			rules[i].isRequested = requested.Find(fields[f].Name) >= 0 || requested.Has(strconv.Itoa(f+1))
		} else if sheet.Columns[i].Kind == draft.Vector {
			rules[i].Type = Vector
		}
	}
}

// Names returns the names of the fields.
func Names(fields []Field) []string {
	names := make([]string, len(fields))
	for i := range fields {
		names[i] = fields[i].Name
	}
	return names
}

// applyOptions sets the types that were asked for, and returns the places of the targets.
func applyOptions(rules []Rule, sheet *draft.Sheet, o *Options) (targets map[int]bool, err error) {
	var used []int
	var list []string
	for i, c := range sheet.Columns {
		if !c.Unused() {
			used, list = append(used, i), append(list, c.Name)
		}
	}
	names := cell.NewNames(list)
	find := func(nameOrPosition string) int {
		if i := names.Find(nameOrPosition); i >= 0 {
			return used[i]
		}
		if n, err := strconv.Atoi(nameOrPosition); err == nil && 1 <= n && n <= len(used) {
			return used[n-1]
		}
		return -1
	}
	for _, name := range slices.Sorted(maps.Keys(o.Types)) {
		i := find(name)
		if i < 0 {
			return nil, diagnostic.Errorf(readcode.UnknownColumn,
				"%v names the column %s, but the columns are %s", typesOption, cell.Quote(name), cell.List(list))
		}
		rules[i].Type, rules[i].firm = o.Types[name], true
	}
	targets = map[int]bool{}
	for _, name := range slices.Concat(o.Targets, sheet.Targets) {
		targets[find(name)] = true
	}
	return targets, nil
}

// explain notes what a reader could not be expected to assume about a column of words.
func (r *Rule) explain(c *draft.Column, sheet *draft.Sheet) {
	name := cell.Quote(r.Name)
	switch {
	case r.Type == ID && !r.firm:
		note := diagnostic.Infof(readcode.InferredType, "column %s is an id, as %s", name, r.reason)
		sheet.AddNote(note.WithOverride(typesOption))
		return
	case r.reason != "":
		note := diagnostic.Infof(readcode.InferredType, "column %s is not read as numbers, as %s", name, r.reason)
		sheet.AddNote(note.WithOverride(typesOption))
	case r.Type == Date && (r.DateOrder == "dmy" || r.DateOrder == "mdy"):
		sheet.AddNote(diagnostic.Infof(readcode.InferredFormat, "column %s has dates in the order %s", name, r.DateOrder))
	}
	if r.DecimalComma {
		sheet.Count("columns read with a decimal comma", 1, draft.Origin{})
	} else if r.Thousands != "" {
		sheet.Count("columns read with commas between thousands", 1, draft.Origin{})
	}
	if meaning := r.describeUnit(); meaning != "" {
		sheet.AddNote(diagnostic.Infof(readcode.InferredFormat, "column %s %s", name, meaning))
	}
	if unread := slices.Concat(r.survey.blanks, r.survey.strays); len(unread) > 0 {
		counts, total, first := r.countsOf(c), 0, slices.Min(unread)
		for _, code := range unread {
			total += counts[code]
		}
		r.countUnparsed(sheet, total, c.FirstRow(first), c.Words[first])
	}
	if r.True != "" {
		others := slices.DeleteFunc(slices.Clone(c.Words), func(word string) bool { return r.level(word) == word || r.IsMissing(word) })
		if len(others) > 0 {
			sheet.AddNote(diagnostic.Infof(readcode.InferredFormat,
				"column %s also spells %s and %s as %s", name, r.True, r.False, strings.Join(others, ", ")))
		}
	}
}

// describeUnit returns the predicate of a note on the unit of the column's values, or "".
func (r *Rule) describeUnit() string {
	switch {
	case r.Percent:
		return "has percentages, read as fractions"
	case r.Multipliers:
		return "has suffixes such as K and M, read as multipliers"
	case r.MinutesFirst:
		return "is in seconds, with 4:13 read as 4 minutes and 13 seconds"
	case r.Unit == cell.SecondUnit:
		return "is in seconds"
	case r.Unit != "":
		return "is in " + r.Unit
	case r.Type == Date && r.survey.hasShortYear:
		return "has two-digit years, read as no later than " + strconv.Itoa(r.LastYear)
	}
	return ""
}
