package preprocess

import (
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/data"
)

func TestTextsWithSharedTermsAreSimilar(t *testing.T) {
	training := []string{"Win a FREE prize!", "see you at lunch", "免费领取大奖", "中午一起吃饭"}
	encoder := learnDefaultEncoder(t, data.Texts("t", slices.Repeat(training, 2)))
	computeSimilarity := func(a, b string) float64 {
		rows := encodeAndScale(t, encoder, data.Texts("t", []string{a, b}))
		return computeDotProduct(rows[0], rows[1])
	}
	assertClose(t, "similarity in another case", computeSimilarity("win a free prize!", training[0]), 1, 1e-6)
	assertClose(t, "similarity in full width", computeSimilarity("win a free prize!", "ＦＲＥＥ prizes"), 0.75, 0.25)
	assertClose(t, "similarity in another order", computeSimilarity("免费领取大奖", "大奖免费"), 0.7, 0.3)
	assertEqual(t, computeSimilarity("免费领取大奖", "中午吃饭"), 0)
	assertEqual(t, computeSimilarity("免费领取大奖", "win a free prize!"), 0)
	assertEqual(t, computeSimilarity("", ""), 0)
}

func TestTokenizeAndKeepWords(t *testing.T) {
	text := Tokenize("Free, free 大奖!")
	assertEqual(t, text.Words, []string{"free", "大", "奖", "!"})
	assertEqual(t, strings.Fields(text.KeepWords([]int{0, 2})), []string{"Free,", "free", "奖"})
}
