package model

import (
	"github.com/percept/percept/internal/dataset"
	"github.com/percept/percept/internal/modelfile"
)

// A trendEngine adds a trend to the values of another engine.
type trendEngine struct {
	networks Engine
	trend    *modelfile.Trend
}

// AppendOutputs implements Engine.
func (e trendEngine) AppendOutputs(dst []float32, inputs *dataset.Inputs, rows []int32) []float32 {
	start := len(dst)
	dst = e.networks.AppendOutputs(dst, inputs, rows)
	unitCount := len(e.trend.Slopes)
	for i, row := range rows {
		elapsed := inputs.GetCell(row, e.trend.Input)
		for unit := range unitCount {
			dst[start+i*unitCount+unit] += e.trend.Compute(elapsed, unit)
		}
	}
	return dst
}
