package preprocess

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/parallel"
)

// Text is encoded as the L2-normalized tf-idf of its terms: words and character n-grams.
// The n-grams need no spaces between words, so they also work for Chinese.
type Text struct {
	Terms     []uint32 `json:"terms"`     // the vocabulary as hashes, ascending
	Documents []int    `json:"documents"` // the number of training rows that had each term
	Rows      int      `json:"rows"`      // the number of training rows

	vocabulary termTable // maps a hash to 1 + its index in Terms
	idf        []float32 // the inverse document frequency of each term
	counters   sync.Pool // of *termCounter
}

// maxTerms is the maximum size of a vocabulary.
const maxTerms = 1 << 16

type textKind struct{}

func (textKind) describe() kindDescription {
	return kindDescription{name: "text", columnType: data.Text}
}

func (textKind) getEncoding(feature Feature) (encoding, bool) {
	return feature.Text, feature.Text != nil
}

func (textKind) addSizeEstimate(estimate *sizeEstimate, column *data.Column) {
	const maxTermsPerByte = 4
	estimate.width += maxTerms
	texts := column.Levels()
	for _, text := range texts {
		estimate.meanNonZeros += maxTermsPerByte * float64(len(text)) / float64(len(texts))
	}
}

func (textKind) learn(ctx context.Context, input learnInput) (learnResult, error) {
	frequencies := countDocumentFrequencies(ctx, input.column, input.rows, input.config.Threads)
	// A term that occurs in one row could only help to memorize that row.
	terms := slices.DeleteFunc(frequencies.entries, func(term termEntry) bool { return term.value <= 1 })
	if len(terms) == 0 || ctx.Err() != nil {
		return learnResult{}, ctx.Err()
	}
	if len(terms) > maxTerms {
		slices.SortFunc(terms, func(a, b termEntry) int {
			return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.hash, b.hash))
		})
		terms = terms[:maxTerms]
	}
	slices.SortFunc(terms, func(a, b termEntry) int { return cmp.Compare(a.hash, b.hash) })
	text := &Text{Rows: len(input.rows)}
	result := learnResult{feature: Feature{Text: text}}
	for _, term := range terms {
		text.Terms = append(text.Terms, term.hash)
		text.Documents = append(text.Documents, int(term.value))
		result.meanNonZeros += float64(term.value) / float64(len(input.rows))
	}
	return result, nil
}

// countDocumentFrequencies returns the number of rows that have each term. The result is incomplete if ctx is cancelled.
func countDocumentFrequencies(ctx context.Context, column *data.Column, rows []int32, threadCount int) *termTable {
	const minRowsPerThread = 500
	workerCount := max(min(threadCount, len(rows)/minRowsPerThread), 1)
	tables := make([]termTable, workerCount)
	parallel.ForEachWorker(workerCount, func(workerIndex int) {
		start, end := parallel.Partition(len(rows), 1, workerIndex, workerCount)
		tables[workerIndex] = countDocumentFrequenciesSerially(ctx, column, rows[start:end])
	})
	total := &tables[0]
	for i := 1; i < workerCount; i++ {
		total.addTable(&tables[i])
	}
	return total
}

func countDocumentFrequenciesSerially(ctx context.Context, column *data.Column, rows []int32) termTable {
	const hashesPerChunk = 1024 // bounds the entries that are reserved for a long text
	var frequencies termTable
	var hashes []uint32
	for _, row := range rows {
		if ctx.Err() != nil {
			break
		}
		hashes = appendTermHashes(hashes[:0], column.String(int(row)))
		for chunk := range slices.Chunk(hashes, hashesPerChunk) {
			frequencies.reserveEntries(len(chunk))
			for _, hash := range chunk {
				if entry := frequencies.findEntry(hash); entry.lastRow != row+1 {
					frequencies.incrementEntry(entry, hash, 1)
					entry.lastRow = row + 1
				}
			}
		}
	}
	return frequencies
}

