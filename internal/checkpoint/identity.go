package checkpoint

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// FlattenSettings returns the JSON text of each non-null top-level field of settings, by JSON key.
// The result is the basis of a checkpoint's identity.
func FlattenSettings(settings ...any) map[string]string {
	identity := map[string]string{}
	for _, group := range settings {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(JSON(group), &fields) // a value that is not an object has no fields
		for key, value := range fields {
			if string(value) != "null" {
				identity[key] = string(value)
			}
		}
	}
	return identity
}

// JSON returns the JSON encoding of value, which must have been validated so that encoding cannot fail.
func JSON(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

// A MismatchError describes a setting whose value differs between a checkpoint and the fit that tries to resume from it.
type MismatchError struct {
	Key          string // of the identity
	SavedValue   string // empty for the default
	CurrentValue string // empty for the default
}

// Error names the setting and both values.
func (e *MismatchError) Error() string {
	return fmt.Sprintf("%s was %s and not %s", e.Key, cmp.Or(e.SavedValue, "the default"), cmp.Or(e.CurrentValue, "the default"))
}

// checkIdentity returns an IdentityMismatch error for the first key whose value differs.
// It compares "model" first, because a different model explains most other differences.
func checkIdentity(saved, current map[string]string) error {
	for _, key := range slices.Concat([]string{"model"}, slices.Sorted(maps.Keys(saved)), slices.Sorted(maps.Keys(current))) {
		if saved[key] != current[key] {
			mismatch := &MismatchError{Key: key, SavedValue: saved[key], CurrentValue: current[key]}
			return wrapError(IdentityMismatch, "the checkpoint was saved by a different fit, in which ", mismatch)
		}
	}
	return nil
}
