package typing

import (
	"iter"
	"strings"
	"time"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// candidateZones has a zone for each common daylight saving rule. The first that has all of a column's offsets is chosen,
// so a more populous zone precedes the others with its offset, even if it has no daylight saving.
const candidateZones = `America/New_York America/Los_Angeles America/Chicago America/Denver America/Sao_Paulo America/Anchorage
	America/Halifax America/St_Johns America/Mexico_City America/Santiago America/Asuncion America/Havana
	Europe/Berlin Europe/London Asia/Dubai Europe/Moscow Europe/Athens Europe/Istanbul Atlantic/Azores
	Asia/Jerusalem Asia/Beirut Asia/Tehran Africa/Cairo Africa/Casablanca Australia/Sydney Australia/Adelaide Pacific/Auckland`

// InferZone returns the one time zone that the dates of c are in, apart from any in UTC. It returns nil if they have
// no offsets, or the offsets of several zones.
func InferZone(c *draft.Column) *cell.Zone {
	if len(c.Offsets) == 0 {
		return nil
	}
	if c.Offsets.IsUTC() && (c.Location == nil || c.Location == time.UTC) {
		return &cell.Zone{Name: "UTC"}
	}
	offset := 0 // the first that is not zero
	for _, offset = range c.ZonedRows() {
		if offset != 0 {
			break
		}
	}
	var partialMatch *cell.Zone
	for zone := range listCandidateZones(c.Location, offset) {
		matchesLocal, matchesUTC := compareOffsets(c, zone)
		if matchesLocal && matchesUTC {
			return zone
		}
		if matchesLocal && partialMatch == nil {
			partialMatch = zone
		}
	}
	return partialMatch
}

// learnZone gives a converted training column the zone of its offsets, unless an option gave it one.
func (r *Rule) learnZone(c *draft.Column, sheet *draft.Sheet) {
	if len(c.Offsets) == 0 {
		return
	}
	meaning := "has the offsets of several time zones, so each time is read as written"
	if r.Zone = InferZone(c); r.Zone != nil {
		meaning = "is in the time zone " + r.Zone.Name
		c.ConvertDates(r.Zone)
	}
	note := diagnostic.Infof(readcode.InferredFormat, "column %s %s", cell.Quote(r.Name), meaning)
	sheet.AddNote(note.WithOverride("data.Options.TimeZone"))
}

// countIgnoredOffsets counts the dates of a converted column of new data whose field has no zone to convert them to.
func (r *Rule) countIgnoredOffsets(c *draft.Column, sheet *draft.Sheet) {
	if len(c.Offsets) == 0 || r.Legacy {
		return
	}
	count := 0
	for range c.ZonedRows() {
		count++
	}
	subject := "times of column " + cell.Quote(r.Name) + " whose offset is ignored, as training showed no single time zone"
	sheet.Count(subject, count, draft.Origin{})
}

// listCandidateZones yields the declared zone if it has a name, then candidateZones, and then a zone of the fixed offset.
func listCandidateZones(declared *time.Location, offset int) iter.Seq[*cell.Zone] {
	return func(yield func(*cell.Zone) bool) {
		if declared != nil && declared.String() != "" && !yield(cell.NewZone(declared)) {
			return
		}
		for name := range strings.FieldsSeq(candidateZones) {
			// Without a time zone database, only a fixed offset is inferred.
			if location, err := time.LoadLocation(name); err == nil && offset != 0 && !yield(cell.NewZone(location)) {
				return
			}
		}
		yield(&cell.Zone{Name: cell.FormatOffset(offset), Offset: offset})
	}
}

// compareOffsets reports whether zone has the offset of each date of c that is not in UTC, and of each that is.
func compareOffsets(c *draft.Column, zone *cell.Zone) (matchesLocal, matchesUTC bool) {
	matchesUTC = true
	for row, offset := range c.ZonedRows() {
		if zone.GetOffset(c.Values.At(row)-float64(offset)) == offset {
			continue
		}
		if offset != 0 {
			return false, false
		}
		matchesUTC = false
	}
	return true, matchesUTC
}

// The dates of a recent column are at most maxRecentAge years old. Its two-digit years may be up to maxYearsAhead
// in the future, as due dates are. Those of any other column are never in the future.
const (
	maxRecentAge  = 60
	maxYearsAhead = 10
)

// ChooseLastYear returns cell.Spelling.LastYear for a column whose earliest date is at the given Unix time.
func ChooseLastYear(earliest float64) int {
	currentYear := time.Now().Year()
	if getYear(earliest) < currentYear-maxRecentAge {
		return currentYear
	}
	return currentYear + maxYearsAhead
}

func getYear(seconds float64) int { return time.Unix(int64(seconds), 0).UTC().Year() }

// settleLastYear replaces the provisional LastYear, under which a training column was surveyed or parsed.
func (r *Rule) settleLastYear(c *draft.Column) {
	earliest := r.survey.minValue
	if c.Kind == draft.Date {
		earliest, _ = c.Values.Range()
	}
	if r.survey.hasShortYear && r.isProvisional(earliest) { // as birth years from 40 to 60 would be
		r.LastYear -= maxYearsAhead
	} else if c.Values.Missing() < c.Len() {
		r.LastYear = ChooseLastYear(earliest)
	}
}

// isProvisional reports whether a date with a two-digit year is in a future year, so that settleLastYear may move it.
func (r *Rule) isProvisional(seconds float64) bool {
	return getYear(seconds) > r.LastYear-maxYearsAhead
}
