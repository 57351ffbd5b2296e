package estimator

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/linear"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/internal/simd"
	"github.com/percept/percept/internal/train"
)

// A perceptronRun is one run of a Perceptron whose defaults are filled in.
type perceptronRun struct {
	settings Perceptron
	in       RunInput
	set      *TrainingSet
	learner  *linear.Learner
	// The model's weights are the learner's times gain, and the learner's rate is the perceptron's over gain.
	gain, rate float64
}

func newPerceptronRun(p Perceptron, in RunInput) (*perceptronRun, error) {
	set, err := in.buildTrainingSet(targetEncoding{singleBinaryUnit: true, offValue: -1, signsOnly: true})
	if err != nil {
		return nil, err
	}
	r := &perceptronRun{settings: p, in: in, set: set, gain: 1, rate: p.Rate}
	if p.Form == Dual {
		r.learner = linear.NewDual(&set.Dataset, linearRules[p.Rule], p.buildKernel())
	} else if r.learner, err = in.newPrimalLearner(&set.Dataset, linearRules[p.Rule], p.Initializer); err != nil {
		return nil, err
	}
	switch {
	case in.FineTuning != nil && p.Form == Dual:
		previous := &in.FineTuning.Model.Scorer
		r.learner.SetSupportWeights(numeric.Scale(previous.Machine.Weights(), previous.Rule.Head.Gain))
	case in.FineTuning != nil:
	case in.InitialWeights != nil:
		r.rescaleToIntegers()
	case p.Initializer == ZeroInit:
		// From zero, the rate only scales the weights. Outside the sums, its rounding cannot break a tie.
		r.gain, r.rate = p.Rate, 1
	}
	return r, nil
}

// rescaleToIntegers makes the weights and the rate integers if they have at most three
// decimal places, so that ties are those of a calculation by hand.
func (r *perceptronRun) rescaleToIntegers() {
	values := append(r.learner.AppendWeights(nil), float32(r.rate))
	for _, multiplier := range []float64{1, 10, 100, 1000} {
		integers, isExact := roundScaled(values, multiplier)
		if !isExact {
			continue
		}
		last := len(integers) - 1
		r.learner.SetWeights(integers[:last])
		if multiplier != 1 {
			r.gain, r.rate = 1/multiplier, float64(integers[last])
		}
		return
	}
}

// roundScaled returns values times multiplier, if each is an integer below 1e6 to the precision of float32.
func roundScaled(values []float32, multiplier float64) (integers []float32, isExact bool) {
	for _, value := range values {
		rounded := math.Round(float64(value) * multiplier)
		if float32(rounded/multiplier) != value || math.Abs(rounded) >= 1e6 {
			return nil, false
		}
		integers = append(integers, float32(rounded))
	}
	return integers, true
}

func (r *perceptronRun) train(ctx context.Context) (RunResult, error) {
	const maxGramRows = 100
	p, in := r.settings, r.in
	keepsOnlineState := r.enableVariant()
	if keepsOnlineState {
		in.restoreOnlineState(r.learner.SerializeState)
	}
	result, err := r.buildLoop().run(ctx, in)
	if errors.Is(err, train.ErrDiverged) {
		return result, diagnostic.AddRemedy(err, Diverged, "lower the rate or the degree, or let the data be scaled")
	} else if err != nil {
		return result, err
	}
	weights := r.selectWeights(ctx, result.Training.Stop)
	if numeric.FindNonFinite(numeric.Scale(weights, r.gain)) >= 0 {
		overflow := fmt.Errorf("%w: the weights overflowed", train.ErrDiverged)
		return result, diagnostic.AddRemedy(overflow, Diverged, "lower the rate, or let the data be scaled")
	}
	result.Settings = p
	result.Scorer = r.buildScorer(weights)
	if keepsOnlineState {
		result.Scorer.Members[0].OptimizerState = in.encodeOnlineState(r.learner.SerializeState)
	}
	if in.FineTuning != nil { // these refer to the rows of a single table
		result.Scorer.Alpha, result.Scorer.UpdateCounts = nil, nil
	} else if p.Form == Dual && r.set.Dataset.Rows <= maxGramRows {
		result.Gram = computeGramMatrix(&r.set.Dataset.Inputs, p.buildKernel())
	}
	return result, nil
}

