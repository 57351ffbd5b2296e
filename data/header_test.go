package data_test

import (
	"strings"
	"testing"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/read/readtest"
)

func listFields(table *data.Table) (fields []data.Field) {
	for _, column := range table.Columns {
		fields = append(fields, column.Field)
	}
	return fields
}

func TestHeadersOfSeveralRowsReadAlikeInTrainingAndPrediction(t *testing.T) {
	const groupRows = "a,1.5,2.5,3.5,4.5\nb,5.5,6.5,7.5,8.5\n"
	formatGroups := func(names ...string) string {
		return "shop category a|b; " + names[0] + " number 1.5|5.5; " + names[1] + " number 2.5|6.5; " +
			names[2] + " number 3.5|7.5; " + names[3] + " number 4.5|8.5"
	}
	quarters := formatGroups("Sales Q1", "Sales Q2", "Cost Q1", "Cost Q2")
	for _, c := range []struct{ name, header, rows, expected string }{
		{
			name: "TOA5",
			header: "\"TOA5\",\"North\",\"CR1000\",\"12\",\"Std.32\",\"CPU:a.CR1\",\"567\",\"Hourly\"\n" +
				"TIMESTAMP,AirT\nTS,Deg C\n,Avg\n",
			rows: "2024-01-13,1.5\n2024-01-14,NAN\n", expected: "TIMESTAMP date 2024-01-13|2024-01-14; AirT number 1.5|",
		},
		{
			name: "TOA5 without processing", header: "TOA5,North,CR1000\nTIMESTAMP,AirT\nTS,\n,\n",
			rows: "2024-01-13,1.5\n2024-01-14,2\n", expected: "TIMESTAMP date 2024-01-13|2024-01-14; AirT number 1.5|2",
		},
		{
			name:   "Qualtrics",
			header: "Q1,Q2\n\"Which\ncity?\",Why?\n" + `"{""ImportId"":""QID1""}","{""ImportId"":""QID2_TEXT""}"` + "\n",
			rows:   "Oslo,sea\nRome,sun\n", expected: "Q1 category Oslo|Rome; Q2 category sea|sun",
		},
		{
			name: "questions", header: "Q1,Q2,Q3\nHow old are you?,Your score?,Would you return?\n",
			rows: "31,5,Yes\n45,2,No\n", expected: "Q1 number 31|45; Q2 number 5|2; Q3 category Yes|No",
		},
		{
			name:   "SurveyMonkey",
			header: "Respondent ID,Age?,Pets?,,City?,\n,Open-Ended Response,Cat,Dog,Response,Other\n",
			rows:   "119,31,Cat,,Oslo,\n112,45,Cat,Dog,,Rome\n",
			expected: "Respondent ID number 119|112; Age? number 31|45; Pets? Cat category Cat|Cat; Pets? Dog category |Dog; " +
				"City? category Oslo|; City? Other category |Rome",
		},
		{
			name:   "SurveyMonkey without ids, under a title",
			header: "My survey,,\n\nAge?,Pets?,\nOpen-Ended Response,Cat,Dog\n", rows: "31,Cat,\n45,Cat,Dog\n",
			expected: "Age? number 31|45; Pets? Cat category Cat|Cat; Pets? Dog category |Dog",
		},
		{
			name: "pandas with two index levels", header: ",,x,x\n,,min,max\nshop,kind,,\n", rows: "a,u,1.5,2\na,v,3.5,7\n",
			expected: "shop category a|a; kind category u|v; min number 1.5|3.5; max number 2|7",
		},
		{name: "merged cells", header: "shop,Sales,,Cost,\n,Q1,Q2,Q1,Q2\n", rows: groupRows, expected: quarters},
		{name: "groups above", header: "Report,,,,\n,Sales,,Cost,\nshop,Q1,Q2,Q1,Q2\n", rows: groupRows, expected: quarters},
		{name: "pandas", header: ",Sales,Sales,Cost,Cost\n,Q1,Q2,Q1,Q2\nshop,,,,\n", rows: groupRows, expected: quarters},
		{
			name: "years", header: "shop,Sales,,Cost,\n,2023,2024,2023,2024\n", rows: groupRows,
			expected: formatGroups("Sales 2023", "Sales 2024", "Cost 2023", "Cost 2024"),
		},
		{
			name: "distinct names", header: "shop,Size,,Money,\n,width,depth,price,tax\n", rows: groupRows,
			expected: formatGroups("width", "depth", "price", "tax"),
		},
		{
			name: "groups of words", header: "From,,To,\ncity,code,city,code\n", rows: "Oslo,NO,Rome,IT\nLyon,FR,Bonn,DE\n",
			expected: "From city category Oslo|Lyon; From code category NO|FR; " +
				"To city category Rome|Bonn; To code category IT|DE",
		},
		{
			name: "row names", header: "x,y\n", rows: "7,0.5,a\n2,1.5,b\n9,2.5,a\n4,3.5,b\n5,4.5,a\n",
			expected: "row id 7|2|9|4|5; x number 0.5|1.5|2.5|3.5|4.5; y category a|b|a|b|a",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			table, err := read(c.header + c.rows)
			readtest.Check(t, table, err, c.expected)
			options := predicting("", listFields(table)...)
			predicted, err := read(c.header+c.rows, options)
			readtest.Check(t, predicted, err, c.expected)
			firstRow, _, _ := strings.Cut(c.rows, "\n")
			predicted, err = read(c.header+firstRow, options)
			readtest.Check(t, predicted, err, readtest.Show(table.Select([]int{0})))
		})
	}
}

