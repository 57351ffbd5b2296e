// Package ensemble is the default algorithm: several configurations of network, each trained
// on several folds, and blended by their out-of-fold predictions.
package ensemble

import (
	"context"

	"github.com/percept/percept/internal/config"
	"github.com/percept/percept/internal/estimator"
)

// Auto is the estimator of percept.Auto. Its JSON keys belong to model format 1.
type Auto struct {
	Loss     estimator.Loss `json:"loss,omitempty"`
	Quantile float64        `json:"quantile,omitempty"`
}

const typeName = "Auto"

// Name implements estimator.Estimator.
func (Auto) Name() string { return "auto" }

// Capabilities implements estimator.Estimator.
func (a Auto) Capabilities() estimator.Capabilities {
	return estimator.Capabilities{
		DefaultTask: a.Loss.ImplyTask(), PrefersClasses: a.Loss == estimator.CrossEntropy,
		SupportsBF16: true, UsesBins: true, IsEnsemble: true,
	}
}

// Validate implements estimator.Estimator.
func (a Auto) Validate(config.Options, bool) error {
	return estimator.ValidateLoss(typeName, a.Loss, a.Quantile)
}

// ForFineTuning implements estimator.Estimator.
func (a Auto) ForFineTuning(bool) estimator.Estimator { return a }

// Fit implements estimator.Estimator.
func (a Auto) Fit(ctx context.Context, in estimator.RunInput) (result estimator.RunResult, err error) {
	switch {
	case in.FineTuning != nil:
		linked, in := a.inheritLink(in)
		result, err = linked.fineTuneMembers(ctx, in)
	case a.isSkewedRegression(in):
		result, err = a.trainSkewedRegression(ctx, in)
	default:
		result, err = a.trainMembers(ctx, in)
	}
	result.Settings = a
	return result, err
}

// trainMembers trains each configuration on each fold, and then larger ones while the time budget lasts.
// A refit repeats the members of the first run instead.
func (a Auto) trainMembers(ctx context.Context, in estimator.RunInput) (estimator.RunResult, error) {
	const maxRounds = 6
	if in.Refit != nil {
		return refitMembers(ctx, in)
	}
	configs := a.chooseMemberConfigs(in)
	set, err := configs[0].newRun().BuildTrainingSet(in)
	if err != nil {
		return estimator.RunResult{}, err
	}
	c, err := newCrossFit(ctx, in, set)
	if err != nil {
		return estimator.RunResult{}, err
	}
	networkConfigs := configs[:len(configs)-1]
	if !c.hasTestRows() || in.ValidatesAcrossDrift() { // nothing could show that the linear model helps
		configs = networkConfigs
	}
	groups, err := c.trainGroups(ctx, configs, 0)
	for round := 1; err == nil && round < maxRounds && c.hasTimeForRound(ctx, len(groups)); round++ {
		var added []foldModels
		added, err = c.trainGroups(ctx, enlargeConfigs(networkConfigs, round), len(groups))
		groups = append(groups, added...)
	}
	if err != nil {
		return estimator.RunResult{}, err
	}
	return c.blendGroups(ctx, groups)
}
