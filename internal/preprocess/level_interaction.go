package preprocess

import (
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/split"
)

// hasInteraction reports whether the effect of a number or of a small category clearly differs among the levels of input.column.
// It tests only the first few such columns. input.config.Targets must not be nil.
func hasInteraction(input learnInput) bool {
	const maxSampleSize, maxPartnerCount, maxPartnerLevels, minZScore = 20_000, 16, 4, 5
	partners := slices.DeleteFunc(slices.Clone(input.columns), func(column *data.Column) bool {
		isSmallCategory := column.Type == data.Category && len(column.Levels()) <= maxPartnerLevels
		return column.Type != data.Number && !isSmallCategory
	})
	rows := split.Sample(input.rows, maxSampleSize)
	indices := dataset.MakeIndices(len(rows))
	getLevel := func(index int) int { return input.column.Code(int(rows[index])) }
	return slices.ContainsFunc(partners[:min(len(partners), maxPartnerCount)], func(partner *data.Column) bool {
		products := multiplyTargets(input.config.Targets, partner, rows)
		effect, _ := analyzeVariance(products, indices, len(input.column.Levels()), getLevel)
		return effect.ZScore >= minZScore
	})
}

// multiplyTargets returns the products of the standardized targets and the standardized numbers or level codes of partner.
// Its row i is for rows[i].
func multiplyTargets(targets *Targets, partner *data.Column, rows []int32) *Targets {
	indices := dataset.MakeIndices(len(rows))
	values := make([]float64, len(rows))
	for i, row := range rows {
		values[i] = partner.Number(int(row))
		if partner.Type == data.Category {
			values[i] = float64(partner.Code(int(row)))
		}
	}
	factors := NewTargets(nil, values, 1, indices)
	products := make([]float64, 0, len(rows)*targets.width())
	for i, row := range rows {
		for column := range targets.width() {
			products = append(products, targets.getStandardized(row, column)*factors.getStandardized(int32(i), 0))
		}
	}
	return NewTargets(nil, products, targets.width(), indices).winsorize()
}
