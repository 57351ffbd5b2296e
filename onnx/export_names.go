package onnx

import "github.com/percept/percept"

// InputNames returns the name of the graph's input for each column that a model uses. That is
// the column's own, unless an output has it.
func InputNames(model *percept.Model) []string {
	b := builder{taken: map[string]bool{}}
	b.claimOutputs(model)
	return b.claimInputs(model)
}

func (b *builder) claimOutputs(model *percept.Model) {
	for _, output := range model.OutputSchema() {
		b.claim(output.Name)
	}
}

// claimInputs renames last, lest a new name take another column's own.
func (b *builder) claimInputs(model *percept.Model) []string {
	columns := model.Info().Columns
	names := make([]string, len(columns))
	for i, c := range columns {
		if c.Name != "" && !b.taken[c.Name] {
			names[i] = b.claim(c.Name)
		}
	}
	for i, c := range columns {
		if names[i] == "" {
			names[i] = b.claim(c.Name)
		}
	}
	return names
}
