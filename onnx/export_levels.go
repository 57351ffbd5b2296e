package onnx

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/preprocess"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/onnx/internal/wire"
)

// A level code is a preprocess.LevelEncoding as one integer: (1 + Input) + (1 + Statistics) * getCodeStride.

func getCodeStride(f *preprocess.Feature) int64 { return int64(f.Category.Width() + 1) }

func computeLevelCodes(f *preprocess.Feature, column *data.Column) (codes []int64) {
	for _, level := range f.EncodeLevels(column) {
		codes = append(codes, int64(1+level.Input)+int64(1+level.Statistics)*getCodeStride(f))
	}
	return codes
}

// encodeLevels adds the one-hot inputs from offset on, and then any statistics, for level codes of shape [N].
func (e *exporter) encodeLevels(c *encoding, f *preprocess.Feature, codes string, offset int) {
	width := f.Category.Width()
	if s := f.Statistics; s != nil {
		stride := scalar(&e.builder, getCodeStride(f))
		table := constant(&e.builder, s.Inputs(), 1+len(s.Levels), s.Width())
		c.add(e.op("Gather", table, e.op("Div", codes, stride)), sequence(offset+width, s.Width())...)
		codes = e.op("Mod", codes, stride)
	}
	c.categories = append(c.categories, category{chosen: codes, place: offset, width: width})
}

// lookUpIntegers returns the level codes of x, a tensor of doubles.
func (e *exporter) lookUpIntegers(x string, f *preprocess.Feature, sentinels []float64) string {
	const missingKey, otherKey = 1 << 60, 1 << 61 // past every integer that a double holds exactly
	valueByKey := map[int64]float64{missingKey: math.NaN()}
	for _, level := range f.ListLevels() {
		if key, err := strconv.ParseInt(level, 10, 54); err == nil {
			valueByKey[key] = float64(key)
		}
	}
	for _, sentinel := range sentinels {
		if sentinel == math.Trunc(sentinel) && math.Abs(sentinel) < missingKey {
			valueByKey[int64(sentinel)] = math.NaN()
		}
	}
	keys := slices.Sorted(maps.Keys(valueByKey))
	var values []float64
	for _, key := range keys {
		values = append(values, valueByKey[key])
	}
	codes := computeLevelCodes(f, data.Numbers(f.Column, append(values, otherKey)))

	isInteger := e.op("And", e.op("Equal", x, e.op("Floor", x)), e.op("Less", e.op("Abs", x), e.double(missingKey)))
	key := e.op("Where", isInteger, x, e.op("Where", e.op("IsNaN", x), e.double(missingKey), e.double(otherKey)))
	keyAttribute := wire.Attribute{Name: "keys_int64s", Kind: wire.ManyInts, Ints: keys}
	return e.lookUpKeys(e.cast(key, wire.Int64), keyAttribute, codes[:len(keys)], codes[len(keys)])
}

// lookUpStrings returns the level codes of x, a tensor of strings. Like the library, it tries a cell as it is
// spelled, and then in lower case.
func (e *exporter) lookUpStrings(x string, f *preprocess.Feature, field data.Field) (string, error) {
	cells := listKnownCells(f, field)
	keys := listLowerCaseKeys(cells)
	// A key's code is that of a spelling which matches only if case is ignored.
	spellings := make([]string, len(keys))
	for i, key := range keys {
		spellings[i] = findOtherSpelling(key, cells)
	}
	unseenCell := "longer than " + slices.MaxFunc(cells, func(a, b string) int { return len(a) - len(b) })
	var records []map[string]any
	for _, text := range slices.Concat(spellings, cells, []string{unseenCell}) {
		records = append(records, map[string]any{field.Name: text})
	}
	table, err := data.FromRecords(records, data.Options{Expect: []data.Field{field}})
	if err != nil {
		return "", err
	}
	codes := computeLevelCodes(f, table.Columns[0])
	keyCodes, cellCodes := codes[:len(keys)], codes[len(keys):]

	const notFound = -1
	var exactCells []string
	var exactCodes []int64
	for i, text := range cells {
		if keyIndex, _ := slices.BinarySearch(keys, toLowerASCII(text)); keyCodes[keyIndex] != cellCodes[i] {
			exactCells = append(exactCells, text)
			exactCodes = append(exactCodes, cellCodes[i])
		}
	}
	found := e.lookUp(e.toLower(x), keys, keyCodes, codes[len(codes)-1])
	if exactCells == nil {
		return found, nil
	}
	exact := e.lookUp(x, exactCells, exactCodes, notFound)
	return e.op("Where", e.op("Equal", exact, scalar(&e.builder, int64(notFound))), found, exact), nil
}

