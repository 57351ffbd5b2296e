package report

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/metric"
	"github.com/percept/percept/tune"
)

func TestEachKindHasWhatApplies(t *testing.T) {
	for name, k := range kinds(t) {
		page := render(t, k.Report)
		_, body, _ := strings.Cut(page, "<body>")
		for want := range strings.SplitSeq(k.has, ",") {
			if !strings.Contains(body, want) {
				t.Errorf("%s lacks %q", name, want)
			}
		}
		for unwanted := range strings.SplitSeq(k.lacks+",NaN,Inf,ZgotmplZ,%!", ",") {
			if unwanted != "" && strings.Contains(body, unwanted) {
				t.Errorf("%s has %q", name, unwanted)
			}
		}
		if name == "folds" && render(t, k.Report) != page {
			t.Error("the same report came out differently")
		}
	}
}

func TestNamesAreEscaped(t *testing.T) {
	for i, r := range hostile(t) {
		if page := render(t, r); strings.Contains(page, "<img") || strings.Contains(page, "<script") || !strings.Contains(page, "&lt;img") {
			t.Errorf("report %d has markup from its data", i)
		}
	}
}

// A kernel perceptron memorises labels that its inputs cannot explain, and is then refitted on all rows.
func TestMemoryIsNotShownAsSkill(t *testing.T) {
	labels := cellsOf(points(400, "").Columns[6])
	slices.Reverse(labels)
	table := pick(points(400, ""), 0, 1)
	table.Columns = append(table.Columns, data.Categories("y", labels))
	r := trained(t, table, "y", percept.Perceptron{Kernel: percept.RBF, Gamma: 300}, percept.Options{Epochs: 20})
	flattered := must(r.Model.Evaluate(t.Context(), table)).Metrics["accuracy"]
	s := must(newSubject(r))
	_, confusion := s.scored.confusion(s.classes)
	importance := must(s.scored.importance(t.Context(), table, 1000))
	if flattered < 0.85 || confusion.Counts().Accuracy() != s.metrics["accuracy"] || confusion.Counts().Accuracy() > 0.65 || importance.Columns[0].Effect > 0.15 {
		t.Errorf("accuracy %v on all rows, but %v in the report, with %+v", flattered, confusion.Counts().Accuracy(), importance)
	}
}

func TestANumberedTargetIsCalledAColumn(t *testing.T) {
	if title := (&subject{info: percept.Info{Targets: []string{"24"}}}).title(); title != "Predicting column 24" {
		t.Error(title)
	}
}

func TestASampleIsCalledOne(t *testing.T) {
	batches := func(yield func(*data.Table, error) bool) {
		for i := 0; i < 40 && yield(pick(points(1000, ""), 0, 1, 2), nil); i++ {
		}
	}
	m := must(percept.FitBatches(t.Context(), batches, "sum", small, percept.Options{Epochs: 1, Memory: 1 << 19}))
	sample := m.Summary().Sample
	if page := render(t, Report{Table: sample, Model: m}); strings.Count(page, fmt.Sprintf("a sample of %d rows", sample.Rows())) != 2 {
		t.Error("the heading or the data section takes the sample for all the rows")
	}
}

func TestAModelThatWentOnIsNotBlamedForAbsentClasses(t *testing.T) {
	old := trained(t, pick(points(300, ""), 0, 1, 7), "third", small, quick).Model
	table := pick(points(100, ""), 0, 1, 6) // two of the three sectors
	table.Columns[2].Name = "third"
	r := trained(t, table, "", nil, percept.Options{Epochs: 2, From: old})
	s := must(newSubject(r))
	_, confusion := s.scored.confusion(s.classes)
	if absent := confusion.Counts()[2].Scores(); !math.IsNaN(absent["recall"]) || !strings.Contains(render(t, r), "a model of 300 rows") {
		t.Errorf("the absent class has %v, or the earlier rows are not shown", absent)
	}
}

func TestFoldsArePooledByName(t *testing.T) {
	evaluation := func(confusion [][]int, classes ...string) *percept.Evaluation {
		e := &percept.Evaluation{Confusion: confusion}
		for _, name := range classes {
			e.Parts = append(e.Parts, percept.Part{Name: name})
		}
		return e
	}
	p := pool{evaluation([][]int{{1, 2}, {3, 4}}, "a", "c"), evaluation([][]int{{10, 20}, {30, 40}}, "b", "c")}
	p[0].Calibration = append(p[0].Calibration, metric.Bin{Rows: 1, Predicted: 0.52, Observed: 1})
	p[1].Calibration = append(p[1].Calibration, metric.Bin{Rows: 3, Predicted: 0.56})
	classes, confusion := p.confusion([]string{"a", "c"})
	if got := fmt.Sprintf("%v %v %.2v", classes, confusion, p.calibration()); got != "[a c b] [[1 2 0] [3 44 30] [0 20 10]] [{04 0.55 0.25}]" {
		t.Error(got)
	}
}

