package cell

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestQuantitiesConvertToTheColumnsUnit(t *testing.T) {
	seconds := Spelling{Unit: SecondUnit}
	for _, c := range []struct {
		spelling Spelling
		expected map[string]float64
	}{
		{seconds, map[string]float64{
			"1:05:00": 3900, "01:05": 3900, "1:23.5": 83.5, "-0:00:01.25": -1.25, "100:00:00": 360_000,
			"12:30 AM": 1800, "12:00:01pm": 43_201, "9 PM": 75_600, "14h30": 52_200,
			"3h 22m": 12_120, "1 day, 2 hours and 3 minutes": 93_780, "-1h5m0.5s": -3900.5, "45 min": 2700, "250ms": 0.25,
			"0 days 01:00:00": 3600, "-1 days +23:00:00": -3600, "-1 day, 23:00:00": -3600, "-1 days -02:00:00": -93_600,
			"PT1H5M": 3900, "P-1DT23H0M0S": -3600, "12": 12, "3h\u00a022m": 12_120,
		}},
		{Spelling{Unit: SecondUnit, MinutesFirst: true}, map[string]float64{"4:13": 253, "1:00:00": 3600}},
		{Spelling{Unit: "min"}, map[string]float64{"1h 30m": 90, "1:30:00": 90, "2 hours": 120}},
		{Spelling{Unit: "€"}, map[string]float64{"€95.5M": 95.5e6, "€1.1m": 1.1e6, "565K€": 565e3}},
		{Spelling{Unit: "€"}, map[string]float64{"1,2 Mio. €": 1.2e6, "-€3bn": -3e9}},
		{Spelling{}, map[string]float64{"565K": 565e3, "1.2 million": 1.2e6, "$4.1B": 4.1e9, "3万": 3e4, "96%": 96}},
		{Spelling{Multipliers: true}, map[string]float64{"1.2m": 1.2e6, "7B": 7e9}},
		{Spelling{Unit: "Lakh"}, map[string]float64{"1.58 Cr": 158, "5.5 Lakh": 5.5}},
		{Spelling{Percent: true}, map[string]float64{"250%": 2.5, "7.1%": 0.071}},
		{Spelling{Magnitudes: Magnitudes{Median: 0.9, Max: 1.3}}, map[string]float64{"96%": 0.96, "1%": 0.01}},
		{Spelling{Magnitudes: Magnitudes{Median: 3, Max: 5}}, map[string]float64{"4%": 4, "400%": 4}},
	} {
		for text, expected := range c.expected {
			reading, isParsed := Quantity(text)
			actual, isConverted := c.spelling.Convert(reading.Under(reading.Only()), reading.Unit)
			if !isParsed || !isConverted || actual != expected {
				t.Errorf("%q under %+v = %v (%v, %v), expected %v", text, c.spelling, actual, isParsed, isConverted, expected)
			}
		}
	}
}

func TestOtherCellsAreNoQuantities(t *testing.T) {
	for _, text := range []string{
		"2:1", "1:75", "1:02:03:04", "13:00 PM", "22m 3h", "3h 2x", "P1D", "PT", "--1:00", "B5M", "€1e308M",
	} {
		if reading, ok := Quantity(text); ok {
			t.Errorf("%q is read as %+v", text, reading)
		}
	}
}

func TestIncompatibleUnitsAreNotConverted(t *testing.T) {
	for unit, spelling := range map[string]Spelling{
		"m": {}, ClockUnit: {}, "K": {Legacy: true}, "g": {Unit: "kg"}, "$": {Unit: "€"}, "h": {Unit: "min", Legacy: true},
	} {
		if v, ok := spelling.Convert(1, unit); ok {
			t.Errorf("1 %s under %+v = %v", unit, spelling, v)
		}
	}
}

func TestDatesKeepTheirOffsets(t *testing.T) {
	const hour = 3600
	for text, expected := range map[string]struct {
		wallClock string
		offset    int32
	}{
		"13jun2022":                          {"2022-06-13", NoOffset},
		"13JUN22:10:30:00":                   {"2022-06-13 10:30:00", NoOffset},
		"20210106T054840":                    {"2021-01-06 05:48:40", NoOffset},
		"20210106T0548Z":                     {"2021-01-06 05:48:00", 0},
		"01/2021":                            {"2021-01-01", NoOffset},
		"2021/03":                            {"2021-03-01", NoOffset},
		"10/Oct/2000:13:55:36 -0700":         {"2000-10-10 13:55:36", -7 * hour},
		"2024-01-31 10:00:00.5+05:30":        {"2024-01-31 10:00:00.5", 5.5 * hour},
		"2024-01-31 10:00:00+09":             {"2024-01-31 10:00:00", 9 * hour},
		"2024-01-31 10:00:00 +0900 JST":      {"2024-01-31 10:00:00", 9 * hour},
		"2024-01-31T10:00+09:00[Asia/Tokyo]": {"2024-01-31 10:00:00", 9 * hour},
		"Jan 31, 2024 10:00 PM GMT-3":        {"2024-01-31 22:00:00", -3 * hour},
		"2024-01-31 10:00 EST":               {"2024-01-31 10:00:00", -5 * hour},
		"Wed, 31 Jan 2024 10:00:00 IST":      {"2024-01-31 10:00:00", NoOffset},
	} {
		reading, ok := Date(text, false)
		if !ok || FormatDate(reading.Under(reading.Only())) != expected.wallClock || reading.Offset != expected.offset {
			t.Errorf("%q is read as %+v (%v), expected %+v", text, reading, ok, expected)
		}
	}
	for _, text := range []string{"1/4000", "13/2021", "MARCH1", "2024-01-31 10:00:00+25:00"} {
		if _, ok := Date(text, false); ok {
			t.Errorf("%q is read as a date", text)
		}
	}
}

func TestEveryMissingWordIsMissing(t *testing.T) {
	for _, word := range missingWords {
		if !Missing(word) {
			t.Errorf("%q is not missing", word)
		}
	}
}

func TestZonesAgreeWithTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"UTC", "-03:30", "Asia/Tokyo", "Europe/Berlin", "Australia/Lord_Howe", "Africa/Casablanca"} {
		location, err := LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		zone := NewZone(location)
		for range 2000 {
			instant := time.Unix(random.Int64N(8e9)-4e9, 0)
			if actual, expected := zone.Convert(float64(instant.Unix()), 0), Seconds(instant.In(location)); actual != expected {
				t.Fatalf("%v in %s is %s, expected %s", instant.UTC(), name, FormatDate(actual), FormatDate(expected))
			}
		}
	}
}
