package report

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/target"
	"github.com/percept/percept/internal/textformat"
)

// renderDiagnostics returns the warnings and the other notes of the reader and the fit, in the terms of Report.OptionNames.
func (s *subject) renderDiagnostics() (warnings, notes []string) {
	all := slices.Clone(s.Table.Diagnostics)
	for _, d := range s.diagnostics {
		all = append(all, diagnostic.Diagnostic(d))
	}
	ignoredNames := s.listIgnoredColumns()
	for _, d := range all {
		message := d.Message.String()
		if slices.ContainsFunc(ignoredNames, func(name string) bool { return strings.Contains(message, strconv.Quote(name)) }) {
			continue // it may quote a cell
		}
		isWarning := d.Level == diagnostic.Warning
		d.Level = diagnostic.Info // the page has a heading for warnings, so they need no prefix
		text := d.String()
		if s.OptionNames != nil {
			text = diagnostic.Renderer{OptionNames: s.OptionNames}.RenderDiagnostic(d)
		}
		if isWarning {
			warnings = append(warnings, text)
		} else {
			notes = append(notes, text)
		}
	}
	return shortList(warnings, 10), shortList(notes, mostRows)
}

// listIgnoredColumns returns the names of the table's columns that Options.Ignore excluded from the model.
func (s *subject) listIgnoredColumns() (names []string) {
	for _, selector := range s.info.Options.Ignore {
		columns, _ := target.FindColumns(s.Table, selector) // an evaluated table may lack them
		for _, column := range columns {
			names = append(names, column.Name)
		}
	}
	return names
}

// describeSharedValues is textformat.DescribeValues without the levels that few rows have, which could identify those rows.
func describeSharedValues(column *data.Column, summary data.Summary) string {
	const minLevelRows, maxLevelCount = 5, 50
	if column.Type != data.Category {
		return textformat.DescribeValues(column, summary)
	}
	rowCounts := make([]int, len(column.Levels()))
	for row := range column.Len() {
		if code := column.Code(row); code >= 0 {
			rowCounts[code]++
		}
	}
	var levels []string
	for code, level := range column.Levels() {
		if rowCounts[code] >= minLevelRows && len(levels) < maxLevelCount {
			levels = append(levels, level)
		}
	}
	slices.Sort(levels)
	description := textformat.FormatCount(len(rowCounts), "level")
	if levels == nil {
		return description
	}
	if len(levels) < len(rowCounts) {
		levels = append(levels, "…")
	}
	return description + ": " + strings.Join(levels, ", ")
}

func shortList(lines []string, most int) []string {
	if len(lines) > most {
		return append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return lines
}

func (s *subject) data(context.Context) (section, error) {
	const most = 100
	roles := map[string]string{}
	for _, input := range s.info.Columns {
		roles[data.Fold(input.Name)] = textformat.FormatCount(input.Inputs, "input")
	}
	for _, name := range s.info.Targets {
		roles[data.Fold(name)] = "target"
	}
	t := &table{Header: []cell{{Text: "column"}, words("type"), words("used as"), {Text: "missing"}, words("values")}}
	for i, c := range s.Table.Columns {
		role, used := roles[data.Fold(c.Name)]
		if len(t.Rows) >= 2*most || i >= most && role != "target" {
			continue
		}
		summary := c.Summary()
		var values string
		if used {
			values = readable(70, describeSharedValues(c, summary))
		} else {
			role = "no input"
		}
		row := []cell{{Text: c.Name}, words(c.Type.String()), words(role), {Text: strconv.Itoa(summary.Missing)}, words(values)}
		if role == "target" {
			row[0].Class = "own"
		}
		t.Rows = append(t.Rows, row)
	}
	part := section{Title: "Data", Rows: s.tableRows() + " as read"}
	if s.sampled {
		part.Lead = "The model learned from more rows than these. Missing cells and values are the sample's."
	}
	if s.notes != nil {
		part.Cards = []card{{Title: "What percept decided", Wide: true, List: s.notes}}
	}
	note := someOf(len(t.Rows), len(s.Table.Columns), "%d of %d columns. The command percept inspect lists them all.")
	part.Cards = append(part.Cards, card{Title: "Columns", Wide: true, Table: t, Note: note})
	return part, nil
}
