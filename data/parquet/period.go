package parquet

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

const epochYear = 1970

// periodFormats spell a pandas period, given its frequency and its ordinal since 1970, as pandas does in CSV.
var periodFormats = map[string]func(ordinal int) string{
	"D":     func(ordinal int) string { return addToEpoch(0, ordinal).Format(time.DateOnly) },
	"M":     func(ordinal int) string { return addToEpoch(ordinal, 0).Format("2006-01") },
	"Q-DEC": formatQuarter,
	"Y-DEC": formatYear,
	"A-DEC": formatYear, // before pandas 2.2
}

func addToEpoch(months, days int) time.Time { return time.Unix(0, 0).UTC().AddDate(0, months, days) }

func formatQuarter(ordinal int) string {
	const monthsPerQuarter = 3
	start := addToEpoch(monthsPerQuarter*ordinal, 0)
	return fmt.Sprintf("%dQ%d", start.Year(), 1+int(start.Month())/monthsPerQuarter)
}

func formatYear(ordinal int) string { return strconv.Itoa(epochYear + ordinal) }

// findPeriodFrequency returns the frequency of an Arrow field of the extension type pandas.period, or "".
func findPeriodFrequency(field flatTable) string {
	const maxPairCount = 16 // bounds the work for a damaged schema
	metadata := map[string]string{}
	pairCount := 0
	for pair := range field.listTables(metadataField) {
		metadata[pair.getString(keyField)] = pair.getString(valueField)
		pairCount++
		if pairCount == maxPairCount {
			break
		}
	}
	if metadata["ARROW:extension:name"] != "pandas.period" {
		return ""
	}
	var parameters struct {
		Frequency string `json:"freq"`
	}
	_ = json.Unmarshal([]byte(metadata["ARROW:extension:metadata"]), &parameters) // invalid ones leave the ordinals
	return parameters.Frequency
}
