package cli

import (
	"fmt"
	"go/format"
	"go/token"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
)

// printStruct writes the Go type that Model.PredictStruct takes: a field for each column that the model uses.
func printStruct(w io.Writer, model *percept.Model) error {
	const room = 80
	source := []byte("// Row is what the model's PredictStruct takes. Make a pointer of a number that may be missing.\ntype Row struct {\n")
	taken := map[string]bool{}
	units := map[string]string{}
	for _, field := range model.Expect() {
		units[field.Name] = field.Spelling.Unit
	}
	for _, c := range model.Info().Columns {
		if c.Name == "-" || strings.Contains(c.Name, ",") {
			return fmt.Errorf("a struct's tag cannot name the column %q; give the model a percept.Record", c.Name)
		}
		name, goType := fieldName(c.Name), "string"
		for n := 2; taken[name]; n++ {
			name = fmt.Sprint(fieldName(c.Name), "_", n)
		}
		taken[name] = true
		if other, ok := map[data.Type]string{data.Number: "float64", data.Date: "time.Time", data.Vector: "[]float32"}[c.Type]; ok {
			goType = other
		}
		tag := "percept:" + strconv.Quote(c.Name)
		if strconv.CanBackquote(tag) {
			source = fmt.Appendf(source, "%s %s `%s`", name, goType, tag)
		} else {
			source = fmt.Appendf(source, "%s %s %q", name, goType, tag)
		}
		if levels := model.Levels(c.Name); len(levels) > 0 {
			source = fmt.Appendf(source, "// %s", text.Snip(strings.Trim(fmt.Sprintf("%q", levels), "[]"), room, "..."))
		} else if c.Type == data.Number && units[c.Name] != "" {
			source = fmt.Appendf(source, "// in %q", units[c.Name])
		}
		source = append(source, '\n')
	}
	source, err := format.Source(append(source, "}\n"...))
	if err == nil {
		_, err = w.Write(source)
	}
	return err
}

// fieldName makes an exported name of a column's: BodyMassG of body_mass_g.
func fieldName(column string) (name string) {
	for _, word := range strings.FieldsFunc(column, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		name += string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}
	if !token.IsExported(name) {
		return "Column" + name
	}
	return name
}
