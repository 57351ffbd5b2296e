package playground_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/percept/percept/internal/cli"
)

type reading struct {
	Rows, Usable int
	Data         dataset
}

func TestUploadsBecomePoints(t *testing.T) {
	const pets = "name;age;size;kind\nRex;1,5;2;dog\nTom;3;;cat\nKit;2;4;cat\nBo;0,5;6;dog\nAl;1;1;dog\nEd;2;2;dog\n"
	for _, test := range []struct{ query, file, want string }{
		{"", pets, "{6 5 { [age size] kind [cat dog] [[1.5 2 1] [2 4 0] [0.5 6 1] [1 1 1] [2 2 1]]}}"},
		{"across=2&up=1&class=-1", pets, "{6 5 { [size age]  [] [[2 1.5 0] [4 2 0] [6 0.5 0] [1 1 0] [2 2 0]]}}"},
		{"", "a,b,y\n0,0,10\n0,1,9\n", "{2 2 { [a b] y [9 10] [[0 0 1] [0 1 0]]}}"},
		{"", "a,b\n100,7\n300,7\n", "{2 2 { [a (z) b (z)]  [] [[-1 0 0] [1 0 0]]}}"},
		{"standardise=false", "a,b\n100,7\n300,7\n", "{2 2 { [a b]  [] [[100 7 0] [300 7 0]]}}"},
		{"", "id,y,a,b\n1,0,1,9\n2,1,2,8\n3,0,3,7\n4,1,4,6\n5,0,5,5\n6,1,6,3\n", "{6 6 { [a b] y [0 1] [[1 9 0] [2 8 1] [3 7 0] [4 6 1] [5 5 0] [6 3 1]]}}"},
		{"encoding=gbk", "\xb8\xdf,b\n1,2\n3,4\n", "{2 2 { [高 b]  [] [[1 2 0] [3 4 0]]}}"},
	} {
		var got reading
		if call(t, cli.Playground(), "csv?"+test.query, []byte(test.file), &got); fmt.Sprint(got) != test.want {
			t.Errorf("%q with %q gave %v", test.file, test.query, got)
		}
	}
}

func TestALongFileIsSampledThroughout(t *testing.T) {
	file := []byte("x,y,half\n")
	for i := range 5000 {
		file = fmt.Appendf(file, "%d,%d,%s\n", i%9, i%7, []string{"early", "late"}[i/2500])
	}
	var got reading
	call(t, cli.Playground(), "csv", file, &got)
	late := 0.0
	for _, p := range got.Data.Points {
		late += p[2]
	}
	if got.Usable != 5000 || len(got.Data.Points) != 200 || !near(late, 100, 25) {
		t.Errorf("of %d rows it took %d, and %g from the second half", got.Usable, len(got.Data.Points), late)
	}
}

func TestUploadNotesOmitUnavailableOptions(t *testing.T) {
	var response struct{ Notes []string }
	call(t, cli.Playground(), "csv", []byte("1,2\n3,5\n"), &response)
	expected := []string{"cells are separated by commas; there is no header, so the columns go by position"}
	if !slices.Equal(response.Notes, expected) {
		t.Errorf("got the notes %q, expected %q", response.Notes, expected)
	}
}

func TestBadUploadsAreExplained(t *testing.T) {
	server := cli.Playground()
	for _, test := range []struct{ query, file, want string }{
		{"", "a,b\nx,1\ny,2\n", "two columns of numbers"},
		{"across=7", "a,b\n1,2\n3,4\n", "choose another"},
		{"class=2", "a,b,c\n1,2,x\n3,4,x\n", "from 2 to 5 values"},
		{"standardise=false", "a,b\n1,2\n3,4000\n", "standardise"},
		{"", "\xb8\xdf,b\n1,2\n", "name its encoding above"},
		{"encoding=gbk", "a,b\n\xba\xc3\xb9\n", "name its true encoding above"},
		{"", "a,b\n1,2\n3\n4,5\n", "correct the line, or check its quotes"},
		{"", "a,b,day\n1,2,01/02/2024\n", "write dates like 2024-12-31"},
		{"name=a.zip", "PK\x03\x04", "a.zip is not text"},
		{"", strings.Repeat("1,", 9000), "save only the columns"},
	} {
		refused(t, send(server, "csv?"+test.query, []byte(test.file)), 400, test.want)
	}
	refused(t, send(server, "csv", bytes.Repeat([]byte("1,2\n"), 2<<20+1)), 413, "up to 8 MB")
}
