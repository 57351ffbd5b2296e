package parquet_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	library "github.com/parquet-go/parquet-go"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/readtest"
)

// arrowSchema is pyarrow's encoding of list<int32>, timestamp[us, Europe/Berlin], timestamp[us], duration[ms], duration[ns].
const arrowSchema = `
/////4gBAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAUAAADgAAAAkAAAAFwAAAAwAAAABAAAAAT///8AAAESEAAAABQA
AAAEAAAAAAAAAAMAAABsYXAArv///wAAAwAs////AAABEhAAAAAYAAAABAAAAAAAAAAEAAAAd2FpdAAAAABY////VP///wAAAQoQAAAAHAAAAAQAAAAAAAAA
BQAAAG5haXZlAAYACAAGAAYAAAAAAAIAhP///wAAAQoQAAAAIAAAAAQAAAAAAAAABQAAAHN0YW1wAAAACAAMAAYACAAIAAAAAAACAAQAAAANAAAARXVyb3Bl
L0JlcmxpbgAAAND///8AAAEMFAAAACAAAAAEAAAAAQAAACgAAAAEAAAAdGFncwAAAAAEAAQABAAAABAAFAAIAAYABwAMAAAAEAAQAAAAAAABAhAAAAAgAAAA
BAAAAAAAAAAEAAAAaXRlbQAAAAAIAAwACAAHAAgAAAAAAAABIAAAAA==`

func writeWithArrowSchema(t *testing.T, schema string) *bytes.Reader {
	type row struct {
		Tags  []int32   `parquet:"tags,list"`
		Stamp time.Time `parquet:"stamp,timestamp(microsecond)"`
		Naive time.Time `parquet:"naive,timestamp(microsecond)"`
		Wait  int64     `parquet:"wait"`
		Lap   int64     `parquet:"lap"`
	}
	winter := time.Date(2024, 1, 31, 9, 0, 0, 0, time.UTC)
	summer := winter.AddDate(0, 6, 0)
	rows := []row{{[]int32{1, 2}, winter, winter, 1500, 2e9}, {[]int32{3, 4}, summer, summer, -60_000, 5e8}}
	return bytes.NewReader(write(t, rows, library.KeyValueMetadata("ARROW:schema", schema)))
}

func TestArrowSchemaGivesZonesAndDurationUnits(t *testing.T) {
	table, err := data.Read(writeWithArrowSchema(t, arrowSchema), "t.parquet", options)
	readtest.Check(t, table, err, "tags vector [1 2]|[3 4]; stamp date 2024-01-31 10:00:00|2024-07-31 11:00:00; "+
		"naive date 2024-01-31 09:00:00|2024-07-31 09:00:00; wait number 1.5|-60; lap number 2|0.5")
	zone, naiveZone := table.Columns[1].Spelling.Zone, table.Columns[2].Spelling.Zone
	if zone == nil || zone.Name != "Europe/Berlin" || naiveZone != nil {
		t.Errorf("the zones are %v and %v, expected Europe/Berlin and none", zone, naiveZone)
	}
}

func TestDurationsAreConvertedToTheExpectedUnit(t *testing.T) {
	expecting := options
	expecting.Expect = []data.Field{{Name: "wait", Spelling: data.Spelling{Unit: "min"}}}
	table, err := data.Read(writeWithArrowSchema(t, arrowSchema), "t.parquet", expecting)
	if err != nil {
		t.Fatal(err)
	}
	if actual := table.Columns[3].Number(1); actual != -1 {
		t.Errorf("-60,000 ms is %v min", actual)
	}
}

func TestLegacyFieldsIgnoreTheArrowSchema(t *testing.T) {
	legacy := options
	legacy.Expect = []data.Field{
		{Name: "stamp", Type: data.Date, Spelling: data.Spelling{Legacy: true}},
		{Name: "wait", Spelling: data.Spelling{Legacy: true}},
	}
	table, err := data.Read(writeWithArrowSchema(t, arrowSchema), "t.parquet", legacy)
	if err != nil {
		t.Fatal(err)
	}
	readtest.Mentions(t, readtest.Show(table), "stamp date 2024-01-31 09:00:00|2024-07-31 09:00:00 ... wait number 1500|-60000")
}

func TestTruncatedArrowSchemaIsAnError(t *testing.T) {
	table, err := data.Read(writeWithArrowSchema(t, strings.TrimSpace(arrowSchema)[:80]), "t.parquet", options)
	readtest.Check(t, table, err, readtest.ExpectError(readcode.CorruptFile, "t.parquet"))
}

func TestStringsAreNotGuessedToBeNumbers(t *testing.T) {
	type row struct {
		Version string `parquet:"version"`
		Price   string `parquet:"price"`
	}
	file := write(t, []row{{"1.1", "$5"}, {"1.10", "$7.50"}, {"1.2", "$9"}})
	table, err := data.Read(bytes.NewReader(file), "t.parquet", options)
	readtest.Check(t, table, err, "version category 1.1|1.10|1.2; price number 5|7.5|9")
}

// The file is pandas' to_period of 1969-11-30, 2021-04-06 and NaT at each frequency, written by pyarrow.
func TestPandasPeriodsReadAsInCSV(t *testing.T) {
	table, err := data.ReadFile("testdata/periods.parquet", options)
	readtest.Check(t, table, err, "d date 1969-11-30|2021-04-06|; m date 1969-11-01|2021-04-01|; "+
		"q category 1969Q4|2021Q2|; y number 1969|2021|")
}
