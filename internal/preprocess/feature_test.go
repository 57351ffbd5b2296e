package preprocess

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestRegistryMatchesTheFieldsOfFeature(t *testing.T) {
	var keys []string
	for field := range reflect.TypeFor[Feature]().Fields() {
		if field.Type.Implements(reflect.TypeFor[encoding]()) {
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			keys = append(keys, key)
		}
	}
	assertEqual(t, EncodingKinds(), keys)
}

func TestEveryKindIsLearnedAndSurvivesJSON(t *testing.T) {
	columns := generateColumnOfEachKind()
	encoder := learnDefaultEncoder(t, columns...)
	encoded, err := json.Marshal(encoder)
	requireNoError(t, err)
	var decoded Encoder
	requireNoError(t, json.Unmarshal(encoded, &decoded))
	requireNoError(t, decoded.Prepare())
	var kinds []string
	for i, feature := range decoded.Features {
		kinds = append(kinds, feature.Kind())
		assertEqual(t, feature.Type(), columns[i].Type)
	}
	assertEqual(t, kinds, EncodingKinds())
	assertEqual(t, encodeAndScale(t, &decoded, columns...), encodeAndScale(t, encoder, columns...))
}

func TestPrepareRejectsInvalidFeatures(t *testing.T) {
	for name, feature := range map[string]Feature{
		"no encoding":         {},
		"zero spread":         {Number: &Number{}},
		"no levels":           {Category: &Category{}},
		"zero period":         {Date: &Date{Trend: *NewIdentityNumber(), Cycles: []Cycle{{Name: "day"}}}},
		"missing frequencies": {Text: &Text{Terms: []uint32{1}}},
		"too many inputs":     {Vector: &Vector{Width: maxWidth + 1}},
	} {
		encoder := Encoder{Features: []Feature{feature}}
		if encoder.Prepare() == nil {
			t.Errorf("%s: expected an error", name)
		}
	}
}
