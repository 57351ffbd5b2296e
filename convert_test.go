package percept

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/percept/percept/internal/estimator"
)

// fillFields gives every field of *value that appears in JSON a distinct value that is not zero.
func fillFields(value any) {
	structValue := reflect.ValueOf(value).Elem()
	for i := range structValue.NumField() {
		if structValue.Type().Field(i).Tag.Get("json") == "-" {
			continue
		}
		field := structValue.Field(i)
		for _, text := range []string{`%d`, `"%d"`, `[%d]`, `["%d"]`, `{"a": %d}`} {
			if json.Unmarshal(fmt.Appendf(nil, text, i+1), field.Addr().Interface()) == nil {
				break
			}
			field.SetZero()
		}
		if field.Kind() == reflect.Bool {
			field.SetBool(true)
		}
	}
}

// assertRoundTrip checks that every stored field of a public type survives its internal form.
func assertRoundTrip[T any](t *testing.T, roundTrip func(T) T) {
	t.Helper()
	var expected T
	fillFields(&expected)
	if actual := roundTrip(expected); !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %+v, expected %+v", actual, expected)
	}
}

func TestConversionsKeepEveryField(t *testing.T) {
	assertRoundTrip(t, func(o Options) Options { return exportOptions(convertOptions(o)) })
	assertRoundTrip(t, func(n Network) Network { return exportNetwork(convertNetwork(n)) })
	assertRoundTrip(t, func(u LinearUnit) LinearUnit { return exportLinearUnit(u.toEstimator().(estimator.LinearUnit)) })
	assertRoundTrip(t, func(p Perceptron) Perceptron { return exportPerceptron(p.toEstimator().(estimator.Perceptron)) })
}
