package pipeline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/ensemble"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/target"
)

// RestoreEstimator returns the estimator that continues training m.
func RestoreEstimator(m *model.Model, online bool) estimator.Estimator {
	return decodeEstimator(m).ForFineTuning(online)
}

// decodeEstimator returns the estimator that trained m, or a network for weights that were imported.
func decodeEstimator(m *model.Model) estimator.Estimator {
	switch m.Algorithm {
	case ensemble.Auto{}.Name():
		return estimator.DecodeSettings[ensemble.Auto](m)
	case estimator.Backprop{}.Name():
		return estimator.DecodeSettings[estimator.Backprop](m)
	case estimator.LinearUnit{}.Name():
		return estimator.DecodeSettings[estimator.LinearUnit](m)
	case estimator.Perceptron{}.Name():
		perceptron := estimator.DecodeSettings[estimator.Perceptron](m)
		if m.Scorer.Machine == nil { // the dual form with a linear kernel stores primal weights
			perceptron.Form, perceptron.Kernel = "", ""
		}
		return perceptron
	}
	return estimator.DecodeSettings[estimator.Network](m)
}

// inheritSettings fills in the settings that shaped r.From, and rejects any that contradict them.
func (r Request) inheritSettings() (Request, error) {
	previous := r.From
	if previous.Encoder == nil {
		return r, diagnostic.SettingErrorf("%s is an empty model", config.FromOption)
	}
	if r.Estimator == nil {
		r.Estimator = RestoreEstimator(previous, r.Online)
	}
	scale, task := config.ScaleAuto, previous.Scorer.Rule.Target.Task
	if previous.Encoder.Unscaled {
		scale = config.ScaleNone
	}
	o := &r.Options
	if !o.HasWeights() {
		o.WeightColumn = previous.Options.WeightColumn
		o.ClassWeights = previous.Options.ClassWeights
		o.Balanced = previous.Options.Balanced
	}
	o.Textbook = o.Textbook || previous.Options.Textbook
	o.Scale = cmp.Or(o.Scale, scale)
	o.Task = cmp.Or(o.Task, task)
	return r, cmp.Or(
		checkSameArchitecture(r.Estimator, previous),
		config.RejectIf(o.Scale != scale || o.Task != task || o.PositiveClass != "" || o.IgnoredColumns != nil,
			"the model of %s keeps its task, positive class, columns and scaling", config.FromOption),
		config.RejectIf(r.InitialWeights != nil || o.Restarts > 1,
			"the model of %s starts from its own weights, so it takes no %s or %s",
			config.FromOption, config.InitOption, config.RestartsOption),
	)
}

// checkSameArchitecture rejects an estimator that cannot fine-tune previous. Any single model can fine-tune imported weights.
func checkSameArchitecture(requested estimator.Estimator, previous *model.Model) error {
	original := decodeEstimator(previous)
	capabilities := requested.Capabilities()
	if requested.Name() != original.Name() && (previous.Settings != nil || capabilities.IsEnsemble) {
		return diagnostic.SettingErrorf("the model of %s is %s, not %s", config.FromOption, original.Name(), requested.Name())
	}
	originalSettings := original.Capabilities().FixedSettings
	for _, option := range slices.Sorted(maps.Keys(capabilities.FixedSettings)) {
		if capabilities.FixedSettings[option] != originalSettings[option] {
			return diagnostic.SettingErrorf("%s cannot change when fine-tuning with %s", option, config.FromOption)
		}
	}
	return nil
}

// extendTarget returns the target of previous with the classes of the new rows, and the indices of those that it lacked.
func extendTarget(
	previous *model.Model, classes []string, rowCount int, reporter *execution.Reporter,
) (spec target.Spec, newClasses []int, err error) {
	spec = previous.Scorer.Rule.Target
	oldClasses := spec.Classes
	spec.AddClasses(classes)
	var newNames []string
	for i, class := range spec.Classes {
		if !slices.Contains(oldClasses, class) {
			newClasses = append(newClasses, i)
			newNames = append(newNames, class)
		}
	}
	if newClasses == nil {
		return spec, nil, nil
	}
	reporter.Report(diagnostic.Infof(NewClasses, "new classes: %s", diagnostic.QuoteList(newNames)))
	if previous.Training.Threshold != nil {
		reporter.Report(diagnostic.Infof(ThresholdDropped, "the model's threshold is dropped, since it was between two classes"))
	}
	err = spec.ValidateClasses(previous.CountRowsSeen()+rowCount, "", false)
	return spec, newClasses, err
}

// newFineTuning returns what a run needs to continue previous, with an output unit for each class of spec.
func newFineTuning(previous *model.Model, spec target.Spec, newClasses []int, online bool) *estimator.FineTuning {
	if newClasses != nil {
		previous = previous.WithClasses(spec)
	}
	fineTuning := &estimator.FineTuning{Model: previous, NewClasses: newClasses, Online: online}
	if members := previous.Scorer.Members; len(members) == 1 {
		fineTuning.Member = &members[0]
	}
	return fineTuning
}

// learnNewLevels returns the problem's fine-tuning with a model that has an input for each new level in rows.
func (p pipeline) learnNewLevels(
	rows []int32, targets *preprocess.Targets, report func(diagnostic.Diagnostic),
) (*estimator.FineTuning, error) {
	fineTuning := *p.problem.fineTuning
	previous := fineTuning.Model
	hasLevels := slices.ContainsFunc(previous.Encoder.Features, func(f preprocess.Feature) bool { return f.Category != nil })
	// An online update keeps the shape of its optimizer state, and a kernel machine that of its support vectors.
	if !hasLevels || fineTuning.Online || previous.Scorer.Machine != nil || p.request.Options.Format1Rules {
		return &fineTuning, nil
	}
	bound, err := previous.Encoder.Bind(p.problem.table)
	if err != nil {
		return nil, err
	}
	extension, err := bound.LearnNewLevels(rows, targets, report)
	if err != nil {
		return nil, err
	}
	fineTuning.Model = model.New(previous.WithInputs(extension))
	if fineTuning.Member != nil {
		fineTuning.Member = &fineTuning.Model.Scorer.Members[0]
	}
	return &fineTuning, nil
}

// inheritSplitColumn returns the fit's options with the group or time column of the fine-tuned model,
// if they choose no split of their own and the new rows can be split by that column.
func (p pipeline) inheritSplitColumn() config.Options {
	const minKeyCount = 5
	problem, options := p.problem, p.request.Options
	hasOwnSplit := options.GroupColumn != "" || options.TimeColumn != "" || problem.validationRows != nil
	if problem.fineTuning == nil || problem.fineTuning.Online || problem.disk != nil || hasOwnSplit {
		return options
	}
	inherited := options
	inherited.GroupColumn = problem.fineTuning.Model.Options.GroupColumn
	inherited.TimeColumn = problem.fineTuning.Model.Options.TimeColumn
	if inherited.GroupColumn == "" && inherited.TimeColumn == "" {
		return options
	}
	if plan, err := PlanSplits(problem.table, problem.rows, nil, inherited); err != nil || plan.KeyCount < minKeyCount {
		return options
	}
	return inherited
}