// toLower returns x, of shape [N], with its ASCII letters in lower case. A runtime may lack any locale that has other letters.
func (b *builder) toLower(x string) string {
	// StringNormalizer does not keep an empty tensor empty, so it gets one more element.
	padded := b.opWith("Concat", integer("axis", 0), list(b, "x"), x)
	attributes := slices.Concat(text("case_change_action", "LOWER"), text("locale", "C"), integer("is_case_sensitive", 1))
	return b.op("Slice", b.opWith("StringNormalizer", attributes, padded), list(b, int64(1)), list(b, int64(math.MaxInt64)))
}

// listKnownCells returns the levels and the spellings of a missing cell, sorted and without duplicates.
func listKnownCells(f *preprocess.Feature, field data.Field) []string {
	cells := slices.Concat(f.ListLevels(), (*cell.Spelling)(&field.Spelling).MissingWords())
	if field.Spelling.Digits > 0 {
		for _, level := range f.ListLevels() {
			cells = append(cells, level+".0") // as pandas writes integer codes
		}
	}
	for _, text := range cells {
		cells = append(cells, " "+text) // as in a file with a space after its commas, which ONNX cannot trim
	}
	slices.Sort(cells)
	return slices.Compact(cells)
}

// listLowerCaseKeys returns what toLower makes of each of cells in any letter case, sorted and without duplicates.
func listLowerCaseKeys(cells []string) (keys []string) {
	for _, text := range cells {
		for _, variant := range listCaseVariants(text) {
			keys = append(keys, toLowerASCII(variant))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// listCaseVariants returns text with its non-ASCII letters in every combination of cases.
// If those are too many, it returns text as it is, and in lower, upper, sentence and title case.
func listCaseVariants(text string) []string {
	const maxVariants = 256
	variants := []string{""}
	for _, letter := range text {
		var extended []string
		for _, prefix := range variants {
			extended = append(extended, prefix+string(unicode.ToLower(letter)))
			if upper := unicode.ToUpper(letter); letter > unicode.MaxASCII && upper != unicode.ToLower(letter) {
				extended = append(extended, prefix+string(upper))
			}
		}
		variants = extended
		if len(variants) > maxVariants {
			lower := strings.ToLower(text)
			return []string{text, lower, strings.ToUpper(text), capitalize(lower, false), capitalize(lower, true)}
		}
	}
	return append(variants, text)
}

// capitalize returns text with its first letter in upper case, or that of every word.
func capitalize(text string, everyWord bool) string {
	isDue := true
	return strings.Map(func(letter rune) rune {
		if !unicode.IsLetter(letter) {
			isDue = isDue || everyWord
			return letter
		}
		if isDue {
			isDue = false
			return unicode.ToUpper(letter)
		}
		return letter
	}, text)
}

// findOtherSpelling returns key with other ASCII letter cases, so that it is not among the sorted cells, if that is possible.
func findOtherSpelling(key string, cells []string) string {
	spelling := []byte(key)
	for i := len(spelling) - 1; i >= 0; i-- {
		if _, isKnown := slices.BinarySearch(cells, string(spelling)); !isKnown {
			break
		}
		if 'a' <= spelling[i] && spelling[i] <= 'z' {
			spelling[i] -= 'a' - 'A'
		}
	}
	return string(spelling)
}

func toLowerASCII(text string) string {
	return strings.Map(func(letter rune) rune {
		if letter > unicode.MaxASCII {
			return letter
		}
		return unicode.ToLower(letter)
	}, text)
}
