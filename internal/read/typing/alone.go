package typing

import "github.com/percept/percept/internal/read/draft"

// A Settler is Settle for one sheet after another, whose columns are always the expected
// fields, in their order. It is not safe for concurrent use.
type Settler struct {
	rules, studied []Rule
}

// NewSettler returns a settler for sheets of those fields.
func NewSettler(fields []Field) *Settler {
	s := new(Settler)
	for _, f := range fields {
		s.rules = append(s.rules, Rule{Field: f, firm: true, isExpected: true})
	}
	return s
}

// Settle converts every column of a sheet to its type, or returns the first cell that does not fit.
func (s *Settler) Settle(sheet *draft.Sheet) *CellError {
	rules := s.rules
	if s.needsStudy(sheet) {
		s.studied = append(s.studied[:0], s.rules...)
		rules = s.studied
		for i, c := range sheet.Columns {
			rules[i].surveyWords(c)
		}
		settleConventions(rules, sheet, &Options{})
	}
	for i, c := range sheet.Columns {
		if err := rules[i].apply(c, sheet); err != nil {
			return err
		}
	}
	return nil
}

// needsStudy reports whether a rule has something to learn from the cells, such as a decimal mark.
func (s *Settler) needsStudy(sheet *draft.Sheet) bool {
	for i, c := range sheet.Columns {
		switch r := &s.rules[i]; {
		case r.Type == Vector && r.Width == 0:
			return true
		case c.Kind == draft.Empty:
		case r.Type == Number && c.Kind != draft.Number, r.Type == Date && c.Kind != draft.Date:
			return true
		}
	}
	return false
}
