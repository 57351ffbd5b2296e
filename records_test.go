package percept_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// orders has a column of every type, some with a spelling of their own.
func orders(withText bool) *data.Table {
	text := "order id;price;share;zip;member;day;size;place;note;late\n"
	for i := range 120 {
		note := "fine"
		if withText {
			note = fmt.Sprintf("parcel %d of batch %d went by the %s road at gate %d", i, i*7%50, []string{"north", "old coast"}[i%2], i*13%60)
		}
		text += fmt.Sprintf("A-%04d;%d,%02d €;0,%d;%05d;%s;%02d/%02d/2024;%s;[%d, 0.5];%s;%d\n", i*7, i*3, i%97, i%10, 501+i%3*4000,
			[]string{"Yes", "No"}[i%5%2], 1+i%28, 1+i%12, []string{"S", "M", "L", ""}[i%4], i%9, note, i%2)
	}
	return must(data.Read(strings.NewReader(text), "orders.csv", data.Options{Missing: []string{"-999"}, Types: map[string]data.Type{"zip": data.Category}}))
}

func plainOrder() percept.Record {
	return percept.Record{"price": 12.5, "share": 0.3, "zip": "04501", "member": "Yes", "day": "2024-03-05", "size": "M", "place": []float64{3, 0.5}, "note": "by the north road"}
}

var messyValues = []any{
	nil, "", "  ", "NA", "unknown", math.NaN(), math.Inf(1), -999, "-999.0", 0, 1, 501, "4501.0", int64(1) << 60, 1e300, float32(0.1), uint8(7),
	"12,5", "1.234", "1,234", "1.234,5 €", "30%", "5 kg", true, "N", " yes ", "m", "XL", "Ｌ", []byte("S"), new("L"), (*float64)(nil),
	sql.NullFloat64{Float64: 2, Valid: true}, json.Number("2.5"), time.Date(2024, 5, 6, 7, 0, 0, 0, time.UTC), "03/04/2024", "12/31/2024", 20240304,
	[]any{1, nil}, []float32{1, 2, 3}, "[4, 5]", []int{},
}

// throughTable answers for a record in the way that any table is answered for.
func throughTable(m *percept.Model, record percept.Record) (percept.Prediction, error) {
	table, err := data.FromRecords([]percept.Record{record}, data.Options{Expect: m.ExpectInputs()})
	if err != nil {
		return percept.Prediction{}, err
	}
	all, err := m.PredictTable(context.Background(), table)
	if err != nil {
		return percept.Prediction{}, err
	}
	p := all.At(0)
	for _, w := range all.Warnings {
		p.Warnings = append(p.Warnings, w.String())
	}
	return p, nil
}

// fault returns what an error says is wrong, without the way out.
func fault(err error) string {
	text, _, _ := strings.Cut(fmt.Sprint(err), "; ")
	return text
}

func TestARecordIsReadAsATableIs(t *testing.T) {
	for name, m := range map[string]*percept.Model{
		"dense":    must(percept.Fit(t.Context(), orders(false), "late", percept.Network{}, percept.Options{Epochs: 3})),
		"sparse":   must(percept.Fit(t.Context(), orders(true), "late", percept.Network{}, percept.Options{Epochs: 3})),
		"textbook": must(percept.Fit(t.Context(), orders(false), "late", percept.Perceptron{}, percept.Options{Epochs: 3, Textbook: true})),
	} {
		var records []percept.Record
		var answers []percept.Prediction
		for column := range plainOrder() {
			for _, value := range messyValues {
				record := plainOrder()
				record["order id"], record[column] = value, value
				want, wantErr := throughTable(m, record)
				got, err := m.Predict(record)
				assertEqual(t, fmt.Sprintf("%s, %s: %#v", name, column, value), fmt.Sprint(got, fault(err)), fmt.Sprint(want, fault(wantErr)))
				if err == nil {
					records, answers = append(records, record), append(answers, got)
				}
			}
		}
		if len(records) <= 192 {
			t.Fatalf("%s: %d records have an answer, too few to fill a block", name, len(records))
		}
		all := must(m.PredictRecords(t.Context(), records))
		for row, want := range answers {
			got := strings.ReplaceAll(fmt.Sprint(all.At(row)), fmt.Sprint("row ", row+1), "row 1")
			assertEqual(t, fmt.Sprint(name, " in a batch: ", records[row]), got, fmt.Sprint(want))
		}
	}
}

func TestKeysMatchAsColumnsDo(t *testing.T) {
	m := must(percept.Fit(t.Context(), penguins(), "species", percept.Network{}, quick))
	want := fmt.Sprint(must(m.Predict(adelie())))
	for _, c := range []struct {
		more    percept.Record
		without string
		fails   bool
	}{
		{percept.Record{"Sex": "male", "other": func() {}}, "sex", false},
		{percept.Record{"SEX": "female", "Island": "Dream", " island": "Dream"}, "", false},
		{percept.Record{"SEX": "female", "Sex": "male"}, "sex", true},
		{percept.Record{"gender": "male"}, "sex", true},
	} {
		record := adelie()
		delete(record, c.without)
		maps.Copy(record, c.more)
		p, err := m.Predict(record)
		if c.fails {
			assertFails(t, err, "lacks a column", `"sex"`)
		} else {
			assertEqual(t, fmt.Sprint(record), fmt.Sprint(must(p, err)), want)
		}
	}
}

