//go:build browser

package playground_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/percept/percept/internal/browsertest"
)

// BenchmarkControls reports the median time from using a control until its result is painted.
// A setting trains the whole lesson again; a step only replays it.
func BenchmarkControls(b *testing.B) {
	u := visit(b, "")
	for _, lesson := range []string{"perceptron", "kernel", "delta", "backprop", "curve", "batch", "overfit", "minima", "free"} {
		u.open(lesson)
		u.click("#last")
		b.Run(lesson, func(b *testing.B) {
			times := map[string][]float64{}
			for seed := 100; b.Loop(); seed++ {
				for unit, action := range map[string]string{
					"ms/setting": fmt.Sprintf(`Object.assign(document.getElementById("set-seed"), {value: %d}).dispatchEvent(new Event("change"))`, seed),
					"ms/step":    fmt.Sprintf(`document.getElementById(%q).click()`, []string{"back", "forward"}[seed%2]),
				} {
					times[unit] = append(times[unit], browsertest.Eval[float64](u.Page, `new Promise((done) => {
						const began = performance.now();
						`+action+`;
						const look = () => document.body.ariaBusy === "true" ? requestAnimationFrame(look) : setTimeout(() => done(performance.now() - began));
						requestAnimationFrame(look);
					})`))
				}
			}
			b.ReportMetric(0, "ns/op")
			for unit, all := range times {
				slices.Sort(all)
				b.ReportMetric(all[len(all)/2], unit)
			}
		})
	}
}
