package pipeline

import (
	"cmp"
	"context"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/replay"
	"github.com/percept/percept/internal/split"
)

// An encoding is a problem's encoded data, with what its model stores about the inputs.
type encoding struct {
	data            *estimator.Data
	fields          []data.Field
	featureMeans    []float32
	droppedRowCount int
	fineTuning      *estimator.FineTuning // that of the problem, with a model that has the new levels
}

// encodeTable learns an encoder from fold.Train, or extends that of the fine-tuned model, and encodes every row.
// report receives the encoder's diagnostics.
func (p pipeline) encodeTable(ctx context.Context, fold split.Fold, report func(diagnostic.Diagnostic)) (e encoding, err error) {
	problem := p.problem
	var targets *preprocess.Targets
	if p.learnsStatistics() {
		targets = p.newEncoderTargets(fold.Train)
	}
	var encoder *preprocess.Encoder
	if problem.fineTuning == nil {
		encoder, err = p.learnEncoder(ctx, fold, targets, report)
	} else if e.fineTuning, err = p.learnNewLevels(fold.Train, targets, report); err == nil {
		encoder = e.fineTuning.Model.Encoder
	}
	if err != nil {
		return e, err
	}
	bound, err := encoder.Bind(problem.table)
	if err != nil {
		return e, err
	}
	encodeFold := func(ctx context.Context, trainRows []int32, seed uint64) (data.Matrix, error) {
		trainingFold := preprocess.TrainingFold{Rows: trainRows, Targets: targets, Splitter: p.plan.Splitter, Seed: seed}
		return bound.ForTraining(trainingFold).Encode(ctx, p.getThreadCount())
	}
	matrix, err := encodeFold(ctx, fold.Train, p.request.Options.Seed)
	if err != nil {
		return e, err
	}
	e.droppedRowCount = problem.droppedRowCount
	e.data = &estimator.Data{
		Table: problem.table, Encoder: encoder, Inputs: encoder.Inputs(matrix),
		Target: problem.target, Targets: problem.targets, Weights: problem.weights,
		LabelledRowCount: len(problem.rows), ExplicitValidation: problem.validationRows != nil,
	}
	if problem.fineTuning == nil {
		if encoder.HasStatistics() {
			e.data.EncodeFold = func(ctx context.Context, trainRows []int32, seed uint64) (dataset.Inputs, error) {
				foldMatrix, err := encodeFold(ctx, trainRows, seed)
				if err != nil {
					return dataset.Inputs{}, err
				}
				return encoder.Inputs(foldMatrix), nil
			}
		}
		e.fields = encoder.MarkUnusedFields(problem.fields)
		e.featureMeans = preprocess.ComputeFeatureMeans(matrix, fold.Train)
	} else {
		e.fields = e.fineTuning.Model.Fields
		e.featureMeans = e.fineTuning.Model.FeatureMeans
		bound.ReportWarnings(problem.rows, func(w preprocess.InputWarning) {
			report(diagnostic.Warningf(UnfamiliarInput, "%s", model.FormatWarning(w)))
		})
		e.data.Inputs, e.data.ReplayRows = p.appendReplayRows(e, matrix, fold.Train)
	}
	if problem.disk != nil {
		e.data.Disk, e.droppedRowCount, err = p.encodeDiskRows(ctx, encoder, fold.Test)
	}
	return e, err
}

// learnsStatistics reports whether the encoder may learn from the targets.
// Rows on disk could not be kept from their own statistics.
func (p pipeline) learnsStatistics() bool {
	problem := p.problem
	isFrozen := problem.fineTuning != nil && (problem.fineTuning.Online || problem.fineTuning.NewClasses != nil)
	return p.request.Options.AdaptsToData() && problem.disk == nil && !isFrozen
}

func (p pipeline) newEncoderTargets(rows []int32) *preprocess.Targets {
	targets := p.problem.targets
	return preprocess.NewTargets(targets.Labels, targets.Values, estimator.CountOutputUnits(&p.problem.target), rows)
}

func (p pipeline) learnEncoder(
	ctx context.Context, fold split.Fold, targets *preprocess.Targets, report func(diagnostic.Diagnostic),
) (*preprocess.Encoder, error) {
	learnConfig := preprocess.LearnConfig{
		Unscaled:       p.request.Options.Scale == config.ScaleNone,
		KeepAllColumns: p.request.Options.Textbook,
		Sampled:        p.problem.disk != nil,
		HeldOutRows:    p.listHeldOutRows(fold),
		Targets:        targets,
		UsesBins:       p.request.Estimator.Capabilities().UsesBins,
		Format1Rules:   p.request.Options.Format1Rules,
		AreGenuine:     p.problem.hasExtremeTargets,
		Threads:        p.getThreadCount(),
		Report:         report,
	}
	if learnConfig.UsesBins {
		learnConfig.DenseMemoryLimit = min(cmp.Or(p.request.MemoryLimit, defaultMemoryLimit), defaultMemoryLimit) / 4
	}
	return preprocess.LearnEncoder(ctx, p.problem.table, p.problem.features, fold.Train, learnConfig)
}

// listHeldOutRows returns the rows that a model of fold may be scored on: its test
// rows, and those outside Request.Rows, which cross-validation scores.
func (p pipeline) listHeldOutRows(fold split.Fold) []int32 {
	if p.request.Rows == nil || p.problem.isSample {
		return fold.Test
	}
	selected, _ := model.SelectRows(p.problem.table, p.request.Rows) // they were validated
	return append(split.Predefined(dataset.MakeIndices(p.problem.table.Rows()), selected).Train, fold.Test...)
}

// appendReplayRows returns the inputs of e, whose matrix is given, followed by the replay rows of the fine-tuned model.
func (p pipeline) appendReplayRows(e encoding, matrix data.Matrix, trainRows []int32) (dataset.Inputs, []int32) {
	previous, options := e.fineTuning.Model, p.request.Options
	rowCount := 0
	if p.problem.disk == nil {
		rowCount = replay.ChooseRowCount(options, previous, len(trainRows), e.data.Inputs.TermsPerRow(), p.request.MemoryLimit)
	}
	return replay.AppendRows(previous, matrix, e.listReplayExamples(trainRows), rowCount, options.Seed)
}

func (e encoding) listReplayExamples(rows []int32) preprocess.ReplayExamples {
	return preprocess.ReplayExamples{
		Inputs: &e.data.Inputs, Rows: rows, Labels: e.data.Targets.Labels,
		ClassCount: max(len(e.data.Target.Classes), 1), FeatureMeans: e.featureMeans,
	}
}

func (p pipeline) getThreadCount() int { return parallel.ResolveThreadCount(p.request.ThreadLimit) }
