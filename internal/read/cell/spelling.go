package cell

// Spelling is the format of a column's cells and the meaning of its values: their unit, scale and time zone.
type Spelling struct {
	DecimalComma bool   `json:"decimal_comma,omitempty"`
	Thousands    string `json:"thousands,omitempty"` // the comma or point that grouped digits

	Unit         string     `json:"unit,omitempty"`          // of the values: $, %, kg, s
	Multipliers  bool       `json:"multipliers,omitempty"`   // cells had K or M, so m and B are multipliers too
	MinutesFirst bool       `json:"minutes_first,omitempty"` // 4:13 is minutes and seconds
	Percent      bool       `json:"percent,omitempty"`       // values are fractions that were shown as percentages
	Fraction     bool       `json:"fraction,omitempty"`      // all within 0 to 1, so 50% is 0.5 and true is 1
	Magnitudes   Magnitudes `json:"magnitudes,omitzero"`     // set if the scale of a percentage depends on them

	DateOrder string `json:"date_order,omitempty"` // dmy, mdy or ymd
	LastYear  int    `json:"last_year,omitempty"`  // the latest that a two-digit year means
	Zone      *Zone  `json:"zone,omitempty"`       // of the wall-clock times; nil keeps each as written

	Digits     int      `json:"digits,omitempty"`      // levels are whole numbers, padded to this width
	False      string   `json:"false,omitempty"`       // the level that any spelling of false means
	True       string   `json:"true,omitempty"`        // the level that any spelling of true means
	Missing    []string `json:"missing,omitempty"`     // more spellings of a missing cell
	NotMissing []string `json:"not_missing,omitempty"` // default ones that are values here
	ZeroBased  bool     `json:"zero_based,omitempty"`  // LIBSVM indices start at 0

	// Legacy marks a column of a model that was saved without units and zones. Readers then convert
	// no unit, and ignore what a file declares about its zones, durations, date formats and index base.
	Legacy bool `json:"-"`
}

// Magnitudes are quantiles of the absolute values of a column, zeros excluded.
type Magnitudes struct {
	Low    float64 `json:"low"` // the 5th percentile
	Median float64 `json:"median"`
	Max    float64 `json:"max"`
}
