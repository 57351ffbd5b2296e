package report

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/tune"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// markup would act, or load something, if it were not kept as text.
const markup = `</title></pre></svg><img src=x onerror=alert(1)><script>throw 1</script>"'&lt;{{.}}`

// points has two inputs, and targets of every task. Each name and word ends in suffix.
func points(rows int, suffix string) *data.Table {
	random := rand.New(rand.NewPCG(1, 2))
	numbers, classes := map[string][]float64{}, map[string][]string{}
	for range rows {
		a, b := random.NormFloat64(), random.NormFloat64()
		x, y := a+random.NormFloat64()/4, b+random.NormFloat64()/4
		for name, value := range map[string]float64{"a": a, "b": b, "sum": x + y, "product": 1e5 * x * y, "right": float64(sign(x)), "up": float64(sign(y))} {
			numbers[name] = append(numbers[name], value)
		}
		for name, count := range map[string]float64{"half": 2, "third": 3, "twelfth": 12, "sliver": 40} {
			classes[name] = append(classes[name], fmt.Sprint("sector ", int((math.Atan2(y, x)/math.Pi+1)/2*count), suffix))
		}
	}
	table := &data.Table{}
	for _, name := range []string{"a", "b", "sum", "product", "right", "up"} {
		table.Columns = append(table.Columns, data.Numbers(name+suffix, numbers[name]))
	}
	for _, name := range []string{"half", "third", "twelfth", "sliver"} {
		table.Columns = append(table.Columns, data.Categories(name+suffix, classes[name]))
	}
	return table
}

func sign(x float64) int {
	if x > 0 {
		return 1
	}
	return 0
}

// pick returns a table of some columns, by their places.
func pick(table *data.Table, columns ...int) *data.Table {
	some := &data.Table{}
	for _, i := range columns {
		some.Columns = append(some.Columns, table.Columns[i])
	}
	return some
}

var (
	small = percept.Network{Hidden: []int{8}, Rate: 0.03}
	quick = percept.Options{Epochs: 12}
)

func trained(t *testing.T, table *data.Table, target string, algorithm percept.Algorithm, options percept.Options) Report {
	return Report{Table: table, Model: must(percept.Fit(t.Context(), table, target, algorithm, options))}
}

func folded(t *testing.T, table *data.Table, target string, algorithm percept.Algorithm) Report {
	return Report{Table: table, Folds: must(tune.CrossValidate(t.Context(), table, target, algorithm, quick, tune.Folds{K: 3, Detailed: true}))}
}

func reloaded(m *percept.Model) *percept.Model {
	var file bytes.Buffer
	return must(percept.Load(must(&file, m.Save(&file))))
}

