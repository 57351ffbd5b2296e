package ensemble

import (
	"context"
	"math"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/evaluation"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/nn"
	"github.com/percept/percept/internal/split"
	"github.com/percept/percept/internal/target"
)

// LogLinkChosen is the code of the notice that the members have exp outputs.
const LogLinkChosen diagnostic.Code = "log-link"

// logLink has exp outputs. The Poisson loss is minimal at the mean, whatever the distribution of the target.
var logLink = Auto{Loss: estimator.Poisson}

// trainSkewedRegression is trainMembers for targets that are never negative and have a long upper tail.
// The members get a log link if validation prefers it, and the predictions get the mean of the targets.
func (a Auto) trainSkewedRegression(ctx context.Context, in estimator.RunInput) (estimator.RunResult, error) {
	usesLogLink, err := choosesLogLink(ctx, in)
	if err != nil {
		return estimator.RunResult{}, err
	}
	if usesLogLink {
		a = logLink
		in.Data = new(*in.Data)
		in.Data.Target.RaiseCeilings(in.Data.Targets.Values, in.TrainRows)
	}
	result, err := a.trainMembers(ctx, in)
	if err == nil && ctx.Err() == nil && in.Data.Disk == nil { // the mean of a sample is less exact than the members'
		calibrateMeans(ctx, in, &result)
	}
	return result, err
}

// isSkewedRegression reports whether the run estimates the means of targets that are non-negative and have a long upper tail.
func (a Auto) isSkewedRegression(in estimator.RunInput) bool {
	const minRowCount, minSkewness = 100, 0.75
	spec := &in.Data.Target
	if in.Refit != nil && in.Refit.Scorer.Rule.Target.Ceilings != nil { // its members have a log link
		return true
	}
	if a.Loss != "" || len(in.TrainRows) < minRowCount {
		return false
	}
	for index := range spec.Columns {
		if !spec.IsNonNegative(index) {
			return false
		}
		values := target.ListValues(in.Data.Targets.Values, len(spec.Columns), in.TrainRows, index)
		if !(computeSkewness(values) > minSkewness) {
			return false
		}
	}
	return true
}

// calibrateMeans adjusts the predictions of result, so that their weighted mean on the training rows is that of the targets.
// In a heavy tail, early stopping on a few large values can leave it off by a tenth.
func calibrateMeans(ctx context.Context, in estimator.RunInput, result *estimator.RunResult) {
	predictions, err := result.Scorer.PredictEncoded(ctx, in.Data.Table, &in.Data.Inputs, in.TrainRows, in.ThreadCount)
	spec := &result.Scorer.Rule.Target
	spec.Shift = slices.Clone(spec.Shift)
	spec.Spread = slices.Clone(spec.Spread)
	width := len(spec.Columns)
	for index := range width {
		factor, offset := 1.0, 0.0
		if err == nil {
			factor, offset = fitIntercept(in.Data, predictions, index)
		}
		factor = in.Runtime.Scheduler.AgreeOn(factor)
		offset = in.Runtime.Scheduler.AgreeOn(offset)
		spec.Spread[index] *= factor
		spec.Shift[index] += offset
		for i := index; result.OutOfFold != nil && i < len(result.OutOfFold.Outputs); i += width {
			if output := &result.OutOfFold.Outputs[i]; *output > 0 {
				*output = max(factor**output+offset, 0)
			}
		}
	}
}

// fitIntercept returns the correction of one target's predictions that equates their weighted sum with the actual one:
// a factor under a log link, and otherwise an offset to those that are not clipped at 0.
func fitIntercept(d *estimator.Data, predictions *model.Predictions, targetIndex int) (factor, offset float64) {
	width := len(d.Target.Columns)
	var actualSum, predictedSum, unclippedWeight float64
	for i, row := range predictions.Rows {
		actual := d.Targets.Values[int(row)*width+targetIndex]
		predicted := predictions.Outputs[i*width+targetIndex]
		if math.IsNaN(actual) {
			continue
		}
		weight := 1.0
		if d.Weights != nil {
			weight = float64(d.Weights[row])
		}
		actualSum += weight * actual
		predictedSum += weight * predicted
		if predicted > 0 {
			unclippedWeight += weight
		}
	}
	switch ratio := actualSum / predictedSum; {
	case !(ratio > 0.5 && ratio < 2): // the members were hardly trained
		return 1, 0
	case predictions.Rule.Activation == nn.Exp:
		return ratio, 0
	}
	return 1, (actualSum - predictedSum) / unclippedWeight
}

func choosesLogLink(ctx context.Context, in estimator.RunInput) (bool, error) {
	if in.Refit != nil {
		return in.Refit.Scorer.Rule.Activation == nn.Exp, nil
	}
	if in.IsProbe { // the comparison would cost as much as the probe
		return false, nil
	}
	identityR2, logR2, err := compareLinks(ctx, in)
	if err != nil || !in.Runtime.Scheduler.Group.AllTrue(logR2 > identityR2) {
		return false, err
	}
	in.Runtime.Reporter.Report(diagnostic.Infof(LogLinkChosen,
		"the target is skewed and never negative, and a log link validates better, so the model uses one"))
	return true, nil
}

