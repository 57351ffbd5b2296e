package target

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/read/cell"
)

const (
	maxClasses = 10_000
	// maxClassesWithFewRows is the number of classes above which they must have two rows each on average.
	maxClassesWithFewRows = 100
)

// FindClasses returns the classes of column that occur in rows, in lexical order.
func FindClasses(column *data.Column, rows []int32, report func(diagnostic.Diagnostic)) []string {
	// A model can learn what each spelling of an input means, but the spellings of a class would split its probability.
	// They are merged unless that would leave a single class, in which case the letter case must be significant.
	categories := preprocess.AsLevels(column)
	levels := categories.Levels()
	mergeWords := slices.ContainsFunc(levels, func(level string) bool { return data.Fold(level) != data.Fold(levels[0]) })
	counts, _ := preprocess.CountLevels(categories, rows, mergeWords, report)
	return slices.Sorted(maps.Keys(counts))
}

// InferClasses returns a Spec with only Classes and Positive, from the given rows of column. It reports no diagnostics.
func InferClasses(column *data.Column, rows []int32) *Spec {
	spec := new(Spec)
	spec.AddClasses(FindClasses(column, rows, func(diagnostic.Diagnostic) {}))
	return spec
}

// AddClasses adds the names that are no spelling of an existing class.
// If there are any, it sorts Classes and resets Positive to its default: the second of two classes.
func (s *Spec) AddClasses(names []string) {
	candidates := data.Categories("", names)
	classes := slices.Clone(s.Classes)
	for code, classIndex := range preprocess.NewLevelIndex(s.Classes).MapLevels(candidates) {
		if classIndex == preprocess.UnknownLevel {
			classes = append(classes, candidates.Levels()[code])
		}
	}
	if len(classes) == len(s.Classes) {
		return
	}
	sortClasses(classes)
	s.Classes = classes
	s.Positive = 0
	if len(classes) == 2 {
		s.Positive = 1
	}
}

// sortClasses sorts numerically if all classes are numbers, and otherwise lexically.
// Of two booleans, false comes first, so that "Yes" follows "no".
func sortClasses(classes []string) {
	slices.Sort(classes)
	if _, err := preprocess.AsNumbers(&data.Table{}, data.Categories("", classes)); err == nil {
		slices.SortStableFunc(classes, compareNumerically)
	}
	if len(classes) == 2 {
		firstIsTrue, _ := cell.Truth(classes[0])
		secondIsTrue, secondIsBoolean := cell.Truth(classes[1])
		if firstIsTrue && secondIsBoolean && !secondIsTrue {
			slices.Reverse(classes)
		}
	}
}

// compareNumerically compares two strings that are valid numbers.
func compareNumerically(a, b string) int {
	valueA, _ := strconv.ParseFloat(a, 64)
	valueB, _ := strconv.ParseFloat(b, 64)
	return cmp.Compare(valueA, valueB)
}

// ValidateClasses checks that the classes can be learned from rowCount rows, and sets Positive if positiveClass is not "".
// With completeBinaryPair, a single class of 1, 0 or -1 first gets its conventional opposite.
func (s *Spec) ValidateClasses(rowCount int, positiveClass string, completeBinaryPair bool) error {
	if completeBinaryPair && len(s.Classes) == 1 {
		switch s.Classes[0] {
		case "1":
			s.AddClasses([]string{"-1"})
		case "-1", "0":
			s.AddClasses([]string{"1"})
		}
	}
	name := s.Columns[0]
	classCount := len(s.Classes)
	switch {
	case classCount == 1:
		return diagnostic.Errorf(SingleClass, "target %q has a single class, %q: classification needs at least 2",
			name, s.Classes[0])
	case classCount > maxClasses || classCount > maxClassesWithFewRows && 2*classCount > rowCount:
		err := diagnostic.Errorf(TooManyClasses, "target %q has %d classes in %d rows, too many to learn",
			name, classCount, rowCount)
		return err.WithRemedy("if it is a quantity, set %s to regress", taskOption)
	case positiveClass != "":
		return s.setPositiveClass(positiveClass)
	}
	return nil
}

func (s *Spec) setPositiveClass(positiveClass string) error {
	if len(s.Classes) > 2 {
		err := diagnostic.Errorf(PositiveNeedsTwoClasses, "a positive class needs two classes, and target %q has %d",
			s.Columns[0], len(s.Classes))
		return err.WithRemedy("omit %s", positiveOption)
	}
	classIndex := s.ReadLabels(data.Categories("", []string{positiveClass}))[0]
	if classIndex == preprocess.UnknownLevel {
		err := diagnostic.Errorf(UnknownPositiveClass, "the positive class %q is not one of %s",
			positiveClass, diagnostic.QuoteList(s.Classes))
		return err.WithRemedy("set %s to one of them", positiveOption)
	}
	s.Positive = int(classIndex)
	return nil
}
