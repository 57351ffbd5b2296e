package serve_test

import (
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

var orderColumns = strings.Fields("order_id amount rate revenue wait opens stamp day plan member zip note embedding y")

// listCells returns the cells of o in the order of orderColumns, as a program would export them, with some replaced.
func listCells(o *order, replacements map[string]any) []any {
	cells := []any{
		o.ID, nil, o.Rate, o.Revenue, o.Wait.String(), time.Time{}.Add(o.Opens).Format(time.TimeOnly),
		o.Stamp.Format(time.RFC3339), o.Day, o.Plan, o.IsMember, o.Zip, o.Note, o.Embedding, o.Target,
	}
	if o.Amount != nil {
		cells[1] = *o.Amount
	}
	for i, name := range orderColumns {
		if replacement, ok := replacements[name]; ok {
			cells[i] = replacement
		}
	}
	return cells
}

func formatCells(cells []any, missing string) []string {
	texts := make([]string, len(cells))
	for i, value := range cells {
		texts[i] = missing
		if value != nil {
			texts[i] = fmt.Sprint(value)
		}
	}
	return texts
}

func formatDay(o *order, layout string) string {
	return must(time.Parse(time.DateOnly, o.Day)).Format(layout)
}

func encodeDelimited(orders []order, replace func(*order) map[string]any) []byte {
	records := [][]string{orderColumns}
	for i := range orders {
		records = append(records, formatCells(listCells(&orders[i], replace(&orders[i])), ""))
	}
	var file bytes.Buffer
	must(0, csv.NewWriter(&file).WriteAll(records))
	return file.Bytes()
}

// encodeCSV writes durations as pandas does.
func encodeCSV(orders []order) []byte {
	return encodeDelimited(orders, func(o *order) map[string]any {
		return map[string]any{"wait": fmt.Sprint(int(o.Wait.Hours()/24), " days ", time.Time{}.Add(o.Wait).Format(time.TimeOnly))}
	})
}

// encodeTypedCSV writes each cell as a person would.
func encodeTypedCSV(orders []order) []byte {
	return encodeDelimited(orders, func(o *order) map[string]any {
		return map[string]any{
			"rate":    fmt.Sprintf("%.1f%%", 100*o.Rate),
			"revenue": fmt.Sprintf("%.0fK", o.Revenue/1e3),
			"opens":   time.Time{}.Add(o.Opens).Format("3:04:05 PM"),
			"stamp":   o.Stamp.UTC().Format(time.RFC1123),
			"day":     formatDay(o, "02Jan2006"),
			"member":  map[bool]string{false: "No", true: "Yes"}[o.IsMember],
			"zip":     strings.TrimLeft(o.Zip, "0"),
		}
	})
}

func encodeJSON(orders []order) []byte {
	var records []string
	for i := range orders {
		o := &orders[i]
		var members []string
		for column, value := range listCells(o, map[string]any{"wait": "PT" + strings.ToUpper(o.Wait.String())}) {
			members = append(members, fmt.Sprintf("%q:%s", orderColumns[column], must(json.Marshal(value))))
		}
		records = append(records, "{"+strings.Join(members, ",")+"}")
	}
	return []byte("[" + strings.Join(records, ",\n") + "]")
}

// encodeTensors writes a request of the Open Inference Protocol.
func encodeTensors(orders []order) []byte {
	datatypes := map[string]string{"amount": "FP64", "rate": "FP64", "revenue": "FP64", "member": "BOOL", "embedding": "FP32"}
	var inputs []map[string]any
	for column, name := range orderColumns {
		if name == "order_id" || name == "y" {
			continue
		}
		var elements []any
		for i := range orders {
			elements = append(elements, listCells(&orders[i], nil)[column])
		}
		input := map[string]any{"name": name, "datatype": "BYTES", "shape": []int{len(orders)}, "data": elements}
		if datatype, ok := datatypes[name]; ok {
			input["datatype"] = datatype
		}
		if name == "embedding" {
			input["shape"] = []int{len(orders), len(orders[0].Embedding)}
		}
		inputs = append(inputs, input)
	}
	return must(json.Marshal(map[string]any{"inputs": inputs}))
}

func encodeARFF(orders []order) []byte {
	types := []string{
		"string", "numeric", "numeric", "numeric", "string", "date HHmmss", `date "yyyy-MM-dd HH:mm:ss Z"`, "date yyyy-dd-MM",
		"{basic,pro,'free trial'}", "{false,true}", "{02208,00501,10001}", "string", "string", "numeric",
	}
	file := []byte("@relation orders\n")
	for i, name := range orderColumns {
		file = fmt.Appendf(file, "@attribute %s %s\n", name, types[i])
	}
	file = append(file, "@data\n"...)
	for i := range orders {
		o := &orders[i]
		cells := listCells(o, map[string]any{
			"opens": time.Time{}.Add(o.Opens).Format("150405"),
			"stamp": o.Stamp.Format("2006-01-02 15:04:05 -0700"),
			"day":   formatDay(o, "2006-02-01"),
		})
		file = fmt.Appendf(file, "'%s'\n", strings.Join(formatCells(cells, "?"), "','"))
	}
	return file
}

func encodeWorkbook(orders []order) []byte {
	const sheet = "Sheet1"
	book := excelize.NewFile()
	must(0, book.SetSheetRow(sheet, "A1", &orderColumns))
	for i := range orders {
		o := &orders[i]
		cells := listCells(o, map[string]any{
			"wait": o.Wait.Hours() / 24, "opens": o.Opens.Hours() / 24,
			"day": must(time.Parse(time.DateOnly, o.Day)), "embedding": fmt.Sprint(o.Embedding),
		})
		must(0, book.SetSheetRow(sheet, fmt.Sprint("A", i+2), &cells))
	}
	for column, format := range map[string]string{"C": "0%", "E": "[h]:mm", "F": "h:mm AM/PM", "H": "dd/mm/yy"} {
		style := must(book.NewStyle(&excelize.Style{CustomNumFmt: &format}))
		must(0, book.SetCellStyle(sheet, column+"2", fmt.Sprint(column, len(orders)+1), style))
	}
	return must(book.WriteToBuffer()).Bytes()
}

func encodeParquet(orders []order) []byte {
	type row struct {
		ID        string    `parquet:"order_id"`
		Amount    *float64  `parquet:"amount,optional"`
		Rate      float64   `parquet:"rate"`
		Revenue   float64   `parquet:"revenue"`
		Wait      int64     `parquet:"wait"`
		Opens     int64     `parquet:"opens,time(microsecond)"`
		Stamp     time.Time `parquet:"stamp,timestamp(microsecond)"`
		Day       int32     `parquet:"day,date"`
		Plan      string    `parquet:"plan,dict"`
		IsMember  bool      `parquet:"member"`
		Zip       string    `parquet:"zip"`
		Note      string    `parquet:"note"`
		Embedding []float32 `parquet:"embedding,list"`
		Target    float64   `parquet:"y"`
	}
	var rows []row
	for i := range orders {
		o := &orders[i]
		day := must(time.Parse(time.DateOnly, o.Day)).Unix() / (24 * 60 * 60)
		rows = append(rows, row{
			o.ID, o.Amount, o.Rate, o.Revenue, o.Wait.Milliseconds(), o.Opens.Microseconds(), o.Stamp, int32(day),
			o.Plan, o.IsMember, o.Zip, o.Note, o.Embedding, o.Target,
		})
	}
	var file bytes.Buffer
	must(0, parquet.Write(&file, rows, parquet.KeyValueMetadata("ARROW:schema", encodeArrowSchema())))
	return file.Bytes()
}

// encodeArrowSchema returns as much of an Arrow schema as gives "stamp" its zone and "wait" the default unit, milliseconds.
func encodeArrowSchema() string {
	typeIDs := map[string]byte{"stamp": 10, "wait": 18}
	b := flatbuffers.NewBuilder(0)
	addTable := func(field int, child flatbuffers.UOffsetT) flatbuffers.UOffsetT {
		b.StartObject(field + 1)
		b.PrependUOffsetTSlot(field, child, 0)
		return b.EndObject()
	}
	var fields []flatbuffers.UOffsetT
	for _, name := range orderColumns {
		fieldType := addTable(1, b.CreateString(orderZone))
		b.StartObject(4)
		b.PrependByteSlot(2, typeIDs[name], 0)
		b.PrependUOffsetTSlot(3, fieldType, 0)
		fields = append(fields, b.EndObject())
	}
	b.FinishSizePrefixed(addTable(2, addTable(1, b.CreateVectorOfTables(fields))))
	return base64.StdEncoding.EncodeToString(b.FinishedBytes())
}
