package pipeline

import (
	"cmp"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/estimator"
	"github.com/percept/percept/internal/execution"
	"github.com/percept/percept/internal/model"
	"github.com/percept/percept/internal/simd"
)

// A Request is the arguments of a fit. percept.Options documents most fields.
type Request struct {
	Estimator  estimator.Estimator // nil continues From with its own
	TargetName string
	Options    config.Options
	// HasFloatTarget means that the caller declared the target as floats, so that its default task is regression.
	HasFloatTarget bool

	Rows, ValidationRows []int
	InitialWeights       *model.Weights
	From                 *model.Model
	Online               bool // one pass of From over a few rows

	CheckpointPath, ResumePath string

	Backend     estimator.Backend // nil is the CPU
	MemoryLimit int64
	ThreadLimit int
	Cluster     distributed.Cluster

	OnDiagnostic func(diagnostic.Diagnostic)
	OnProgress   func(execution.Progress)
	OnUpdate     func(estimator.Update)
}

const (
	defaultMemoryLimit = 1 << 30
	minMemoryLimit     = 1 << 16
)

// Resolve validates r, and fills in the defaults that do not depend on the data.
func (r Request) Resolve() (resolved Request, err error) {
	if r.From != nil {
		if r, err = r.inheritSettings(); err != nil {
			return r, err
		}
	}
	if r.Estimator == nil {
		return r, diagnostic.SettingErrorf("there is no algorithm")
	}
	if r.Backend == nil {
		r.Backend = estimator.CPUBackend{}
	}
	o := &r.Options
	if o.Textbook {
		o.Scale = cmp.Or(o.Scale, config.ScaleNone)
		o.Order = cmp.Or(o.Order, config.FileOrder)
	}
	if o.Textbook && r.ValidationRows == nil {
		o.Holdout = cmp.Or(o.Holdout, config.None)
	}
	o.Scale = cmp.Or(o.Scale, config.ScaleAuto)
	o.Order = cmp.Or(o.Order, config.Shuffled)
	o.Task = cmp.Or(o.Task, r.Estimator.Capabilities().DefaultTask)
	return r, cmp.Or(r.Estimator.Validate(*o, r.InitialWeights != nil), o.Validate(), r.validateCombinations())
}

// validateCombinations checks what config.Options cannot check alone.
func (r Request) validateCombinations() error {
	o, capabilities := r.Options, r.Estimator.Capabilities()
	needsSingleModel := r.InitialWeights != nil || r.OnUpdate != nil || o.Restarts > 1 || o.Epochs == config.None
	return cmp.Or(
		config.RejectIf(capabilities.IsEnsemble && needsSingleModel,
			"%s, %s, %s and skipping all epochs need a named model, since %s trains many networks of its own design",
			config.InitOption, config.OnUpdateOption, config.RestartsOption, r.Estimator.Name()),
		config.RejectIf(r.ValidationRows != nil && o.Holdout != 0,
			"%s and %s are mutually exclusive", config.ValidationOption, config.HoldoutOption),
		config.RejectIf(r.ValidationRows != nil && (o.GroupColumn != "" || o.TimeColumn != ""),
			"%s chooses the validation rows, so it takes no %s or %s",
			config.ValidationOption, config.GroupOption, config.TimeOrderOption),
		config.RejectIf(o.Precision == config.BFloat16 && !capabilities.SupportsBF16,
			"%s bf16 applies only to networks that step on batches of rows", config.PrecisionOption),
		config.RejectIf(o.Precision == config.BFloat16 && !simd.HasBF16(),
			"%s bf16 needs a CPU with bfloat16 dot products (AVX512-BF16, or Arm's BF16 under Linux), "+
				"and this one runs %v kernels without them", config.PrecisionOption, simd.GetInstructionSet()),
		config.RejectIf(o.Restarts > 1 && r.InitialWeights != nil,
			"%s needs random initial weights, and %s gives fixed ones", config.RestartsOption, config.InitOption),
		config.RejectIf(r.ThreadLimit < 0, "%s must be >= 0, got %d", config.ThreadsOption, r.ThreadLimit),
		config.RejectIf(o.ReplayRowCount != 0 && r.From == nil, "%s requires %s", config.RehearseOption, config.FromOption),
		config.RejectIf(r.ResumePath != "" && r.OnUpdate != nil,
			"%s and %s are mutually exclusive, since a checkpoint does not store the updates",
			config.ResumeOption, config.OnUpdateOption),
		config.RejectIf(r.MemoryLimit != 0 && r.MemoryLimit < minMemoryLimit,
			"%s must be at least %d bytes, got %d", config.MemoryOption, minMemoryLimit, r.MemoryLimit),
		config.RejectIf(o.SyncInterval > 0 && r.Cluster == nil,
			"%s %d requires %s", config.SyncEveryOption, o.SyncInterval, config.ClusterOption),
	)
}

func (r Request) newReporter() *execution.Reporter {
	return &execution.Reporter{OnDiagnostic: r.OnDiagnostic, OnProgress: r.OnProgress}
}

func (r Request) usesCheckpointFile() bool { return r.CheckpointPath != "" || r.ResumePath != "" }

// hasIndependentRuns reports whether the fit trains several networks, each of which one rank can train alone.
func (r Request) hasIndependentRuns() bool {
	return (r.Estimator.Capabilities().IsEnsemble || r.Options.Restarts > 1) && r.Options.SyncInterval == 0
}

// newScheduler returns the scheduler of a fit, without its group and its checkpoints.
func newScheduler(problem problem, r Request) execution.Scheduler {
	s := execution.Scheduler{SavesToFile: r.CheckpointPath != ""}
	switch {
	case r.Cluster != nil && problem.disk == nil && r.hasIndependentRuns():
		s.RunParallel = true
	case r.Cluster != nil || r.OnUpdate != nil: // collective calls and updates must come in one order
		s.MaxConcurrentRuns = 1
	case problem.disk != nil:
		s.MaxConcurrentRuns = problem.disk.store.MaxConcurrentRuns()
	}
	return s
}
