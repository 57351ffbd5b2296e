package cli

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept"
)

// sampleValues has a valid value for each setting that does not accept "3".
var sampleValues = map[string]string{"class-weights": "no=1,yes=5", "time": "30s"}

// TestEachSettingAssignsTheFieldItNames compares the selector of each binding with its Go name.
func TestEachSettingAssignsTheFieldItNames(t *testing.T) {
	for _, s := range slices.Concat(algorithmSettings, optionSettings, trainSettings) {
		text := cmp.Or(sampleValues[s.flag], "3")
		for _, option := range s.options {
			structName, fieldName, _ := strings.Cut(option, ".")
			target := reflect.New(optionStructs[structName])
			if applies, err := s.assign(target.Interface(), text); !applies || err != nil {
				t.Fatalf("--%s %s on %s: applies is %v, with the error %v", s.flag, text, structName, applies, err)
			}
			if formatted := s.format(target.Interface()); formatted != text {
				t.Errorf("--%s %s is formatted as %q", s.flag, text, formatted)
			}
			field := target.Elem().FieldByName(fieldName)
			if field.IsZero() {
				t.Errorf("--%s does not set %s", s.flag, option)
			}
		}
	}
}

func TestEveryAlgorithmFieldHasAFlag(t *testing.T) {
	for _, structName := range []string{"Auto", "Network", "Backprop", "LinearUnit", "Perceptron"} {
		for field := range optionStructs[structName].Fields() {
			if option := structName + "." + field.Name; field.IsExported() && optionNames[option] == "" {
				t.Errorf("%s is not in algorithmSettings", option)
			}
		}
	}
}

func TestAlgorithmFlagsRoundTrip(t *testing.T) {
	for line, expected := range map[string]percept.Algorithm{
		"--model auto --loss quantile --quantile 0.9": percept.Auto{Loss: percept.Quantile, Quantile: 0.9},
		"--model mlp": percept.Network{},
		"--model mlp --hidden none --rate 0.00001":    percept.Network{Hidden: []int{}, Rate: 1e-5},
		"--model bp --hidden 1000000,2 --momentum 0":  percept.Backprop{Hidden: []int{1e6, 2}, Momentum: percept.None},
		"--model delta --batch all":                   percept.LinearUnit{Batch: percept.All},
		"--model perceptron --kernel poly --degree 2": percept.Perceptron{Kernel: percept.Poly, Degree: 2},
	} {
		actual, _, err := readSettings(strings.Fields(line))
		if err != nil || !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: got %+v and the error %v, expected %+v", line, actual, err, expected)
		}
		if formatted := strings.Join(modelFlags(expected), " "); formatted != line {
			t.Errorf("%+v is formatted as %q, expected %q", expected, formatted, line)
		}
	}
}

func TestInvalidSettingIsAUsageError(t *testing.T) {
	for _, line := range []string{
		"--model auto --rate 0.1", "--model delta --hidden 4", "--model perceptron --batch 2", "--model bp --kernel rbf",
		"--model mlp --rate 0", "--model mlp --l2 NaN", "--model mlp --hidden 4,0", "--model mlp --loss=", "--model tree",
		"--epochs -1", "--time 5", "--class-weights 5",
	} {
		_, _, err := readSettings(strings.Fields(line))
		if _, ok := errors.AsType[usageError](err); !ok {
			t.Errorf("%s: got %v, expected a usageError", line, err)
		}
	}
}
