package preprocess

import (
	"testing"
	"time"

	"github.com/percept/percept/data"
)

func TestDatesBecomeATrendAndTheCyclesThatTheySpan(t *testing.T) {
	days := generateDays(30)
	encoder := learnDefaultEncoder(t, data.Dates("d", days))
	assertEqual(t, encoder.InputNames()[:3], []string{"d", "d sine of week", "d cosine of week"})
	assertEqual(t, encoder.Width(), 7)
	// 1000 weeks later, the trend is clamped and the weekday is the same.
	rows := encodeAndScale(t, encoder, data.Dates("d", []time.Time{days[29], days[29].AddDate(0, 0, 7000)}))
	assertEqual(t, rows[1], rows[0])
}
