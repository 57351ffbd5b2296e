package target

import (
	"maps"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/preprocess"
)

// A Weighting gives each row the weight (cell of Column) * (factor of its class) / Mean.
// The mean weight of the training rows is 1, so that the unit of the weights does not change the learning rate.
type Weighting struct {
	Column  string    `json:"column,omitempty"`  // optional
	Factors []float64 `json:"factors,omitempty"` // optional; one for each class
	Mean    float64   `json:"mean"`              // of the unnormalized weights of the training rows
}

// IsValidFor reports whether w, which may be nil or have come from a file, is consistent with spec.
func (w *Weighting) IsValidFor(spec *Spec) bool {
	if w == nil {
		return true
	}
	hasValidFactors := w.Factors == nil || spec.Task == Classify && len(w.Factors) == len(spec.Classes)
	return w.Mean > 0 && hasValidFactors
}

// ClassFactors returns the weight of each class: its entry in weightsByName, or 1.
// A name that is no class is an error unless ignoreUnknown is set, as for a subset of a table.
func (s *Spec) ClassFactors(weightsByName map[string]float64, ignoreUnknown bool) ([]float64, error) {
	factors := slices.Repeat([]float64{1}, len(s.Classes))
	names := slices.Sorted(maps.Keys(weightsByName))
	for i, classIndex := range s.ReadLabels(data.Categories("", names)) {
		if classIndex != preprocess.UnknownLevel {
			factors[classIndex] = weightsByName[names[i]]
		} else if !ignoreUnknown {
			err := diagnostic.Errorf(UnknownWeightedClass, "%q has a weight, but is not one of the classes %s",
				names[i], diagnostic.QuoteList(s.Classes))
			return nil, err.WithRemedy("correct it in %s", classWeightsOption)
		}
	}
	return factors, nil
}

// Learn sets Mean from rows. With balance, it first sets Factors so that all classes have the same total weight.
// labels is indexed by row, and is needed only with Factors.
func (w *Weighting) Learn(table *data.Table, labels, rows []int32, balance bool) error {
	if balance {
		if err := w.balanceFactors(table, labels, rows); err != nil {
			return err
		}
	}
	weights, err := w.computeUnnormalizedWeights(table, labels, rows)
	if err != nil {
		return err
	}
	w.Mean = 0
	for _, weight := range weights {
		w.Mean += weight / float64(len(rows))
	}
	if !(w.Mean > 0) {
		return NewAllWeightsZeroError()
	}
	return nil
}

// balanceFactors sets each class's factor to the reciprocal of its total weight.
func (w *Weighting) balanceFactors(table *data.Table, labels, rows []int32) error {
	weights, err := w.computeUnnormalizedWeights(table, labels, rows)
	if err != nil {
		return err
	}
	classTotals := make([]float64, len(w.Factors))
	var total float64
	for i, row := range rows {
		classTotals[labels[row]] += weights[i]
		total += weights[i]
	}
	for class, classTotal := range classTotals {
		if classTotal == 0 { // too rare to occur in a sample, so it is treated as one row of mean weight
			w.Factors[class] = float64(len(rows)) / total
		} else {
			w.Factors[class] = 1 / classTotal
		}
	}
	return nil
}

// ComputeWeights returns a weight for each row of table, which is 0 outside rows. It returns nil if w is nil.
func (w *Weighting) ComputeWeights(table *data.Table, labels, rows []int32) ([]float32, error) {
	if w == nil {
		return nil, nil
	}
	weights, err := w.computeUnnormalizedWeights(table, labels, rows)
	if err != nil {
		return nil, err
	}
	normalized := make([]float32, table.Rows())
	for i, weight := range weights {
		normalized[rows[i]] = float32(weight / w.Mean)
	}
	return normalized, nil
}

// computeUnnormalizedWeights returns the weight of each of rows before the division by Mean.
func (w *Weighting) computeUnnormalizedWeights(table *data.Table, labels, rows []int32) ([]float64, error) {
	weights := slices.Repeat([]float64{1}, len(rows))
	if w.Column != "" {
		column, err := findWeightColumn(table, w.Column)
		if err != nil {
			return nil, err
		}
		for i, row := range rows {
			weights[i] = column.Number(int(row))
			if !(weights[i] >= 0) {
				return nil, diagnostic.Errorf(InvalidRowWeight, "%s, column %q: the weight %q is missing or negative",
					table.Where(int(row)), column.Name, column.String(int(row)))
			}
		}
	}
	if w.Factors != nil {
		for i, row := range rows {
			weights[i] *= w.Factors[labels[row]]
		}
	}
	return weights, nil
}

// DropZeroWeightRows returns the rows whose cell in weightColumn is not 0. If weightColumn is "", that is all of them.
func DropZeroWeightRows(table *data.Table, weightColumn string, rows []int32) ([]int32, error) {
	if weightColumn == "" {
		return rows, nil
	}
	weights, err := findWeightColumn(table, weightColumn)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return weights.Number(int(row)) == 0 }), nil
}

// NewAllWeightsZeroError returns the error with the code AllWeightsZero.
func NewAllWeightsZeroError() error {
	err := diagnostic.Errorf(AllWeightsZero, "every row has a weight of 0")
	return err.WithRemedy("check %s and %s", weightOption, classWeightsOption)
}

func findWeightColumn(table *data.Table, name string) (*data.Column, error) {
	columns, err := FindColumns(table, name)
	if err != nil {
		return nil, err
	}
	if len(columns) > 1 {
		err := diagnostic.Errorf(MultipleWeightColumns, "the row weights are in %d columns, %q", len(columns), name)
		return nil, err.WithRemedy("set %s to one column", weightOption)
	}
	return preprocess.AsNumbers(table, columns[0])
}
