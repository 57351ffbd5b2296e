package cli

import (
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readtest"
)

func TestInspectData(t *testing.T) {
	const mixed = "id,age,city,day,v\n1,0,b,2024-01-31,[1 2]\n2,,a\x1b,2024-02-01 10:00,\n3,0,b,2024-01-31,[1 2]\n"
	for _, c := range []struct {
		text, want string
		asJSON     bool
	}{
		{text: mixed, want: "3 rows, 5 columns, 1 duplicate row ... 0 to 0 ... 2 levels: a\ufffd, b ... 2024-01-31 to 2024-02-01 10:00:00 ... 2 wide ... is an id"},
		{text: mixed, asJSON: true, want: `{"rows":3, ... {"name":"age","type":"number","missing":1,"min":0,"max":0} ... "type":"vector","missing":1,"width":2 ... "duplicate_rows":1`},
		{text: "1 3:1 9:2\n", want: "9 wide, sparse, 2 non-zeros ... the target is y"},
	} {
		table, err := data.Read(strings.NewReader(c.text), "t.csv")
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		if err := inspectData(&out, table, c.asJSON); err != nil {
			t.Fatal(err)
		}
		readtest.Mentions(t, out.String(), c.want)
	}
}
