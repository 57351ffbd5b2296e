package preprocess

import (
	"math"
	"slices"
	"strconv"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/dataset"
)

// clipVectorOutliers finds and reports the outliers of a vector column in the training and the held-out rows.
// For each element that has any, it replaces elements[i] by the summary of its training inliers, with their exact range.
// It returns the indices of those elements. isSparse means that they are scaled without a shift.
func clipVectorOutliers(input learnInput, elements []ColumnSummary, isSparse bool) (clipped []int) {
	const maxGatheredValues = 1 << 22
	commonMagnitude := computeCommonMagnitude(elements)
	candidates := listOutlierCandidates(input, elements, commonMagnitude, isSparse)
	if candidates == nil {
		return nil
	}
	matrix := input.column.Matrix()
	rows := slices.Concat(input.rows, input.config.HeldOutRows)
	var buffer []float64
	var outlierCount int
	first := matrixEntry{row: math.MaxInt32}
	for len(candidates) > 0 {
		batchSize := 0
		for valueCount := 0; batchSize < len(candidates) && valueCount < maxGatheredValues; batchSize++ {
			if isSparse {
				valueCount += elements[candidates[batchSize]].NonZeroCount
			} else {
				valueCount += len(rows)
			}
		}
		if !isSparse {
			buffer = append(buffer[:0], make([]float64, batchSize*len(rows))...)
		}
		for i, entries := range gatherElements(buffer, matrix, rows, candidates[:batchSize], isSparse) {
			fences := entries.findFences(commonMagnitude, isSparse)
			var outlierRows []int32
			elementFirst := first
			for j, value := range entries.values {
				if fences.Excludes(value) {
					row := rows[entries.getPosition(j)]
					outlierRows = append(outlierRows, row)
					if row < elementFirst.row {
						elementFirst = matrixEntry{row: row, value: value}
					}
				}
			}
			if !input.confirmOutliers(outlierRows) {
				continue
			}
			first = elementFirst
			outlierCount += len(outlierRows)
			elements[candidates[i]] = entries.summarizeInliers(fences, len(input.rows))
			clipped = append(clipped, candidates[i])
		}
		candidates = candidates[batchSize:]
	}
	if outlierCount > 0 {
		reportOutliers(input, outlierCount, strconv.FormatFloat(first.value, 'g', -1, 32), first.row, "clipped")
	}
	return clipped
}

type matrixEntry struct {
	row   int32
	value float64
}

// listOutlierCandidates returns the indices of the elements whose extremes could be outliers, in ascending order.
func listOutlierCandidates(
	input learnInput, elements []ColumnSummary, commonMagnitude float64, isSparse bool,
) (candidates []int) {
	const minValuesForTail = 200
	var heldOut []ColumnSummary
	if len(input.config.HeldOutRows) > 0 {
		heldOut = summarizeMatrix(input.column.Matrix(), input.config.HeldOutRows, input.config.Threads)
	}
	for i, element := range elements {
		if heldOut != nil {
			element.Min = min(element.Min, heldOut[i].Min)
			element.Max = max(element.Max, heldOut[i].Max)
		}
		maxDistance := max(element.Max-element.Mean, element.Mean-element.Min)
		meanSquare := element.Deviation * element.Deviation
		valueCount := element.Count
		if isSparse {
			maxDistance = element.getMagnitude()
			meanSquare = (meanSquare + element.Mean*element.Mean) * float64(element.Count) / float64(element.NonZeroCount)
			valueCount = element.NonZeroCount
		}
		// Among many elements with few values, some have a gap by chance.
		minMagnitude := minOutlierGap * commonMagnitude
		if element.NonZeroCount < minValuesForTail {
			minMagnitude = maxOutlierGap * commonMagnitude
		}
		if element.getMagnitude() > minMagnitude && mayHaveOutliers(maxDistance*maxDistance/meanSquare, valueCount) {
			candidates = append(candidates, i)
		}
	}
	return candidates
}

// computeCommonMagnitude returns a magnitude that is ordinary in any element of a wide vector, as 255 is even in
// a pixel that is nearly always 0. It returns 0 for a narrow vector, whose elements may have different units.
func computeCommonMagnitude(elements []ColumnSummary) float64 {
	var magnitudes []float64
	for _, element := range elements {
		if element.NonZeroCount > 0 {
			magnitudes = append(magnitudes, element.getMagnitude())
		}
	}
	if len(magnitudes) == 0 || len(elements) < MinWideVector {
		return 0
	}
	slices.Sort(magnitudes)
	return magnitudes[len(magnitudes)/4]
}

// elementEntries are the values of one element of a vector in a list of rows.
type elementEntries struct {
	values    []float64
	positions []int32 // the index in that list of each value; nil if zeros are included
}

// gatherElements returns the entries of the elements at elementIndices in rows. It omits zeros if isSparse.
// Otherwise the values are in buffer, which must hold a zero for each.
func gatherElements(buffer []float64, matrix data.Matrix, rows []int32, elementIndices []int, isSparse bool) []elementEntries {
	_, width := matrix.Dims()
	gathered := make([]elementEntries, len(elementIndices))
	slots := make([]*elementEntries, width)
	for i, element := range elementIndices {
		slots[element] = &gathered[i]
		if !isSparse {
			gathered[i].values = buffer[i*len(rows):][:len(rows)]
		}
	}
	for position, row := range rows {
		values, indices := matrix.Row(int(row))
		if indices == nil && len(values) == width {
			for i, element := range elementIndices {
				gathered[i].set(position, values[element], isSparse)
			}
		}
		for i, element := range indices {
			if entries := slots[element]; entries != nil {
				entries.set(position, values[i], isSparse)
			}
		}
	}
	return gathered
}

func (e *elementEntries) set(position int, value float32, isSparse bool) {
	if !isSparse {
		e.values[position] = float64(value)
	} else if value != 0 {
		e.values = append(e.values, float64(value))
		e.positions = append(e.positions, int32(position))
	}
}

func (e *elementEntries) getPosition(index int) int {
	if e.positions == nil {
		return index
	}
	return int(e.positions[index])
}

func (e *elementEntries) findFences(commonMagnitude float64, isSparse bool) *Fences {
	if !isSparse {
		return FindFences(e.values)
	}
	if len(e.values) > minTailCount+1 {
		return findFencesAround(e.values, 0)
	}
	// These few values have no tail to estimate, so an outlier must also be far beyond the other elements.
	var largest, second float64
	for _, value := range e.values {
		second = max(second, min(largest, math.Abs(value)))
		largest = max(largest, math.Abs(value))
	}
	if radius := maxOutlierGap * max(second, commonMagnitude); second > 0 && largest > radius {
		return newFences(0, radius)
	}
	return nil
}

// summarizeInliers returns the summary of the inliers in the first rowCount rows. Omitted zeros count toward the mean.
func (e *elementEntries) summarizeInliers(fences *Fences, rowCount int) ColumnSummary {
	var inliers []float64
	omittedCount := rowCount
	for i, value := range e.values {
		if e.getPosition(i) >= rowCount {
			break
		}
		omittedCount--
		if !fences.Excludes(value) && !math.IsNaN(value) {
			inliers = append(inliers, value)
		}
	}
	summary := Summarize(data.Numbers("", inliers), dataset.MakeIndices(len(inliers)))
	summary.Mean *= float64(len(inliers)) / float64(max(len(inliers)+omittedCount, 1))
	return summary
}