func render(t *testing.T, r Report) string {
	t.Helper()
	var page strings.Builder
	if err := r.Write(t.Context(), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// A kind of report has some things, and lacks others.
type kind struct {
	Report
	has, lacks string // with commas between them
}

func kinds(t *testing.T) map[string]kind {
	all := points(300, "")
	half, third := pick(all, 0, 1, 6), pick(all, 0, 1, 7)
	book := percept.Options{Textbook: true, Epochs: 3}

	loaded := reloaded(trained(t, half, "half", small, quick).Model)
	strange := pick(all, 0, 1)
	strange.Columns = append(strange.Columns, data.Categories("half", cellsOf(all.Columns[7])))

	search := tune.Search{Candidates: []percept.Algorithm{percept.LinearUnit{}, percept.LinearUnit{Rate: 1e6}, small}, Folds: tune.Folds{K: 3}}
	outcome := must(search.Run(t.Context(), pick(all, 0, 1, 3), "product", quick))
	searched := folded(t, pick(all, 0, 1, 3), "product", outcome.Trials[0].Algorithm)
	searched.Model, searched.Search = outcome.Model, outcome

	vectors := &data.Dense{Rows: all.Rows(), Cols: 2}
	for row := range all.Rows() {
		vectors.Values = append(vectors.Values, float32(all.Columns[0].Number(row)), float32(all.Columns[1].Number(row)))
	}
	matrix := &data.Table{Columns: []*data.Column{data.Vectors("X", vectors), all.Columns[6]}}
	text := &data.Table{Columns: []*data.Column{data.Texts("words", cellsOf(all.Columns[8])), matrix.Columns[0], all.Columns[7]}}

	rare := pick(all, 0, 1)
	rare.Columns = append(rare.Columns, data.Categories("half", append(cellsOf(all.Columns[6])[1:], "lonely")))

	return map[string]kind{
		"binary":      {trained(t, half, "half", small, quick), "60 validation rows,chosen epoch,Confusion matrix,ROC curve,Precision and recall,Calibration,linear baseline,Decision boundary,log_loss worse by", "Residuals"},
		"ensemble":    {trained(t, third, "third", percept.Auto{}, percept.Options{Epochs: 3}), "300 validation rows,blended,Each class against the rest", ""},
		"twelve":      {trained(t, pick(all, 0, 1, 8), "twelfth", small, quick), "matrix large long,6 of 12 with the lowest F1", ""},
		"forty":       {trained(t, pick(all, 0, 1, 2, 9), "sliver", small, quick), "Commonest confusions,30 of 40", "Confusion matrix,Decision boundary"},
		"perceptron":  {trained(t, third, "third", percept.Perceptron{Kernel: percept.RBF}, book), "300 training rows,ROC curve,Mistakes,accuracy worse by", "Calibration,baseline,validation rows"},
		"multilabel":  {trained(t, pick(all, 0, 1, 4, 5), "right,up", small, quick), "Confusion for each label,ROC curve,Calibration,Decision boundary: up", ""},
		"regression":  {trained(t, pick(all, 0, 1, 2, 3), "sum,product", small, quick), "Each target,Residuals: product,Predicted sum,r2 worse by", "ROC"},
		"one-row":     {trained(t, pick(points(1, ""), 0, 1, 2), "sum", percept.LinearUnit{}, book), "1 training row,Not measured,Predicted against actual", ""},
		"untrained":   {trained(t, half, "half", small, percept.Options{Epochs: percept.None, Holdout: percept.None}), "Confusion matrix", "Loss by epoch"},
		"matrix":      {trained(t, matrix, "half", percept.LinearUnit{}, quick), "60 held-out rows,X[2],2 wide", "Importance"},
		"text":        {trained(t, text, "third", small, quick), "12 distinct,worse by", "Decision boundary"},
		"evaluation":  {Report{Table: strange, Model: loaded, Evaluation: must(loaded.Evaluate(t.Context(), strange))}, "300 evaluated rows,a class not seen in training,constant baseline,When it was trained", "Loss by epoch"},
		"folds":       {folded(t, rare, "half", small), "300 test rows of 3 folds,Each fold,lonely,linear baseline,first fold&#39;s model,worse by", ""},
		"label-folds": {folded(t, pick(all, 0, 1, 4, 5), "right,up", percept.LinearUnit{}), "Confusion for each label", "Calibration"},
		"search":      {searched, "3 candidates,diverged,a lower rmse is better,did choose the winner", ""},
	}
}

func cellsOf(c *data.Column) (cells []string) {
	for row := range c.Len() {
		cells = append(cells, c.String(row))
	}
	return cells
}

// hostile returns reports with markup in every name, label and file name.
func hostile(t *testing.T) []Report {
	all := points(100, markup)
	reports := []Report{
		trained(t, pick(all, 0, 1, 6), "3", small, quick), folded(t, pick(all, 0, 6, 7), "3", small),
		trained(t, pick(all, 0, 1, 4, 5), "3,4", small, quick), trained(t, pick(all, 0, 1, 2, 3), "3,4", small, quick),
	}
	reports[1].Search = &tune.Outcome{Metric: "f1", Trials: []tune.Trial{{Algorithm: small}}}
	for i := range reports {
		r := &reports[i]
		r.Source, r.Command, r.NameOf = markup, "percept "+markup, func(percept.Algorithm) string { return markup }
		r.Table.Diagnostics = []diagnostic.Diagnostic{
			diagnostic.Infof("test", "%s", markup), diagnostic.Warningf("test", "%s", markup),
		}
	}
	return reports
}
