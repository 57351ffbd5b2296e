package cli

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/percept/percept"
)

// A setting is a flag that sets a field of percept.Options, or of one or more algorithms.
type setting struct {
	flag    string
	usage   string
	options []string // the Go name of each field
	// assign parses text into the field of target, a pointer to a struct. It reports whether target has such a field.
	assign func(target any, text string) (applies bool, err error)
	// format returns the field of source, a pointer to a struct, as the flag's value.
	// It returns "" if source has no such field, or if the field is unset.
	format func(source any) string
}

// A fieldBinding identifies a field of type V in one struct type.
type fieldBinding[V any] struct {
	option string
	find   func(owner any) *V // nil if owner points to another type
}

// bindField returns the binding of the field that selectField addresses. option is its Go name.
func bindField[S, V any](option string, selectField func(*S) *V) fieldBinding[V] {
	find := func(owner any) *V {
		if typed, ok := owner.(*S); ok {
			return selectField(typed)
		}
		return nil
	}
	return fieldBinding[V]{option: option, find: find}
}

// newSetting returns a flag whose value codec converts to and from the bound fields.
func newSetting[V any](flag string, codec valueCodec[V], usage string, bindings ...fieldBinding[V]) setting {
	s := setting{flag: flag, usage: usage}
	for _, binding := range bindings {
		s.options = append(s.options, binding.option)
	}
	findField := func(owner any) *V {
		for _, binding := range bindings {
			if field := binding.find(owner); field != nil {
				return field
			}
		}
		return nil
	}
	s.assign = func(target any, text string) (bool, error) {
		field := findField(target)
		value, err := codec.parse(text)
		if field != nil && err == nil {
			*field = value
		}
		return field != nil, err
	}
	s.format = func(source any) string {
		if field := findField(source); field != nil {
			return codec.format(*field)
		}
		return ""
	}
	return s
}

func isSetting(settings []setting, flag string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool { return s.flag == flag })
}

func registerSettings(flags *pflag.FlagSet, settings []setting) {
	for _, s := range settings {
		flags.String(s.flag, "", s.usage)
	}
}

// applySettings sets the fields of target from values, which are keyed by flag. targetName names target in errors.
func applySettings(target any, targetName string, settings []setting, values map[string]string) error {
	for _, s := range settings {
		text, given := values[s.flag]
		if !given {
			continue
		}
		applies, err := s.assign(target, text)
		if err != nil {
			return usagef("--%s %q: %v", s.flag, text, err)
		}
		if !applies {
			return usagef("--%s does not apply to %s", s.flag, targetName)
		}
	}
	return nil
}

// An algorithmBuilder returns an algorithm with the settings in values. modelFlag names it in errors.
type algorithmBuilder func(modelFlag string, values map[string]string) (percept.Algorithm, error)

var algorithmBuilders = map[string]algorithmBuilder{
	"auto":       buildAlgorithm[percept.Auto],
	"mlp":        buildAlgorithm[percept.Network],
	"bp":         buildBackprop,
	"delta":      buildAlgorithm[percept.LinearUnit],
	"perceptron": buildAlgorithm[percept.Perceptron],
}

func buildAlgorithm[A percept.Algorithm](modelFlag string, values map[string]string) (percept.Algorithm, error) {
	var algorithm A
	err := applySettings(&algorithm, modelFlag, algorithmSettings, values)
	return algorithm, err
}

func buildBackprop(modelFlag string, values map[string]string) (percept.Algorithm, error) {
	var network percept.Network
	err := applySettings(&network, modelFlag, algorithmSettings, values)
	return percept.Backprop(network), err
}

// newAlgorithm returns the algorithm that --model names, with the settings in values.
func newAlgorithm(model string, values map[string]string) (percept.Algorithm, error) {
	if build, ok := algorithmBuilders[model]; ok {
		return build("--model "+model, values)
	}
	return nil, usagef("--model %q is not one of %s", model, strings.Join(slices.Sorted(maps.Keys(algorithmBuilders)), ", "))
}

// formatAlgorithmFlags is the inverse of newAlgorithm: it returns a flag and a value for each field that is set.
func formatAlgorithmFlags(algorithm percept.Algorithm) (arguments []string) {
	var source any
	switch typed := algorithm.(type) {
	case percept.Auto:
		source = &typed
	case percept.Network:
		source = &typed
	case percept.Backprop:
		source = new(percept.Network(typed))
	case percept.LinearUnit:
		source = &typed
	case percept.Perceptron:
		source = &typed
	}
	for _, s := range algorithmSettings {
		if value := s.format(source); value != "" {
			arguments = append(arguments, "--"+s.flag, value)
		}
	}
	return arguments
}