// appendTermHashes appends a hash for each word of text, and for each n-gram of two to four characters
// between spaces. A Chinese character counts as a word. Saved models depend on these hashes.
func appendTermHashes(hashes []uint32, text string) []uint32 {
	// The hash is FNV-1a over characters.
	const (
		wordSeed  = 0x811c9dc5
		ngramSeed = 0x5bd1e995
		prime     = 16777619
	)
	var buffer [32]rune
	for field := range strings.FieldsSeq(norm.NFKC.String(text)) {
		characters := append(buffer[:0], ' ')
		for _, r := range field {
			characters = append(characters, unicode.ToLower(r))
		}
		characters = append(characters, ' ')
		wordHash := uint32(wordSeed)
		for i, r := range characters {
			isHan := r >= 0x2e80 && unicode.Is(unicode.Han, r)
			if !isHan && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) {
				wordHash = (wordHash ^ uint32(r)) * prime
			} else if wordHash != wordSeed {
				hashes = append(hashes, wordHash)
				wordHash = wordSeed
			}
			if isHan {
				hashes = append(hashes, (wordSeed^uint32(r))*prime)
			}
			ngramHash := (ngramSeed ^ uint32(r)) * prime
			for _, next := range characters[i+1 : min(i+4, len(characters))] {
				ngramHash = (ngramHash ^ uint32(next)) * prime
				hashes = append(hashes, ngramHash)
			}
		}
	}
	return hashes
}

func (t *Text) width() int { return len(t.Terms) }

func (t *Text) effectiveWidth() int { return t.width() }

func (t *Text) formatInputSuffix(inputIndex int) string {
	return fmt.Sprintf(" term %08x", t.Terms[inputIndex])
}

func (t *Text) prepare() error {
	if len(t.Documents) != len(t.Terms) {
		return fmt.Errorf("got %d document frequencies for %d terms", len(t.Documents), len(t.Terms))
	}
	if t.idf != nil { // another encoder shares t, and may be using it
		return nil
	}
	t.vocabulary.reserveEntries(len(t.Terms))
	t.idf = make([]float32, len(t.Terms))
	t.counters.New = func() any { return newTermCounter(len(t.Terms)) }
	for i, hash := range t.Terms {
		*t.vocabulary.findEntry(hash) = termEntry{hash: hash, value: int32(i + 1)}
		t.idf[i] = float32(1 + math.Log(float64(1+t.Rows)/float64(1+t.Documents[i])))
	}
	return nil
}

func (t *Text) encode(text string, out *writer) {
	counter := t.counters.Get().(*termCounter)
	defer t.counters.Put(counter)
	counter.hashBuffer = appendTermHashes(counter.hashBuffer[:0], text)
	for _, hash := range counter.hashBuffer {
		if value := t.vocabulary.findEntry(hash).value; value > 0 {
			counter.addTerm(int(value - 1))
		}
	}
	t.writeTFIDF(counter, out)
}

// writeTFIDF drains counter, and writes (1 + log count) * idf for each of its terms, normalized to length 1.
func (t *Text) writeTFIDF(counter *termCounter, out *writer) {
	termIndices, weights := counter.drainCounts()
	var sumOfSquares float64
	for i, count := range weights {
		weights[i] = float64(t.idf[termIndices[i]])
		if count > 1 {
			weights[i] *= 1 + math.Log(count)
		}
		sumOfSquares += weights[i] * weights[i]
	}
	length := math.Sqrt(sumOfSquares)
	for i, weight := range weights {
		out.setInput(int(termIndices[i]), float32(weight/length))
	}
}

func (*Text) tryEncodeFirstCell(*data.Column, *writer) bool { return false }

func (t *Text) bind(_ *data.Table, column *data.Column) (binding, error) {
	if column.Type == data.Vector {
		return binding{}, fmt.Errorf("column %q holds vectors, expected text", column.Name)
	}
	return binding{encodeCell: func(row int, out *writer) { t.encode(column.String(row), out) }}, nil
}

// newReplaySampler draws as many terms as the mean training row had, each in proportion to its document frequency.
func (t *Text) newReplaySampler(_ samplerInput, random *rand.Rand) func(*writer) {
	sampler := newWeightedSampler(t.width(), func(termIndex int) float64 { return float64(t.Documents[termIndex]) })
	termsPerRow := int(sampler.totalWeight) / max(t.Rows, 1)
	return func(out *writer) {
		counter := t.counters.Get().(*termCounter)
		defer t.counters.Put(counter)
		for range termsPerRow {
			counter.addTerm(sampler.sampleIndex(random))
		}
		t.writeTFIDF(counter, out)
	}
}

func (*Text) tryEncodeReplaySample(replaySample, *rand.Rand, *writer) bool { return false }
