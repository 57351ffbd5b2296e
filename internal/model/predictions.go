package model

import (
	"fmt"

	"github.com/percept/percept/internal/preprocess"
)

// Predictions are the outputs for some rows.
type Predictions struct {
	Rule    *DecisionRule
	Rows    []int32   // the indices in their table; nil for records
	Outputs []float64 // [Len, Rule.OutputWidth]

	Warnings       []preprocess.InputWarning // one for each problem of each column
	RecordWarnings map[int][]string          // by record index
}

// Len returns the number of rows.
func (p *Predictions) Len() int { return len(p.Outputs) / p.Rule.OutputWidth() }

// GetOutputs returns the outputs of the row at index, without copying.
func (p *Predictions) GetOutputs(index int) []float64 {
	width := p.Rule.OutputWidth()
	return p.Outputs[index*width:][:width:width]
}

// addRecordWarning adds a warning about one cell of the record at index.
func (p *Predictions) addRecordWarning(index int, warning preprocess.InputWarning) {
	if p.RecordWarnings == nil {
		p.RecordWarnings = map[int][]string{}
	}
	p.RecordWarnings[index] = append(p.RecordWarnings[index], FormatWarning(warning))
	for i := range p.Warnings {
		if p.Warnings[i].Column == warning.Column && p.Warnings[i].Problem == warning.Problem {
			p.Warnings[i].Cells++
			return
		}
	}
	p.Warnings = append(p.Warnings, warning)
}

// FormatWarning returns the message of a warning.
func FormatWarning(w preprocess.InputWarning) string {
	if w.Cells == 1 {
		return fmt.Sprintf("column %q has %s: %s", w.Column, w.Problem, w.Example)
	}
	return fmt.Sprintf("column %q has %s in %d rows, such as %s", w.Column, w.Problem, w.Cells, w.Example)
}
