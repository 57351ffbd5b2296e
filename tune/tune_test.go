package tune

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// visits has ten rows for each patient. Their label is chance, but their height gives it away.
func visits() *data.Table {
	random := rand.New(rand.NewPCG(1, 2))
	var patient, label []string
	var height, weight, day, trend []float64
	for i := range 30 {
		h, w, l := random.NormFloat64(), random.NormFloat64(), fmt.Sprint(i%2 == 0)
		for range 10 {
			patient, label, height, weight = append(patient, fmt.Sprint("p", i)), append(label, l), append(height, h), append(weight, w)
			day = append(day, float64(300-len(day)))
			trend = append(trend, 2*h+random.NormFloat64()/10)
		}
	}
	return &data.Table{Columns: []*data.Column{
		data.Categories("patient", patient), data.Numbers("height", height), data.Numbers("weight", weight),
		data.Numbers("day", day), data.Categories("label", label), data.Numbers("trend", trend),
	}}
}

func TestGroupedFoldsDoNotRewardMemory(t *testing.T) {
	accuracy := func(f Folds) float64 {
		r, err := CrossValidate(t.Context(), visits(), "label", percept.Perceptron{Kernel: percept.RBF, Gamma: 20}, percept.Options{Ignore: []string{"day,trend"}}, f)
		if err != nil {
			t.Fatal(err)
		}
		return r.Mean["accuracy"]
	}
	if plain, grouped := accuracy(Folds{}), accuracy(Folds{Group: "patient"}); plain < 0.95 || grouped > 0.7 {
		t.Errorf("accuracy is %v, and %v in groups", plain, grouped)
	}
}

func TestAFoldThatLacksAClass(t *testing.T) {
	var x []float64
	var class []string
	for i := range 30 {
		x, class = append(x, float64(i)), append(class, fmt.Sprint("c", i%3))
	}
	table := &data.Table{Columns: []*data.Column{data.Numbers("x", x), data.Categories("y", class), data.Categories("site", class)}}
	var notes string
	o, folds := percept.Options{Epochs: 2, OnNote: func(note string) { notes += note }}, Folds{K: 3, Group: "site"}
	r, err := CrossValidate(t.Context(), table, "y", percept.Network{}, o, folds)
	if err != nil || r.Folds[0].Unseen != 10 || r.Mean["f1"] != 0 || !strings.Contains(notes, "30 of the 30 scored rows have a class that their fold never trained on") {
		t.Errorf("got %+v and %v, with the notes %q", r, err, notes)
	}
	_, err = Search{Candidates: []percept.Algorithm{percept.Network{}}, Folds: folds, Metric: "auc"}.Run(t.Context(), table, "y", o)
	if err == nil || !strings.Contains(err.Error(), "leave auc undefined") {
		t.Errorf("a search with nothing to go by gave %v", err)
	}
}

func TestTimeOrderedFoldsTrainOnThePast(t *testing.T) {
	s, err := newValidator(visits(), "trend", percept.LinearUnit{}, percept.Options{}, Folds{K: 2, Time: "day"})
	if err != nil {
		t.Fatal(err)
	}
	var spans []int32
	for _, f := range s.folds {
		spans = append(spans, f.Train[0], f.Train[len(f.Train)-1], f.Test[0], f.Test[len(f.Test)-1])
	}
	if got := fmt.Sprint(spans); got != "[200 299 100 199 100 299 0 99]" { // the table runs backwards in time
		t.Error(got)
	}
}

func TestImpossibleFoldsAreRefused(t *testing.T) {
	for want, f := range map[string]Folds{
		"at least 2": {K: 1}, "too few for 301": {K: 301}, "30 groups": {K: 31, Group: "patient"},
		"dates or numbers": {Time: "patient"}, "only one": {Time: "day", Group: "patient"}, "nurse": {Group: "nurse"},
	} {
		if _, err := CrossValidate(t.Context(), visits(), "label", percept.Perceptron{}, percept.Options{}, f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", f, err, want)
		}
	}
}

func TestSearchFindsLambdaAndDropsPoorCandidates(t *testing.T) {
	s := Search{Candidates: []percept.Algorithm{
		percept.Backprop{Lambda: 0.5}, percept.Backprop{Rate: 100}, percept.Backprop{Lambda: 0.9999}, percept.Backprop{Lambda: 0.99}, percept.Backprop{Lambda: 0.97},
	}}
	o, err := s.Run(t.Context(), visits(), "trend", percept.Options{Epochs: 10})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, trial := range o.Trials[:4] {
		got = append(got, fmt.Sprint(trial.Algorithm.(percept.Backprop).Lambda, "/", len(trial.Folds)))
	}
	if fmt.Sprint(got) != "[0.9999/5 0.99/5 0.97/3 0.5/2]" || o.Trials[4].Failure == nil || o.Metric != "rmse" || o.Model.Summary().Rows != 300 {
		t.Errorf("got %v by %s", got, o.Metric)
	}
	s.Time = time.Nanosecond
	if _, err := s.Run(t.Context(), visits(), "trend", percept.Options{}); err == nil || !strings.Contains(err.Error(), "more time") {
		t.Errorf("got %v", err)
	}
}

func TestAroundVariesOnlyWhatIsOpen(t *testing.T) {
	if all, fixed := Around(percept.Backprop{}), Around(percept.Backprop{Hidden: []int{3}}); len(all) != 20 || len(fixed) != 4 {
		t.Errorf("%d and %d candidates", len(all), len(fixed))
	}
}

func TestAnInterruptedSearchKeepsItsLeader(t *testing.T) {
	s := Search{Candidates: []percept.Algorithm{percept.LinearUnit{L2: 10}, percept.LinearUnit{}}}
	for _, stage := range []string{"cross-validating", "training"} {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		o, err := s.Run(ctx, visits(), "trend", percept.Options{Epochs: 10, OnProgress: func(p percept.Progress) {
			if p.Stage == stage && (p.Done > 0.4 || p.Number > 0) {
				stop()
			}
		}})
		if !errors.Is(err, context.Canceled) || o == nil || o.Model == nil {
			t.Fatalf("while %s: got %v and %v", stage, o, err)
		}
		if summary := o.Model.Summary(); o.Trials[0].Algorithm != s.Candidates[1] || summary.Rows != 240 || summary.Metrics["r2"] < 0.99 {
			t.Errorf("while %s: %v leads, with %+v", stage, o.Trials[0].Algorithm, summary.Metrics)
		}
	}
}

func TestTheWinnersDetailIsThatOfCrossValidation(t *testing.T) {
	o, err := Search{Candidates: Around(percept.LinearUnit{})}.Run(t.Context(), visits(), "trend", percept.Options{Epochs: 10})
	if err != nil {
		t.Fatal(err)
	}
	got, err := o.Detail(t.Context())
	want, wantErr := CrossValidate(t.Context(), visits(), "trend", o.Trials[0].Algorithm, percept.Options{Epochs: 10}, Folds{Detailed: true})
	if err != nil || wantErr != nil {
		t.Fatal(err, wantErr)
	}
	if got, want := fmt.Sprint(got.Mean, got.Baselines, got.Notes), fmt.Sprint(want.Mean, want.Baselines, want.Notes); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if last := len(got.Folds) - 1; got.Folds[last].Model != o.Trials[0].models[last].Model {
		t.Error("the winner was fitted again on a fold that it led")
	}
}