// computeSkewness returns the third standardized moment of values.
func computeSkewness(values []float64) float64 {
	count := float64(len(values))
	var mean, variance, thirdMoment float64
	for _, value := range values {
		mean += value / count
	}
	for _, value := range values {
		deviation := value/mean - 1 // relative, so that its powers do not overflow
		variance += deviation * deviation / count
		thirdMoment += deviation * deviation * deviation / count
	}
	return thirdMoment / math.Pow(variance, 1.5)
}

// compareLinks trains a small network and a linear model with each link on a sample,
// and returns each link's better R² on other rows.
func compareLinks(ctx context.Context, in estimator.RunInput) (identityR2, logR2 float64, err error) {
	const testFraction, maxTrainRows, maxTestRows, timeDivisor = 0.3, 12_000, 20_000, 10
	fold := in.Splitter.Holdout(in.TrainRows, testFraction)
	if len(fold.Train) == 0 || len(fold.Test) == 0 {
		return 0, 0, nil
	}
	in.TrainRows = split.Sample(fold.Train, maxTrainRows)
	testRows := split.Sample(fold.Test, maxTestRows)
	in.ValidationRows = split.Sample(testRows, len(in.TrainRows)/4)
	in.Data = new(*in.Data)
	in.Data.Disk = nil
	in.Data.Target.RaiseCeilings(in.Data.Targets.Values, in.TrainRows)
	in.Options.Epochs = 0 // a checkpoint may be resumed with another count, and must keep its link
	in.Options.StopMetric = ""
	in.Runtime.Stage = in.Runtime.Reporter.NewStage("choosing the link", 1)

	configs := slices.Concat(Auto{}.chooseLinkConfigs(in), logLink.chooseLinkConfigs(in))
	results, err := runMembers(ctx, in, len(configs), 0,
		func(ctx context.Context, in estimator.RunInput, index int) (estimator.RunResult, error) {
			in.TimeLimit -= in.TimeLimit * (timeDivisor - 1) / timeDivisor
			run := configs[index].newRun()
			run.EarlyStopping.DefaultPatience = config.None
			return trainMember(ctx, run, in)
		})
	if err != nil || ctx.Err() != nil {
		return 0, 0, err
	}
	scores := make([]float64, len(results))
	for i, result := range results {
		predictions, err := result.Scorer.PredictEncoded(ctx, in.Data.Table, &in.Data.Inputs, testRows, in.ThreadCount)
		scores[i] = math.Inf(-1)
		if err == nil {
			scores[i] = evaluation.Comparison{Predictions: predictions, Targets: in.Data.Targets}.ComputeMetrics()["r2"]
		}
	}
	return slices.Max(scores[:len(scores)/2]), slices.Max(scores[len(scores)/2:]), nil
}

// chooseLinkConfigs returns the linear member configuration, and a short and narrow version of the first one.
// Sparse inputs get only the former, since a network over them costs as much as a member.
func (a Auto) chooseLinkConfigs(in estimator.RunInput) []memberConfig {
	const maxWidth = 48
	configs := a.chooseMemberConfigs(in)
	linear := configs[len(configs)-1]
	if in.Data.Encoder.Sparse {
		linear.epochCount = max(linear.epochCount/2, 3)
		return []memberConfig{linear}
	}
	small := configs[0]
	small.network.Hidden = slices.Clone(small.network.Hidden)
	for i, width := range small.network.Hidden {
		small.network.Hidden[i] = min(width, maxWidth)
	}
	small.epochCount = max(small.epochCount/2, 3)
	return []memberConfig{small, linear}
}

// inheritLink returns the estimator and the input that fine-tune an ensemble, which may have a log link.
// Its exp outputs cannot reach a target under Shift, so that moves down if the new rows have one.
func (a Auto) inheritLink(in estimator.RunInput) (Auto, estimator.RunInput) {
	const shiftMargin = 1.25
	if in.Data.Target.Ceilings == nil {
		return a, in
	}
	in.Data = new(*in.Data)
	spec := &in.Data.Target
	spec.RaiseCeilings(in.Data.Targets.Values, in.TrainRows)
	spec.Shift = slices.Clone(spec.Shift)
	isInRange := true // of the Poisson loss
	for index := range spec.Columns {
		for _, value := range target.ListValues(in.Data.Targets.Values, len(spec.Columns), in.TrainRows, index) {
			switch {
			case value >= spec.Shift[index]:
			case in.IsOnline(): // a single pass could not make up for a new Shift
				isInRange = false
			default:
				spec.Shift[index] = shiftMargin * value
			}
		}
	}
	if a.Loss == "" && isInRange {
		return logLink, in
	}
	return a, in
}
