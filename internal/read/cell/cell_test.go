package cell

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

var plainNumber = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// checkCell holds each of the number parsers to strconv, and runs the others.
func checkCell(t *testing.T, s string) {
	want, err := strconv.ParseFloat(s, 64)
	valid := err == nil && plainNumber.MatchString(s)
	if got, ok := Plain(s, '.'); ok != valid || ok && got != want {
		t.Fatalf("Plain(%q) = %v, %v", s, got, ok)
	}
	if reading, ok := Number(s); valid && (!ok || reading.Under(Point) != want) || ok && math.IsInf(reading.Under(reading.Only()), 0) {
		t.Fatalf("Number(%q) = %v, %v", s, reading, ok)
	}
	if reading, ok := Quantity(s); ok && !(math.Abs(reading.Under(reading.Only())) <= maxFloat) {
		t.Fatalf("Quantity(%q) = %v", s, reading)
	}
	if reading, ok := Date(s, false); ok && math.IsNaN(reading.Under(reading.Only())) {
		t.Fatalf("Date(%q) has no value", s)
	}
	if cells, ok := Vector(nil, s); ok != (len(cells) > 0) {
		t.Fatalf("Vector(%q) = %v, %v", s, cells, ok)
	}
	if cells, ok := Vector(nil, "["+s+"]"); valid && math.Abs(want) <= math.MaxFloat32 && (!ok || cells[0] != float32(want)) {
		t.Fatalf("the vector of %q is %v", s, cells)
	}
	if s == "" || len(s) > 8 {
		return
	}
	valid = valid && !strings.ContainsAny(s, "+eE")
	text := []byte(s + ",7654321.-7654321")
	units, places, ok := Short(binary.LittleEndian.Uint64(text), len(s), '.')
	if ok != valid || ok && float64(units)/powersOfTen[places] != want {
		t.Fatalf("Short(%q) = %v, %v, %v", s, units, places, ok)
	}
	g, u, p := Grid{Text: text, Starts: []uint32{0, uint32(len(s) + 1)}, Width: 1}, []int32{0}, []uint8{0}
	if n := g.Unsigned(0, '.', u, p); (n == 1) != (ok && s[0] != '-') || n == 1 && (u[0] != units || int(p[0]) != places) {
		t.Fatalf("Unsigned(%q) = %v, %v, %v", s, n, u, p)
	}
	small := []int16{0}
	if low, high, ok := Small(&g, 0, small); ok != (Digits(s) && len(s) <= 4) || ok && (float64(small[0]) != want || low != want || high != low) {
		t.Fatalf("Small(%q) = %v, %v, %v, %v", s, small, low, high, ok)
	}
}

func FuzzCell(f *testing.F) {
	for _, s := range []string{"-12.5", "1e-3", "($1,234.50)", "1 234,5 €", "2024-01-31T10:00:00+01:00", "Jan 5th, 24 9:05 pm", "[1, nan]"} {
		f.Add(s)
	}
	f.Fuzz(checkCell)
}

func TestRandomCells(t *testing.T) {
	const alphabet = "01234567890123456789012345678901234567890123456789..--+e,/: \xae\xff"
	random := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		s := make([]byte, 1+random.IntN(2+random.IntN(20)))
		for i := range s {
			s[i] = alphabet[random.IntN(len(alphabet))]
		}
		checkCell(t, string(s))
	}
}

func TestItemsBetweenTwoFloatsRoundAsNumbersDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		v := random.Float32()
		halfway := (float64(v) + float64(math.Nextafter32(v, 2))) / 2
		checkCell(t, strconv.FormatFloat(halfway, 'f', 14+random.IntN(6), 64))
	}
}

func TestDatesAgreeWithTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for layout, convention := range map[string]Convention{
		time.RFC3339: Undecided, "2006-01-02T15:04:05.000Z": Undecided, time.DateTime: Undecided, time.RFC1123Z: Undecided, "January 2, 2006 at 3:04:05 PM": Undecided,
		"1/2/06 3:04:05pm": MonthFirst, "02/01/2006 15:04:05": DayFirst, "2.1.2006, 15:04:05": Undecided,
	} {
		for range 500 {
			want := time.Unix(random.Int64N(3e9), 0).In(time.FixedZone("", -5*3600)).Add(5 * time.Hour)
			reading, ok := Date(want.Format(layout), false)
			if !ok || reading.Under(convention) != Seconds(want) || convention == Undecided && reading.Ambiguous() {
				t.Fatalf("%q is read as %v, %v", want.Format(layout), reading, ok)
			}
		}
	}
	for _, s := range []string{"2023-02-29", "2024-13-01", "31/31/2024", "2024-01-31 25:00", "2024-01-31+00:00", "2024-01-31 10:00:01.5.", "12:30", "2024-01-31 10:00 or later"} {
		if _, ok := Date(s, false); ok {
			t.Errorf("%q is read as a date", s)
		}
	}
}
