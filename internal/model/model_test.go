package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

var (
	binaryTarget     = target.Spec{Task: target.Classify, Columns: []string{"y"}, Classes: []string{"no", "yes"}, Positive: 1}
	multilabelTarget = target.Spec{Task: target.Multilabel, Columns: []string{"a", "b"}}
	regressionTarget = target.Spec{Task: target.Regress, Columns: []string{"y"}, Shift: []float64{10}, Spread: []float64{2}}
)

// listElements formats every element of every output for one row of last-layer values.
func listElements(rule DecisionRule, values ...float32) (elements []string) {
	outputs := rule.AppendOutputs([]float64(nil), values)
	for _, output := range rule.DescribeOutputs() {
		for i := range max(len(output.Labels), 1) {
			elements = append(elements, fmt.Sprint(output.Name, "=", rule.ComputeElement(outputs, output.Kind, i)))
		}
	}
	return elements
}

func TestOutputSchemaAndDecisionRule(t *testing.T) {
	assertElements := func(expected string, rule DecisionRule, values ...float32) {
		t.Helper()
		if text := strings.Join(listElements(rule, values...), " "); text != expected {
			t.Errorf("got %s, expected %s", text, expected)
		}
	}
	assertElements("prediction=1 probabilities=0.25 probabilities=0.75", NewDecisionRule(binaryTarget, nn.Sigmoid, 1), 0.75)
	assertElements("prediction=0 probabilities=0.5 probabilities=0.5", NewDecisionRule(binaryTarget, nn.Softmax, 2), 0.5, 0.5)
	assertElements("prediction=1 score=0", NewDecisionRule(binaryTarget, nn.Identity, 1), 0)
	assertElements("prediction=0 score=-3", NewDecisionRule(binaryTarget, nn.Identity, 2), 4, 1)
	assertElements("prediction=0 prediction=1 score=-1 score=2", NewDecisionRule(multilabelTarget, nn.Identity, 2), -1, 2)
	assertElements("prediction=13", NewDecisionRule(regressionTarget, nn.Identity, 1), 1.5)
}

// newTestModel returns a linear classifier with the score 3·x1 + 4·x2 - 5.
func newTestModel(t *testing.T) *Model {
	t.Helper()
	layer := LayerWeights{Activation: "identity", Weights: [][]float32{{3, 4}}, Biases: []float32{-5}}
	m, err := FromWeights(&Weights{Inputs: []string{"x1", "x2"}, Classes: []string{"no", "yes"}, Layers: []LayerWeights{layer}})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func saveModel(t *testing.T, m *Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Save(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestLoadRestoresEveryStoredField(t *testing.T) {
	spec := newTestModel(t).Spec
	spec.Settings = json.RawMessage(`{"hidden":[]}`)
	spec.Options = config.Options{Epochs: 3, ClassWeights: map[string]float64{"yes": 2}}
	spec.Training = Summary{RowCount: 9, StopReason: "converged", Scores: Scores{Basis: HeldOutRows, Threshold: new(0.25)}}
	spec.FeatureMeans = []float32{1, 2}
	spec.ReplayStatistics = []preprocess.ReplayStatistics{{Rows: 2}, {Rows: 7, Vectors: []float32{3, 4}}}
	spec.Weighting = &target.Weighting{Factors: []float64{1, 2}, Mean: 1.5}
	spec.Scorer = spec.Scorer.WithHead(modelfile.Head{Gain: 2, Threshold: 0.25})
	file := saveModel(t, New(spec))

	loaded, err := Load(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(saveModel(t, loaded), file) || !reflect.DeepEqual(loaded.Training, spec.Training) {
		t.Errorf("got %+v, expected %+v", loaded.Spec, spec)
	}
	predictions, err := loaded.PredictRecords(t.Context(), map[string]any{"x1": 1, "x2": 2})
	norms := loaded.Scorer.Rule.ComputeWeightNorms()
	if err != nil || !slices.Equal(predictions.Outputs, []float64{12}) || !slices.Equal(norms, []float64{10}) {
		t.Errorf("got the outputs %v and the norms %v, with the error %v", predictions.Outputs, norms, err)
	}
}

func TestLoadRejectsAnInconsistentDescription(t *testing.T) {
	for name, corrupt := range map[string]func(*Spec){
		"feature means":     func(s *Spec) { s.FeatureMeans = []float32{1} },
		"replay statistics": func(s *Spec) { s.ReplayStatistics = []preprocess.ReplayStatistics{{Rows: 1}} },
		"class weights":     func(s *Spec) { s.Weighting = &target.Weighting{Factors: []float64{1}, Mean: 1} },
		"classes":           func(s *Spec) { s.Scorer.Rule.Target.Classes = []string{"a", "b", "c"} },
		"inputs":            func(s *Spec) { s.Encoder = &preprocess.Encoder{Features: s.Encoder.Features[:1]} },
	} {
		spec := newTestModel(t).Spec
		corrupt(&spec)
		if _, err := Load(bytes.NewReader(saveModel(t, New(spec)))); !errors.Is(err, modelfile.ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestWithClassesGivesANewClassTheMeanUnit(t *testing.T) {
	spec := target.Spec{Task: target.Classify, Columns: []string{"y"}, Classes: []string{"maybe", "no", "yes"}}
	weights := newTestModel(t).WithClasses(spec).Scorer.Members[0].AppendWeights(nil)
	if expected := []float32{0, 0, -3, -4, 3, 4, 0, 5, -5}; !slices.Equal(weights, expected) {
		t.Errorf("got %v, expected %v", weights, expected)
	}
}

func TestNonFiniteOutputIsAnError(t *testing.T) {
	_, err := newTestModel(t).NewPredictor().AppendOutputs(nil, []float32{0, 0, math.MaxFloat32, 0})
	if !errors.Is(err, ErrNotFinite) {
		t.Errorf("got %v", err)
	}
}
