package target

import (
	"math"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
)

func newClassificationSpec(classes ...string) *Spec {
	spec := &Spec{Task: Classify, Columns: []string{"y"}}
	spec.AddClasses(classes)
	return spec
}

func TestFindClassesMergesCaseVariantsOfWords(t *testing.T) {
	findClasses := func(counts map[string]int) []string {
		column := data.Categories("y", repeatCells(counts))
		return FindClasses(column, dataset.MakeIndices(column.Len()), func(diagnostic.Diagnostic) {})
	}
	wordsAndCodes := map[string]int{"Stayed": 30, "STAYED": 20, "stayed": 20, "AABBCC": 20, "aabbcc": 20, "AaBbCc": 10}
	assertEqual(t, findClasses(wordsAndCodes), []string{"AABBCC", "AaBbCc", "Stayed", "aabbcc"})
	// Merging would leave a single class.
	assertEqual(t, findClasses(map[string]int{"Brca": 20, "BRCA": 20}), []string{"BRCA", "Brca"})
}

func TestInferClassesReadsOnlyTheGivenRows(t *testing.T) {
	spec := InferClasses(data.Numbers("y", []float64{10, 9, 7, math.NaN()}), []int32{0, 1, 3})
	assertEqual(t, spec.Classes, []string{"9", "10"})
}

func TestAddClassesSortsAndSkipsKnownSpellings(t *testing.T) {
	assertEqual(t, newClassificationSpec("10", "9", "-1").Classes, []string{"-1", "9", "10"})
	assertEqual(t, newClassificationSpec("10", "9", "x").Classes, []string{"10", "9", "x"})
	spec := newClassificationSpec("dog", "cat")
	spec.Positive = 0
	spec.AddClasses([]string{"CAT"})
	if spec.Positive != 0 {
		t.Error("a known class reset Positive")
	}
	spec.AddClasses([]string{"Dog", "bird"})
	assertEqual(t, spec.Classes, []string{"bird", "cat", "dog"})
}

func TestDefaultPositiveClassIsTrueOrElseLast(t *testing.T) {
	for _, pair := range [][]string{{"no", "Yes"}, {"false", "TRUE"}, {"no", "1"}, {"Apple", "no"}, {"Yes", "maybe"}} {
		spec := newClassificationSpec(pair...)
		if positive := spec.Classes[spec.Positive]; positive != pair[1] {
			t.Errorf("%q: the positive class is %q, expected %q", pair, positive, pair[1])
		}
	}
}

func TestValidateClassesSetsThePositiveClass(t *testing.T) {
	spec := newClassificationSpec("fraud", "normal")
	requireNoError(t, spec.ValidateClasses(10, "FRAUD", false))
	if spec.Positive != 0 {
		t.Errorf("Positive = %d, expected 0", spec.Positive)
	}
}

func TestValidateClassesCompletesABinaryPair(t *testing.T) {
	for class, expected := range map[string][]string{"1": {"-1", "1"}, "-1": {"-1", "1"}, "0": {"0", "1"}} {
		spec := newClassificationSpec(class)
		requireNoError(t, spec.ValidateClasses(1, "", true))
		assertEqual(t, spec.Classes, expected)
	}
}

func TestValidateClassesErrors(t *testing.T) {
	assertErrorCode(t, newClassificationSpec("1").ValidateClasses(10, "", false), SingleClass, "")
	assertErrorCode(t, newClassificationSpec("a").ValidateClasses(10, "", true), SingleClass, "")
	threeClasses := newClassificationSpec("a", "b", "c")
	assertErrorCode(t, threeClasses.ValidateClasses(10, "a", false), PositiveNeedsTwoClasses, "Options.Positive")
	twoClasses := newClassificationSpec("a", "b")
	assertErrorCode(t, twoClasses.ValidateClasses(10, "c", false), UnknownPositiveClass, "Options.Positive")
	assertErrorCode(t, twoClasses.ValidateClasses(10, " ", false), UnknownPositiveClass, "Options.Positive")
	manyClasses := newClassificationSpec(MakeDefaultNames(101)...)
	assertErrorCode(t, manyClasses.ValidateClasses(201, "", false), TooManyClasses, "Options.Task")
	requireNoError(t, manyClasses.ValidateClasses(202, "", false))
}
