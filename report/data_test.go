package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// readPatients returns 60 rows. Only the first has the city firstCity, and y is "yes" in 3 whatever the inputs.
func readPatients(firstCity string) *data.Table {
	text := "diagnosis,salary,city,age,y\n"
	for row := range 60 {
		city, label := []string{"Lyon", "Nice"}[row%2], "no"
		if row == 0 {
			city = firstCity
		}
		if row%20 == 3 {
			label = "yes"
		}
		text += fmt.Sprintf("%s,%d,%s,%d,%s\n", []string{"asthma", "gout"}[row%2], 987650+row%5, city, 20+row%7, label)
	}
	return must(data.Read(strings.NewReader(text), "patients.csv"))
}

func TestReportOmitsIgnoredValuesAndRareLevels(t *testing.T) {
	options := percept.Options{Ignore: []string{"diagnosis", "salary"}, Epochs: 100}
	training := trained(t, readPatients("Vaduz"), "y", percept.Network{Hidden: []int{}, Rate: 0.05}, options)
	evaluation := Report{Table: readPatients("Bern"), Model: training.Model}
	evaluation.Evaluation = must(training.Model.Evaluate(t.Context(), evaluation.Table))
	for _, r := range []Report{training, evaluation} {
		page := render(t, r)
		for _, value := range []string{"asthma", "gout", "98765", "Vaduz", "Bern"} {
			if strings.Contains(page, value) {
				t.Errorf("the report has the value %q", value)
			}
		}
		if !strings.Contains(page, "3 levels: Lyon, Nice") {
			t.Error("the report lacks the common levels")
		}
	}
	if page := render(t, evaluation); !strings.Contains(page, "never predicts") || !strings.Contains(page, "95% interval</bdi>") {
		t.Error("the report lacks the warning of the unpredicted class, or the intervals of the importances")
	}
}

func TestReportSkipsMissingTargets(t *testing.T) {
	for _, format := range []string{"%d", "%d.5"} { // labels, and then values
		text := "x,a,b\n"
		for row := range 90 {
			targets := []string{fmt.Sprintf(format, row%2), fmt.Sprintf(format, row/45), ""}
			targets[row%3] = ""
			text += fmt.Sprintf("%d.5,%s,%s\n", row%50, targets[0], targets[1])
		}
		table := must(data.Read(strings.NewReader(text), "partial.csv"))
		page := render(t, trained(t, table, "a,b", percept.Network{}, percept.Options{Epochs: 2}))
		_, body, _ := strings.Cut(page, "<body>")
		if strings.Contains(body, "NaN") || strings.Contains(body, "<td>-</td>") && format != "%d" {
			t.Errorf("the report of targets like %q has undefined values", format)
		}

		unlabelled := must(data.Read(strings.NewReader("x,a,b\n1.5,1,\n2.5,0,\n"), "unlabelled.csv"))
		model := trained(t, table, "a,b", percept.Network{}, percept.Options{Epochs: 2}).Model
		page = render(t, Report{Table: unlabelled, Model: model, Evaluation: must(model.Evaluate(t.Context(), unlabelled))})
		if _, body, _ := strings.Cut(page, "<body>"); strings.Contains(body, "NaN") {
			t.Errorf("the report of an empty target like %q has NaN", format)
		}
	}
}

func TestReportShowsTheScoresOfEachSplit(t *testing.T) {
	s := must(newSubject(trained(t, readPatients("Lyon"), "y", percept.Network{}, percept.Options{Epochs: 2})))
	s.info.Training.Splits = []percept.SplitScores{{Kind: percept.Grouped, Column: "city", Metrics: percept.Metrics{"auc": 0.5}}}
	cards := must(s.scores(t.Context())).Cards
	if len(cards) != 2 || !strings.Contains(cards[1].Title, `unseen groups of "city"`) ||
		cards[1].Table.Rows[0][1].Text != "0.5000" {
		t.Errorf("got the cards %+v, expected a second one with the grouped scores", cards)
	}
}
