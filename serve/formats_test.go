package serve_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/data/parquet"
	"github.com/percept/percept/data/xlsx"
	"github.com/percept/percept/serve"
)

// An order has a column of every type and every kind of unit.
type order struct {
	ID        string        `json:"order_id"`
	Amount    *float64      `json:"amount"`
	Rate      float64       `json:"rate"`
	Revenue   float64       `json:"revenue"`
	Wait      time.Duration `json:"wait"`
	Opens     time.Duration `json:"opens"` // a time of day
	Stamp     time.Time     `json:"stamp"`
	Day       string        `json:"day"`
	Plan      string        `json:"plan"`
	IsMember  bool          `json:"member"`
	Zip       string        `json:"zip"`
	Note      string        `json:"note"`
	Embedding []float32     `json:"embedding"`
	Target    float64       `json:"y"`
}

const orderZone = "Europe/Berlin"

func generateOrders(seed uint64, count int) []order {
	random := rand.New(rand.NewPCG(seed, 0))
	location := must(time.LoadLocation(orderZone))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	orders := make([]order, count)
	for i := range orders {
		words := []string{"the", "parcel", "came", "late", "early", "broken", "well", "packed"}
		random.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		orders[i] = order{
			ID:        fmt.Sprintf("A-%d", 1000+i),
			Rate:      float64(random.IntN(1400)) / 1000,
			Revenue:   float64(1+random.IntN(3000)) * 1000,
			Wait:      time.Duration(random.IntN(200_000)) * time.Second,
			Opens:     time.Duration(random.IntN(86_400)) * time.Second,
			Stamp:     time.Unix(1_700_000_000+random.Int64N(50_000_000), 0).In(location),
			Day:       time.Date(2020, 1, 1+random.IntN(900), 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
			Plan:      pick("basic", "pro", "free trial"),
			IsMember:  random.IntN(2) == 0,
			Zip:       pick("02208", "00501", "10001"),
			Note:      strings.Join(words[:6], " "),
			Embedding: []float32{random.Float32(), random.Float32(), random.Float32()},
			Target:    float64(random.IntN(1000)) / 100,
		}
		if i%7 != 0 {
			orders[i].Amount = new(float64(random.IntN(100_000)) / 100)
		}
	}
	return orders
}

// A tableSource gives the orders to a reader in one format.
type tableSource struct {
	name string
	read func(orders []order, options data.Options) (*data.Table, error)
	// isPredictionOnly marks a source that would train another model: it has no zone but UTC, and no bare fractions.
	isPredictionOnly bool
}

func readEncoded(encode func([]order) []byte) func([]order, data.Options) (*data.Table, error) {
	return func(orders []order, options data.Options) (*data.Table, error) {
		options.Formats = []data.Format{parquet.Format{}, xlsx.Format{}}
		return data.Read(bytes.NewReader(encode(orders)), "orders", options)
	}
}

var tableSources = []tableSource{
	{name: "CSV", read: readEncoded(encodeCSV)},
	{name: "JSON", read: readEncoded(encodeJSON)},
	{name: "ARFF", read: readEncoded(encodeARFF)},
	{name: "Parquet", read: readEncoded(encodeParquet)},
	{name: "workbook", read: readEncoded(encodeWorkbook)},
	{name: "structs", read: func(orders []order, options data.Options) (*data.Table, error) {
		return data.FromStructs(orders, options)
	}},
	{name: "typed CSV", read: readEncoded(encodeTypedCSV), isPredictionOnly: true},
}

func TestEveryFormatGivesTheSamePredictions(t *testing.T) {
	for seed := range uint64(2) {
		training, unseen := generateOrders(2*seed, 120), generateOrders(2*seed+1, 25)
		var expected []float64
		for _, source := range tableSources {
			if source.isPredictionOnly {
				continue
			}
			table, err := source.read(training, data.Options{Targets: []string{"y"}})
			check(t, err)
			checkOrderTypes(t, source.name, table)
			network := percept.Network{Hidden: []int{8}}
			var file bytes.Buffer
			check(t, must(percept.Fit(t.Context(), table, "y", network, percept.Options{Epochs: 2})).Save(&file))
			predictions := predictOnEveryPath(t, must(percept.Load(&file)), unseen)
			if expected == nil {
				expected = predictions["CSV"]
			}
			for path, actual := range predictions {
				for row := range expected {
					if !(math.Abs(actual[row]-expected[row]) <= 1e-5) {
						t.Errorf("seed %d, trained on %s, predicted on %s: row %d is %v, expected %v",
							seed, source.name, path, row, actual[row], expected[row])
						break
					}
				}
			}
		}
	}
}

func checkOrderTypes(t *testing.T, sourceName string, table *data.Table) {
	const expected = "[id number number number number number date date category category category text vector number]"
	var types []data.Type
	for _, c := range table.Columns {
		types = append(types, c.Type)
	}
	if actual := fmt.Sprintf("%v", types); actual != expected {
		t.Errorf("the types in %s are %s, expected %s", sourceName, actual, expected)
	}
}

// predictOnEveryPath returns the predictions for orders by the name of their format or API.
func predictOnEveryPath(t *testing.T, model *percept.Model, orders []order) map[string][]float64 {
	predictions := map[string][]float64{}
	addTable := func(name string, table *data.Table, err error) {
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		result := must(model.PredictTable(t.Context(), table))
		for row := range result.Len() {
			predictions[name] = append(predictions[name], result.Outputs(row)[0])
		}
	}
	for _, source := range tableSources {
		table, err := source.read(orders, model.ReadOptions())
		addTable(source.name, table, err)
	}
	travelling := make([]order, len(orders))
	for row, o := range orders {
		o.Stamp = o.Stamp.In(time.FixedZone("", -7*3600))
		travelling[row] = o
		predictions["PredictStruct"] = append(predictions["PredictStruct"], must(model.PredictStruct(o)).Value)
	}
	table, err := data.FromStructs(travelling, data.Options{Types: map[string]data.Type{"note": data.Text}})
	addTable("a table read without the model's fields", table, err)

	server := serve.New(serve.Options{})
	check(t, server.Set("orders", model))
	response := post(server, "/predict/orders", string(encodeJSON(travelling)))
	expect(t, response, http.StatusOK)
	var records struct {
		Predictions []struct{ Prediction float64 }
	}
	check(t, json.Unmarshal(response.Body.Bytes(), &records))
	for _, p := range records.Predictions {
		predictions["/predict"] = append(predictions["/predict"], p.Prediction)
	}
	response = post(server, "/v2/models/orders/infer", string(encodeTensors(travelling)))
	expect(t, response, http.StatusOK)
	var tensors struct{ Outputs []struct{ Data []float64 } }
	check(t, json.Unmarshal(response.Body.Bytes(), &tensors))
	predictions["/infer"] = tensors.Outputs[0].Data
	return predictions
}