// enableVariant makes the learner track the averaged or the pocket weights.
// It reports whether that state carries over from one online update to the next.
func (r *perceptronRun) enableVariant() (keepsOnlineState bool) {
	variant := r.settings.Variant
	switch {
	case r.in.IsOnline() && variant == Averaged && r.settings.Form == Primal:
		r.learner.EnableAveraging(r.in.FineTuning.Model.CountRowsSeen())
		return true
	case r.in.IsOnline(): // the dual form's average and the pocket depend on the rows of one table
	case variant == Averaged:
		r.learner.EnableAveraging(0)
	case variant == Pocket:
		r.learner.EnablePocket(r.in.listEpochRows())
	}
	return false
}

func (r *perceptronRun) buildLoop() loop {
	const operationBudget, rowOverhead = 2e9, 100
	p, set, options := r.settings, &r.set.Dataset, r.in.Options
	costPerRow := rowOverhead + set.TermsPerRow()*set.OutputCount
	if p.Form == Dual {
		costPerRow = rowOverhead + set.Rows*(set.TermsPerRow()+8)/16
	}
	return loop{
		learner:        r.learner,
		set:            r.set,
		batchSize:      1,
		defaultEpochs:  r.in.ComputeEpochCount(operationBudget, float64(costPerRow), 5, 1000),
		learningRate:   r.rate,
		schedule:       p.Schedule,
		isPerceptron:   true,
		stopOnCycle:    options.Epochs == 0 && options.Order == config.FileOrder && p.Schedule == Constant && p.Form == Primal,
		describeUpdate: r.describeUpdate,
	}
}

func (r *perceptronRun) describeUpdate(update *Update) bool {
	if update.Loss == 0 {
		return false
	}
	scorer := r.buildScorer(r.learner.AppendWeights(nil))
	update.setUnitValues(r.learner, r.gain)
	update.Rate *= r.gain
	update.Weights = scorer.ExportWeights(r.in.Data.Encoder)
	return true
}

// selectWeights returns the last weights if they separate the classes, and otherwise those of the variant.
func (r *perceptronRun) selectWeights(ctx context.Context, stop train.Stop) []float32 {
	in := r.in
	if stop == train.Converged && !in.IsOnline() && (in.Options.Tolerance == 0 || r.learner.ComputeLoss(in.TrainRows) == 0) {
		return r.learner.AppendWeights(nil)
	}
	if in.IsFinal && !in.IsOnline() && in.Options.Epochs != config.None && ctx.Err() == nil {
		in.Runtime.Reporter.Report(diagnostic.Infof(NotSeparable,
			"the perceptron found no weights that separate the classes, so it returns the %s weights", r.settings.Variant))
	}
	return r.learner.GetFinalWeights()
}

// buildScorer returns the scorer of weights, which are as the learner lists them.
func (r *perceptronRun) buildScorer(weights []float32) model.Scorer {
	head := modelfile.Head{Gain: r.gain, TiePositive: r.settings.Rule == MarginRule}
	if r.settings.Form == Primal {
		return r.set.buildLinearScorer(weights).WithHead(head)
	}
	set := &r.set.Dataset
	var scorer model.Scorer
	if kernel := r.settings.buildKernel(); kernel != (linear.Kernel{}) {
		machine := linear.NewCompactMachine(kernel, &set.Inputs, set.OutputCount, weights)
		scorer = model.NewKernelScorer(r.set.Target, machine, set.OutputCount)
	} else {
		scorer = r.set.buildLinearScorer(linear.ToPrimalWeights(&set.Inputs, set.OutputCount, weights))
	}
	scorer.UpdateCounts = slices.Clone(r.learner.GetUpdateCounts())
	scorer.Alpha = make([]float32, set.Rows)
	for i, weight := range weights[:set.Rows*set.OutputCount] {
		scorer.Alpha[i%set.Rows] += float32(math.Abs(float64(weight)) * r.gain)
	}
	return scorer.WithHead(head)
}

// computeGramMatrix returns the kernel between each pair of rows.
func computeGramMatrix(inputs *dataset.Inputs, kernel linear.Kernel) (matrix [][]float32) {
	gram := linear.NewGram(inputs, kernel)
	reader := dataset.NewRowReader(inputs.Cols)
	values := simd.Packed(1, inputs.Rows).New()
	for row := range int32(inputs.Rows) {
		x := reader.Next(inputs, []int32{row})
		gram.Row(&values, x)
		matrix = append(matrix, values.AppendRow(nil, 0))
	}
	return matrix
}
