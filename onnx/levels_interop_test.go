//go:build interop

package onnx_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

func TestLevelsMatchInAnyLetterCase(t *testing.T) {
	for name, c := range map[string]struct{ levels, spellings []string }{
		"words": {[]string{"Pro", "Basic", "Nan"}, []string{"pro", "PRO", "bAsIc", " BASIC", "nAn", "nan", "other", ""}},
		"not ASCII": {
			[]string{"München", "Москва", "Санкт-Петербург"},
			[]string{"MÜNCHEN", "мОсКвА", "САНКТ-ПЕТЕРБУРГ", "санкт-петербург"},
		},
		"booleans": {[]string{"True", "False"}, []string{"true", "TRUE", "tRUE", "false", "FALSE"}},
		"distinct": {[]string{"Aa", "aa", "bB"}, []string{"Aa", "aa", "AA", "bb", "BB"}},
	} {
		t.Run(name, func(t *testing.T) {
			model, _ := fitColumn(t, "plan", data.Options{}, func(row int) any { return c.levels[row%7%len(c.levels)] })
			var records []percept.Record
			for _, spelling := range c.spellings {
				records = append(records, percept.Record{"plan": spelling})
			}
			assertAgrees(t, model, records, false)
			assertAgrees(t, model, records[:1], false)
		})
	}
}

func TestStatisticsCodesMonthsAndTrendsMatchTheRuntime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	generateRecords := func(firstDay, dayCount, levelCount int) (records []percept.Record) {
		for range 6000 {
			day, store, item := firstDay+random.IntN(dayCount), random.IntN(levelCount), random.IntN(levelCount)
			date := time.Date(2020, time.January, 1+day, 0, 0, 0, 0, time.UTC)
			y := float64(day)/20 + math.Sin(float64(store*store))*3 + math.Sin(float64(item*item))*3 + random.NormFloat64()
			if date.Day() == 7 || date.AddDate(0, 0, 2).Day() == 1 {
				y += 8
			}
			records = append(records, percept.Record{
				"when": date.Format(time.DateOnly), "store": float64(store), "item": fmt.Sprint("item ", item), "y": y,
			})
		}
		return records
	}
	for _, levelCount := range []int{40, 300} { // dense and sparse inputs
		table := must(data.FromRecords(generateRecords(0, 400, levelCount)))
		model := must(percept.Fit(t.Context(), table, "y", percept.Auto{}, percept.Options{Epochs: 3}))
		inputNames := strings.Join(model.Weights().Members[0].Inputs, ";")
		for _, name := range []string{"store target mean", "item target mean", "is day 7", "is day -2", "when elapsed"} {
			if !strings.Contains(inputNames, name) {
				t.Errorf("%d levels: the model lacks the input %q", levelCount, name)
			}
		}
		records := generateRecords(-500, 3000, levelCount+5)[:1000]
		records[0]["store"], records[1]["store"], records[2]["item"], records[3]["when"] = nil, 2.5, nil, nil
		records[4]["when"], records[5]["when"], records[6]["item"] = "2100-02-28", "1900-02-27", "ITEM 3"
		assertAgrees(t, model, records, false)
		assertAgrees(t, model, records, true)
	}
}