func TestHeaderOfSeveralRowsTakesTheModelsNames(t *testing.T) {
	const text = "Sales,,Cost\nQ1,Q2,Q1\n1,2,3\n"
	run(t, []readCase{
		{
			name: "numbered", text: text,
			options:  predicting("", data.Field{Name: "Q1"}, data.Field{Name: "Q2"}, data.Field{Name: "Q1_2"}),
			expected: "Q1 number 1; Q2 number 2; Q1_2 number 3",
		},
		{
			name: "joined", text: text, options: predicting("", data.Field{Name: "Sales Q1"}, data.Field{Name: "Sales Q2"}),
			expected: "Sales Q1 number 1; Sales Q2 number 2; Cost category 3",
		},
	})
}

func TestFirstRowIsNotTakenForHeader(t *testing.T) {
	run(t, []readCase{
		{
			name: "an answer named Response", text: "a,b\nResponse,Response\nRequest,Response\n",
			expected: "a category Response|Request; b category Response|Response",
		},
		{
			name: "an unnamed column", text: "a,,c\nx,2023,\ny,2024,3\n",
			expected: "a category x|y; column 2 number 2023|2024; c number |3",
		},
		{name: "decimal commas", text: "n,price\n1,5,25\n2,7,5\n3,1,5\n4,2,5\n5,3,5\n", expected: "error: line 2 ... found 3"},
	})
}

func TestOneOtherRowDoesNotMakeARowOfLabels(t *testing.T) {
	run(t, []readCase{{
		name: "two rows", text: "h,w,y\nlow,high,x\n3,4,z\n", expected: "h category low|3; w category high|4; y category x|z",
	}})
}

func TestPivotTables(t *testing.T) {
	const body = "size,1,2,1,2\ncity,,,,\nLyon,0.5,2,1,7\nNice,1.5,1,2,8\n"
	const expected = "size city category Lyon|Nice; mean 1 number 0.5|1.5; mean 2 number 2|1; " +
		"max 1 number 1|2; max 2 number 7|8"
	run(t, []readCase{
		{name: "repeated groups", text: ",mean,mean,max,max\n" + body, expected: expected},
		{name: "merged groups", text: ",mean,,max,\n" + body, expected: expected},
		{
			name: "words", text: ",mean,mean,max,max\n" + strings.Replace(body, "1,2,1,2", "s,t,s,t", 1),
			expected: "size category Lyon|Nice; mean s number 0.5|1.5; mean t number 2|1; max s number 1|2; max t number 7|8",
		},
	})
}
