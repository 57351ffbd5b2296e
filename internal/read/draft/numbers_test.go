package draft

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestNumbersKeepEveryValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []int32{0, 1, 7, 255, 256, Gap, -1, math.MaxInt16, math.MinInt16, math.MinInt16 + 1, 40_000, 99_999_999, math.MaxInt32, -math.MaxInt32}
	for range 5000 {
		var all, part Numbers
		var want []float64
		reach := 1 + random.IntN(len(edges))
		for range 1 + random.IntN(5) {
			units, places := make([]int32, random.IntN(4)), random.IntN(1+random.IntN(8))
			for i := range units {
				units[i] = edges[random.IntN(reach)]
				if want = append(want, float64(units[i])/powersOfTen[places]); units[i] == Gap {
					want[len(want)-1] = math.NaN()
				}
			}
			if part.SetUnits(units, places); random.IntN(3) > 0 {
				all.Append(&part)
				continue
			}
			for i := range units {
				all.Add(part.At(i))
			}
		}
		same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
		plain := Floats(want)
		low, high := all.Range()
		wantLow, wantHigh := plain.Range()
		if all.Len() != len(want) || all.Missing() != plain.Missing() || !same(low, wantLow) || !same(high, wantHigh) {
			t.Fatalf("%v is held as %+v", want, all)
		}
		for i, v := range want {
			if !same(all.At(i), v) {
				t.Fatalf("value %d of %v is %v", i, want, all.At(i))
			}
		}
	}
}