func TestALongLineKeepsItsSpikeInLittleRoom(t *testing.T) {
	xs, ys := make([]float64, 100_000), make([]float64, 100_000)
	for i := range xs {
		xs[i], ys[i] = float64(i)/float64(len(xs)), 0.5+0.1*math.Sin(float64(i))
	}
	ys[54_321] = 1
	c := newUnitChart("", "")
	c.line("", xs, ys)
	if path := c.Marks[0].Path; len(path) > 20_000 || !strings.Contains(path, fmt.Sprintf(" %gL", c.Y.To)) {
		t.Errorf("the path has %d bytes: %.100s", len(path), path)
	}
}

func TestAxesHaveDistinctTicksForAnyValues(t *testing.T) {
	for _, values := range [][]float64{
		nil, {0}, {math.NaN(), 7}, {-0.3, 0.7}, {1.7e9, 1.7e9 + 1}, {1.7e9, 1.7e9 + 30}, {1e-320, 2e-320}, {1e-12, 3e-12},
		{-math.MaxFloat64, math.MaxFloat64}, {math.MaxFloat64}, {-5e5, 2e6},
	} {
		a := axis{span: spanOf(values).padded(0.04)}
		a.place(0, 100)
		labels := map[string]bool{}
		for _, tick := range a.Ticks {
			if !(tick.At >= 0 && tick.At <= 100) || tick.Label != "" && labels[tick.Label] {
				t.Errorf("%v: %v", values, a.Ticks)
			}
			labels[tick.Label] = true
		}
		if len(a.Ticks) < 2 || len(a.Ticks) > 9 {
			t.Errorf("%v: %v", values, a.Ticks)
		}
	}
}

func TestAWideTableMakesASmallReport(t *testing.T) {
	all, table := points(60, ""), &data.Table{}
	for i := range 3000 {
		c := *all.Columns[i%2]
		c.Name = fmt.Sprint("x", i, strings.Repeat("-", 500))
		table.Columns = append(table.Columns, &c)
	}
	table.Columns = append(table.Columns, all.Columns[6])
	page := render(t, trained(t, table, "half", percept.Network{Hidden: []int{700}}, percept.Options{Epochs: 1, Holdout: percept.None}))
	if len(page) > 100_000 || !strings.Contains(page, "101 of 3001 columns") || !strings.Contains(page, "would take too long") {
		t.Errorf("the report has %d bytes", len(page))
	}
}

func TestAnIncompleteReportIsRefused(t *testing.T) {
	table := pick(points(60, ""), 0, 1, 6)
	whole := trained(t, table, "half", small, quick)
	for _, c := range []struct {
		report   Report
		expected error // nil for any error
	}{
		{report: Report{Model: whole.Model}, expected: errIncomplete},
		{report: Report{Table: table}, expected: errIncomplete},
		{report: Report{Table: table, Folds: &tune.Result{Folds: make([]tune.Fold, 2)}}, expected: errNoFoldModels},
		{report: Report{Table: table, Model: reloaded(whole.Model)}, expected: errNoPredictions},
		{report: Report{Table: pick(points(61, ""), 0, 1, 6), Model: whole.Model}}, // not the evaluated table
	} {
		var page strings.Builder
		err := c.report.Write(t.Context(), &page)
		if err == nil || c.expected != nil && !errors.Is(err, c.expected) || page.Len() > 0 {
			t.Errorf("got %v and %d bytes, expected %v and none", err, page.Len(), c.expected)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := whole.Write(ctx, &strings.Builder{}); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled: %v", err)
	}
}

func TestTableNotesUseOptionNames(t *testing.T) {
	table, err := data.Read(strings.NewReader("1,2\n3,5\n"), "t.csv")
	if err != nil {
		t.Fatal(err)
	}
	for suffix, names := range map[string]map[string]string{
		"by position (data.Options.Header overrides this)": nil,
		"by position (--header overrides this)":            {"data.Options.Header": "--header"},
		"by position":                                      {},
	} {
		s := subject{Report: Report{Table: table, OptionNames: names}}
		if _, notes := s.renderDiagnostics(); len(notes) != 1 || !strings.HasSuffix(notes[0], suffix) {
			t.Errorf("OptionNames %v: got %q, expected one note that ends with %q", names, notes, suffix)
		}
	}
}
