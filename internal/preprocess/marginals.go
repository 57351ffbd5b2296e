package preprocess

import (
	"cmp"
	"slices"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/split"
)

// computeQuantileMeans returns Number.QuantileMeans for the given rows of column.
func (n *Number) computeQuantileMeans(column *data.Column, rows []int32) []float32 {
	const sampleSize, maxGroupCount = 512, 16
	if len(rows) > 2*sampleSize { // otherwise these means and the overall mean could isolate the few other rows
		rows = split.Sample(rows, sampleSize)
	}
	inputs := make([]float32, 0, len(rows))
	for _, row := range rows {
		if value := column.Number(int(row)); !n.isImputed(value) {
			inputs = append(inputs, n.standardize(value))
		}
	}
	slices.Sort(inputs)
	var means []float32
	groupCount := min(len(inputs)/minRowsPerSum, maxGroupCount)
	for i := range groupCount {
		group := inputs[i*len(inputs)/groupCount : (i+1)*len(inputs)/groupCount]
		var sum float64
		for _, input := range group {
			sum += float64(input)
		}
		means = append(means, float32(sum/float64(len(group))))
	}
	return means
}

// MatchMarginals gives each number in synthetic rows its training distribution, and keeps the rank of each of its values.
// A Gaussian draw alone would misrepresent a skewed column.
func (e *Encoder) MatchMarginals(rows []Row) {
	var inputs []*float32
	for i, feature := range e.Features {
		if feature.Number == nil || len(feature.Number.QuantileMeans) == 0 {
			continue
		}
		inputs = inputs[:0]
		for _, row := range rows {
			if input := row.findNonZeroInput(e.offsets[i]); input != nil { // a missing cell is 0
				inputs = append(inputs, input)
			}
		}
		slices.SortStableFunc(inputs, func(a, b *float32) int { return cmp.Compare(*a, *b) })
		means := feature.Number.QuantileMeans
		for rank, input := range inputs {
			*input = means[rank*len(means)/len(inputs)]
		}
	}
}

// findNonZeroInput returns the address of the input at inputIndex, or nil if that input is 0.
func (r Row) findNonZeroInput(inputIndex int) *float32 {
	entry, found := inputIndex, inputIndex < len(r.Values)
	if r.Index != nil {
		entry, found = slices.BinarySearch(r.Index, int32(inputIndex))
	}
	if !found || r.Values[entry] == 0 {
		return nil
	}
	return &r.Values[entry]
}
