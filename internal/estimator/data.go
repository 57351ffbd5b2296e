package estimator

import (
	"context"
	"iter"
	"math"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/replay"
	"github.com/percept/percept/internal/spill"
	"github.com/percept/percept/internal/target"
)

// Data is an encoded table with its targets. It is read-only.
type Data struct {
	Table   *data.Table
	Encoder *preprocess.Encoder
	Inputs  dataset.Inputs // a row for each of Table's, and then any that fine-tuning adds

	Target  target.Spec
	Targets evaluation.Targets
	Weights []float32 // for each row of Table; nil if all are equal

	LabelledRowCount   int     // of the whole fit, before any split
	ReplayRows         []int32 // indices in Inputs
	ExplicitValidation bool    // the user chose the validation rows
	Disk               *Disk   // nil unless Table is only a sample

	// EncodeFold is nil unless Encoder has target statistics. It returns Inputs with those of a subset of the training rows.
	EncodeFold func(ctx context.Context, trainRows []int32, seed uint64) (dataset.Inputs, error)
}

// Disk holds the encoded training rows of a table that exceeds memory or is divided among ranks.
type Disk struct {
	Pages         *spill.Pages // this rank's rows
	TrainRowCount int          // of all ranks
	OutlierCount  int          // the target values of all ranks that are left out
}

// A TrainingSet is inputs with the values that the output units should have for them.
type TrainingSet struct {
	Dataset dataset.Dataset
	Target  target.Spec // with the scaling of a regression's targets
}

// A targetEncoding is how output units represent targets.
type targetEncoding struct {
	singleBinaryUnit bool               // one unit represents two classes
	offValue         float32            // the target of a unit whose class or label a row lacks
	outputRange      target.OutputRange // of a regression's scaled targets
	signsOnly        bool               // replay targets are ±1
}

// buildTrainingSet encodes the run's targets.
func (in RunInput) buildTrainingSet(encoding targetEncoding) (*TrainingSet, error) {
	d := in.Data
	set := &TrainingSet{Target: d.Target}
	if in.Options.Scale == config.ScaleNone {
		encoding.outputRange = target.Unscaled
	}
	if d.Target.Task == target.Regress && in.FineTuning == nil {
		if err := set.Target.LearnScale(d.Table, in.TrainRows, encoding.outputRange); err != nil {
			return nil, err
		}
	}
	unitCount := CountOutputUnits(&d.Target)
	if len(d.Target.Classes) == 2 && encoding.singleBinaryUnit {
		unitCount = 1
	}
	set.Dataset = dataset.Dataset{Inputs: d.Inputs, OutputCount: unitCount, OffValue: encoding.offValue, Weights: d.Weights}
	set.setTargets(d.Targets)
	if d.ReplayRows != nil {
		in.FineTuning.newTeacher(encoding.signsOnly).SetTargets(&set.Dataset, d.ReplayRows)
		set.convertReplayTargets(&in.FineTuning.Model.Scorer.Rule.Target, d.ReplayRows)
	}
	return set, nil
}

// convertReplayTargets converts the targets of replayRows from the shifts of the teacher's spec to those of s.
func (s *TrainingSet) convertReplayTargets(teacher *target.Spec, replayRows []int32) {
	for index, shift := range s.Target.Shift {
		if shift == teacher.Shift[index] {
			continue
		}
		offset := float32((teacher.Shift[index] - shift) / s.Target.Spread[index])
		for _, row := range replayRows {
			s.Dataset.Values[int(row)*s.Dataset.OutputCount+index] += offset
		}
	}
}

// CountOutputUnits returns the number of classes of a classification, and else of target columns.
func CountOutputUnits(spec *target.Spec) int {
	if spec.Task == target.Classify {
		return len(spec.Classes)
	}
	return len(spec.Columns)
}

func (f *FineTuning) newTeacher(signsOnly bool) replay.Teacher {
	scorer := f.Model.Scorer
	scorer.Trend = nil // the networks learn the targets less the trend
	if f.Member != nil {
		scorer.Members = []nn.Member{*f.Member}
	}
	return replay.Teacher{
		Engine: scorer.NewEngine(), Activation: scorer.Rule.Activation,
		RowsSeen: f.Model.CountRowsSeen(), NewClasses: f.NewClasses, SignsOnly: signsOnly,
	}
}

// setTargets replaces the dataset's targets.
func (s *TrainingSet) setTargets(targets evaluation.Targets) {
	d := &s.Dataset
	switch {
	case s.Target.Task == target.Regress:
		d.Values = s.Target.Scale(targets.Values)
	case s.Target.Task == target.Multilabel:
		d.Values = s.Target.Scale(targets.Values)
		for i, label := range d.Values {
			d.Values[i] = d.OffValue + label*(1-d.OffValue)
		}
	case d.OutputCount == 1:
		d.Values = make([]float32, len(targets.Labels))
		for row, label := range targets.Labels {
			d.Values[row] = d.OffValue
			if int(label) == s.Target.Positive {
				d.Values[row] = 1
			}
		}
	default:
		d.Labels = targets.Labels
	}
}

// estimateBaselineLoss returns an approximate upper bound on the mean loss of all-zero outputs on rows.
func (s *TrainingSet) estimateBaselineLoss(rows []int32) float64 {
	d := &s.Dataset
	loss := float64(d.OutputCount)
	if d.Values == nil {
		return loss
	}
	for _, row := range rows {
		for _, value := range d.Values[int(row)*d.OutputCount:][:d.OutputCount] {
			if square := float64(value) * float64(value); !math.IsNaN(square) {
				loss += square / float64(2*len(rows))
			}
		}
	}
	return loss
}

// A diskBlockSource loads each block of rows on disk into a training set, in place of the sample.
type diskBlockSource struct {
	set    *TrainingSet
	reader spill.Reader
}

func (s *diskBlockSource) RowCount() int { return s.reader.Rows }

func (s *diskBlockSource) Blocks(inOrder bool, seed uint64) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		current := &s.set.Dataset
		sample := *current
		defer func() { *current = sample }()
		for block, err := range s.reader.Blocks(inOrder, seed) {
			if err == nil {
				current.Inputs = block.Inputs(&sample.Inputs)
				current.Weights = block.Weights
				s.set.setTargets(evaluation.Targets{Labels: block.Labels, Values: block.Values})
			}
			if !yield(current.Rows, err) {
				return
			}
		}
	}
}
