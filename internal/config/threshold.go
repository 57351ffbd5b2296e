package config

import (
	"math"
	"strconv"
	"strings"
)

// A ThresholdGoal is a parsed Options.Threshold.
type ThresholdGoal struct {
	Kind  GoalKind
	Value float64 // the threshold, the minimum recall, or the cost of a false negative
}

// A GoalKind is what a decision threshold optimizes.
type GoalKind string

// The kinds of goal.
const (
	FixedThreshold GoalKind = ""
	MaxF1          GoalKind = "f1"
	MinRecall      GoalKind = "recall"
	MinCost        GoalKind = "cost"
)

// ParseThresholdGoal parses "f1", "recall=R", "cost=C" or a number. Empty text gives the zero goal.
func ParseThresholdGoal(text string) (ThresholdGoal, error) {
	if text == "" || text == string(MaxF1) {
		return ThresholdGoal{Kind: GoalKind(text)}, nil
	}
	name, number, hasName := strings.Cut(text, "=")
	if !hasName {
		name, number = "", text
	}
	value, err := strconv.ParseFloat(number, 64)
	goal := ThresholdGoal{Kind: GoalKind(name), Value: value}
	return goal, RejectIf(err != nil || !goal.isValid(), "%s %q is not like f1, recall=0.9, cost=5 or 0.3", ThresholdOption, text)
}

func (g ThresholdGoal) isValid() bool {
	switch g.Kind {
	case FixedThreshold:
		return math.Abs(g.Value) < Unbounded
	case MinRecall:
		return g.Value > 0 && g.Value <= 1
	case MinCost:
		return g.Value > 0 && g.Value < Unbounded
	}
	return false
}