type bill struct {
	Length float32         `percept:"bill_length_mm" json:"length"`
	Depth  sql.NullFloat64 `json:"bill_depth_mm,omitempty"`
}

type penguin struct {
	*bill
	Island, Sex string
	Flipper     *int   `json:"flipper_length_mm"`
	Mass        uint16 `percept:"body_mass_g"`
	Done        chan bool
}

func TestStructsMapsAndJSONAgreeOnManyGoroutines(t *testing.T) {
	m := must(percept.Fit(t.Context(), penguins(), "species", percept.Network{}, quick))
	var all sync.WaitGroup
	for i := range 64 {
		record := adelie()
		record["body_mass_g"] = 3000 + i
		bird := penguin{&bill{39.1, sql.NullFloat64{Float64: 18.7, Valid: true}}, "Torgersen", "male", new(181), uint16(3000 + i), nil}
		if i%2 == 0 {
			bird.bill, record["bill_length_mm"], record["bill_depth_mm"] = nil, nil, nil
		}
		want, text := fmt.Sprint(must(throughTable(m, record))), must(json.Marshal(record))
		all.Go(func() {
			for range 20 {
				assertEqual(t, "map", fmt.Sprint(must(m.Predict(record))), want)
				assertEqual(t, "struct", fmt.Sprint(must(m.PredictStruct(bird))), want)
				assertEqual(t, "pointer", fmt.Sprint(must(m.PredictStruct(&bird))), want)
				assertEqual(t, "JSON", fmt.Sprint(must(m.PredictJSON(t.Context(), text, 1)).At(0)), want)
			}
		})
	}
	all.Wait()
}

func TestBadRecordsAreRefused(t *testing.T) {
	m := must(percept.Fit(t.Context(), penguins(), "species", percept.Network{}, quick))
	for _, record := range []any{nil, 7, (*penguin)(nil), []penguin{}} {
		_, err := m.PredictStruct(record)
		assertFails(t, err, "a struct")
	}
	_, err := m.PredictStruct(bill{})
	assertFails(t, err, "lacks a column", `"island"`, `"sex"`)

	records := slices.Repeat([]percept.Record{adelie()}, 300)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = m.PredictRecords(ended, records)
	assertEqual(t, "cancelled", err, context.Canceled)
	_, err = m.PredictJSON(t.Context(), must(json.Marshal(records)), 299)
	assertEqual(t, "too many", errors.Is(err, percept.ErrTooManyRecords), true)

	records[250] = adelie()
	records[250]["body_mass_g"] = "heavy"
	_, err = m.PredictRecords(t.Context(), records)
	assertFails(t, err, "row 251", "body_mass_g", "heavy")
}

func TestWeightsSetByHandTakeABareVector(t *testing.T) {
	m := must(percept.FromWeights(must(percept.ReadWeights(strings.NewReader(`{"layers": [{"weights": [[2, 3]], "biases": [1], "activation": "identity"}]}`)))))
	assertEqual(t, "value", must(m.Predict(percept.Record{"X": []int{1, 10}})).Value, 33)
	_, err := m.Predict(percept.Record{"X": []int{1}})
	assertFails(t, err, `"X"`, "1 numbers")
}

func TestABadRecordIsNotToldToUseAFlag(t *testing.T) {
	for column, cells := range map[string][]string{
		"n,y\n1,1\n2,2\n4,3":                            {"old", "3 kg", "1,234"},
		"n,y\n2024-01-01,1\n2024-02-01,2\n2024-04-01,3": {"soon", "01/02/2024"},
	} {
		table := must(data.Read(strings.NewReader(column), "t.csv"))
		m := must(percept.Fit(t.Context(), table, "y", percept.LinearUnit{}, percept.Options{Task: percept.Regress, Holdout: percept.None, Epochs: 1}))
		for _, cell := range cells {
			if _, err := m.Predict(percept.Record{"n": cell}); err == nil || strings.Contains(err.Error(), "--") {
				t.Errorf("%q gives %v", cell, err)
			}
		}
	}
}

func BenchmarkRecord(b *testing.B) {
	m := must(percept.Fit(b.Context(), penguins(), "species", percept.Network{Hidden: []int{16}}, quick))
	record, bird := adelie(), &penguin{&bill{39.1, sql.NullFloat64{}}, "Dream", "male", new(181), 3750, nil}
	text := must(json.Marshal(record))
	for name, predict := range map[string]func(){
		"map":    func() { must(m.Predict(record)) },
		"struct": func() { must(m.PredictStruct(bird)) },
		"JSON":   func() { must(m.PredictJSON(b.Context(), text, 0)) },
		"table":  func() { must(throughTable(m, record)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				predict()
			}
		})
	}
}
