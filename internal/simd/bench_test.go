package simd

import "testing"

// BenchmarkPeak multiplies matrices that stay in the first-level cache, which gives one core's peak.
func BenchmarkPeak(b *testing.B) {
	const rows, depth, cols = 12, 64, 64
	x, w, c := Packed(rows, depth).New(), Packed(depth, cols).New(), Packed(rows, cols).New()
	for _, p := range listInstructionSets() {
		b.Run(p.String(), func(b *testing.B) {
			runWithInstructionSet(p, func() {
				for b.Loop() {
					Product(&c, &x, &w, &c, NoLowerBound)
				}
			})
			b.ReportMetric(2*rows*depth*cols*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOPS")
		})
	}
}
