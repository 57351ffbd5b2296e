package pipeline

import (
	"cmp"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/ensemble"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/split"
)

// planSplits returns the rule of every partition in the fit, and reports duplicate rows.
func (p pipeline) planSplits() (SplitPlan, error) {
	problem, options := p.problem, p.request.Options
	if options.Holdout == config.None && options.GroupColumn == "" && options.TimeColumn == "" { // no score can be inflated
		return SplitPlan{Splitter: split.Shuffled{Labels: problem.targets.Labels, Seed: options.Seed}}, nil
	}
	plan, err := PlanSplits(problem.table, problem.rows, problem.targets.Labels, options)
	switch report := p.runtime.Reporter.Report; {
	case plan.DuplicateCount == 0:
	case problem.disk != nil:
		report(diagnostic.Warningf(DuplicateRows,
			"%d of the %d rows in memory are duplicates; copies on disk can inflate the scores",
			plan.DuplicateCount, len(problem.rows)))
	case problem.validationRows != nil:
		report(diagnostic.Warningf(DuplicateRows,
			"%d rows are duplicates, which inflate the scores if they both train and validate", plan.DuplicateCount))
	default:
		report(plan.DescribeDuplicates())
	}
	return plan, err
}

// countValidationRows returns the maximum number of rows that are held out by default.
func (p pipeline) countValidationRows() float64 {
	const rowCount, rareRowCount = 20_000, 500
	if p.request.Options.Format1Rules {
		return rowCount
	}
	return max(rowCount, rareRowCount/split.ComputeClassRatio(p.problem.targets.Labels, p.problem.rows))
}

// A partition is the training rows and the validation rows of a fit's first run.
type partition struct {
	split.Fold
	isFinal bool    // no refit follows
	holdout float64 // Options.Holdout, or config.None if the rows are too few for the default
}

// partitionRows holds out the validation rows.
func (p pipeline) partitionRows() (partition, error) {
	const defaultFraction = 0.2
	rows, options := p.problem.rows, p.request.Options
	capabilities := p.request.Estimator.Capabilities()
	result := partition{Fold: split.Fold{Train: rows}, isFinal: true, holdout: options.Holdout}
	switch {
	case options.Holdout == config.None:
		return result, nil
	case p.problem.disk != nil: // too few rows are held out to be worth a refit
		result.Fold = p.holdOutFromSample()
		return result, nil
	case p.problem.validationRows != nil:
		validationRows, err := model.SelectRows(p.problem.table, p.problem.validationRows)
		if err != nil {
			return result, err
		}
		result.Fold = split.Predefined(rows, validationRows)
	case p.plan.Kind != "" && p.plan.KeyCount < 2 && p.request.Rows != nil: // as in the first fold of a short series
		result.holdout = config.None
		return result, nil
	case p.plan.Kind != "" && p.plan.KeyCount < 2:
		return result, diagnostic.Errorf(TooFewRows, "column %q has a single value, and a %s split needs at least 2",
			p.plan.Column, p.plan.Kind)
	case options.Holdout > 0:
		result.Fold = p.plan.Splitter.Holdout(rows, options.Holdout)
	case len(rows) < ensemble.MinValidatedRows:
		result.holdout = config.None
		return result, p.reportTooFewRows()
	case capabilities.IsEnsemble && p.problem.fineTuning == nil && p.plan.Kind != model.TimeOrdered:
		return result, nil
	default:
		result.Fold = p.plan.Splitter.Holdout(rows, min(defaultFraction, p.countValidationRows()/float64(len(rows))))
		// A refit would not repeat the best trial, but it is worth more than that to learn from every group and the latest rows.
		result.isFinal = (options.Restarts > 1 || capabilities.UsesRandomSearch) && p.plan.Kind == ""
	}
	if len(result.Train) == 0 || len(result.Test) == 0 {
		return result, diagnostic.Errorf(TooFewRows,
			"the split leaves %d rows to train on and %d to validate on; each needs some",
			len(result.Train), len(result.Test))
	}
	return result, nil
}

// reportTooFewRows reports that no rows are held out. That is an error if early stopping was requested.
func (p pipeline) reportTooFewRows() error {
	rowCount := len(p.problem.rows)
	if p.request.Options.RequestsEarlyStopping() {
		return diagnostic.Errorf(TooFewRows, "early stopping needs validation rows, and %d rows are too few to hold any out",
			rowCount).
			WithRemedy("set %s", config.HoldoutOption)
	}
	p.runtime.Reporter.Report(diagnostic.Infof(TooFewRows,
		"%d rows are too few to hold any out, so the scores are training scores", rowCount))
	return nil
}

// holdOutFromSample takes the validation rows of a table on disk from its sample, of which they are at most half.
func (p pipeline) holdOutFromSample() split.Fold {
	const defaultFraction, maxSampleFraction = 0.05, 0.5
	holdout, rowCount := p.request.Options.Holdout, float64(p.problem.countAllRows())
	fraction := cmp.Or(holdout, min(defaultFraction, p.countValidationRows()/rowCount))
	sampleFraction := fraction * rowCount / float64(len(p.problem.rows))
	fold := p.plan.Splitter.Holdout(p.problem.rows, min(sampleFraction, maxSampleFraction))
	if holdout > 0 && sampleFraction > maxSampleFraction {
		p.runtime.Reporter.Report(diagnostic.Infof(HoldoutLimited,
			"only %d rows are held out, since they must stay in memory", len(fold.Test)))
	}
	return fold
}
