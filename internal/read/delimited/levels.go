package delimited

import (
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
)

// An exportFormat is a program's header of several rows, which a marker cell identifies.
type exportFormat struct {
	// isMarker reports whether the record at index has the marker. records start with the header.
	isMarker func(records []record, index int) bool
	// nameIndex is the index of the record with the columns' names. The header reaches at least to the marker.
	nameIndex int
	// lineCount, if it is not 0, is the fixed length of the header.
	lineCount int
}

// exportFormats are tried on the first maxMarkerIndex+1 records.
var exportFormats = []exportFormat{
	{isMarker: isTOA5Environment, nameIndex: 1, lineCount: 4}, // the station, names, units and processing
	{isMarker: isQualtricsImportRow},                          // names, questions and import ids
	{isMarker: isSurveyMonkeyChoiceRow},                       // questions, and their choices
}

const maxMarkerIndex = 2

func isTOA5Environment(records []record, index int) bool {
	return index == 0 && records[0].cells[0] == "TOA5"
}

func isQualtricsImportRow(records []record, index int) bool {
	r := records[index]
	isImportID := func(s string) bool { return strings.HasPrefix(strings.TrimLeft(s, `{"'`), "ImportId") && s[0] == '{' }
	return index > 0 && 2*count(r.cells, isImportID) > count(r.cells, isFilled)
}

func isSurveyMonkeyChoiceRow(records []record, index int) bool {
	r := records[index]
	if index != 1 {
		return false
	}
	if cell.NewNames(records[0].cells[:1]).Find("Respondent ID") == 0 && r.cells[0] == "" {
		const metadataColumnCount = 4 // two ids and two dates, which every row has
		return !slices.ContainsFunc(r.cells[:min(len(r.cells), metadataColumnCount)], isValue)
	}
	hasAnswerLabel := func(row record) bool { return slices.ContainsFunc(row.cells, isAnswerLabel) }
	isLabelled := count(r.cells, isAnswerLabel) > 1 || slices.Contains(r.cells, openAnswerLabel)
	return isLabelled && !slices.ContainsFunc(records[index+1:], hasAnswerLabel)
}

// isAnswerLabel reports whether s is what SurveyMonkey writes below a question that has one answer.
func isAnswerLabel(s string) bool { return s == "Response" || s == openAnswerLabel }

const openAnswerLabel = "Open-Ended Response"

// A headerBlock is the records from start to end that make a header.
type headerBlock struct {
	cells                 []string // of the record at mainIndex, which has the names
	start, mainIndex, end int
}

// findHeader returns the header. If there is none, cells is nil and mainIndex is the first row's.
func (g *guesser) findHeader() headerBlock {
	index, header := g.start()
	// The guess is usually an export's first row, but may be a later one that has more names.
	for _, top := range []int{index, 0, max(index-1, 0)} {
		if block, found := g.findExportHeader(top); found {
			return block
		}
	}
	if !g.names(header) {
		if joinedIndex := g.findJoinedHeader(); joinedIndex >= 0 {
			index = joinedIndex
			header = g.records[index].cells
		} else if g.IsRow != nil {
			index, header = g.spareRows(index, header)
		}
	}
	if header == nil {
		return headerBlock{mainIndex: index}
	}
	start := index - g.countGroupRows(index)
	return headerBlock{cells: header, start: start, mainIndex: index, end: g.findFirstRow(index, header)}
}

// findExportHeader returns the header of one of exportFormats, if it starts at the record at top.
func (g *guesser) findExportHeader(top int) (headerBlock, bool) {
	records := g.records[top:]
	for index := range min(len(records), maxMarkerIndex+1) {
		for _, format := range exportFormats {
			if g.Header == No || format.nameIndex >= len(records) || !format.isMarker(records, index) {
				continue
			}
			end := max(index, format.nameIndex) + 1
			for end < len(records) && records[end].line < records[0].line+format.lineCount && !isValue(records[end].cells[0]) {
				end++
			}
			mainIndex := top + format.nameIndex
			return headerBlock{cells: g.records[mainIndex].cells, start: mainIndex, mainIndex: mainIndex, end: top + end}, true
		}
	}
	return headerBlock{}, false
}

// findFirstRow returns the index of the first record below the header, at headerIndex, that does not belong to it.
func (g *guesser) findFirstRow(headerIndex int, header []string) int {
	topIndex := headerIndex - g.countGroupRows(headerIndex)
	index := headerIndex + 1
	for ; index < len(g.records)-1; index++ {
		r := g.records[index]
		rows := g.body(index+1, len(r.cells))
		verdict := judgeSubheader(r.cells, rows)
		hasLevels := index > topIndex+1
		fillsBlanks := fillsLeadingBlanks(header, r.cells) || fillsLeadingBlanks(g.records[topIndex].cells, r.cells)
		namesIndex := hasLevels && (fillsBlanks || verdict == perhaps && isLoneName(r.cells))
		next := g.records[index+1].cells
		isAboveIndexName := slices.ContainsFunc(next, isFilled) && fillsLeadingBlanks(header, next)
		dividesHeader := index == headerIndex+1 &&
			(dividesGroups(header, r.cells, rows, isAboveIndexName) || g.joinsToKnownName(header, r.cells))
		if verdict != surely && !namesIndex && !dividesHeader && (verdict == unlikely || g.isOwed(header, r)) {
			break
		}
	}
	return index
}

// findJoinedHeader returns the index of the first record whose cells join with the next one's to a known name, or -1.
func (g *guesser) findJoinedHeader() int {
	const maxIndex = 10
	for index := range min(len(g.records)-1, maxIndex) {
		if g.Header != No && g.joinsToKnownName(g.records[index].cells, g.records[index+1].cells) {
			return index
		}
	}
	return -1
}

func (g *guesser) joinsToKnownName(upper, lower []string) bool {
	return len(g.Names) > 0 && slices.ContainsFunc(listPaths([][]string{upper, lower}, len(upper)), func(path []string) bool {
		name := joinPath(path)
		return name != path[0] && name != path[1] && g.known.Has(name)
	})
}

// judgeSubheader weighs cells as a further row of the header of rows: a level of names, units, or a rule.
func judgeSubheader(cells []string, rows [][]string) verdict {
	var units, rules, others, gaps int
	var words []string // over numbers or dates
	for i, s := range cells {
		switch numeric := holdsValues(rows, i); {
		case isValue(s):
			return unlikely
		case cell.Missing(s):
			if numeric {
				gaps++
			}
		case strings.Trim(s, "-=:+ ") == "":
			rules++
		case numeric && isUnit(s):
			units++
		case numeric && !cell.Placeholder(s):
			words = append(words, s)
		case numeric || s[0] != '(' && s[0] != '[':
			others++
		}
	}
	// Labels, such as a survey's questions, are also over the columns of words.
	// One row below them is too little evidence, unless they are phrases.
	hasEvidence := len(rows) > 1 || slices.ContainsFunc(words, func(s string) bool { return strings.Contains(s, " ") })
	isLabels := hasEvidence && gaps == 0 && record{cells: words}.distinct() > 1 && !recurs(cells, rows) &&
		!slices.ContainsFunc(words, func(s string) bool { return cell.Digits(s[:1]) })
	switch {
	case len(words) > 1 && others == 0 || isLabels:
		return surely
	case len(words) > 0 && isLoneName(cells), units > others+len(words), rules > 0 && others+len(words) == 0:
		return perhaps
	}
	return unlikely
}

// fillsLeadingBlanks reports whether cells has words only where header starts with blanks, as pandas names its index.
func fillsLeadingBlanks(header, cells []string) bool {
	return record{cells: cells}.lastFilled() < slices.IndexFunc(header, isFilled) && !slices.ContainsFunc(cells, isValue)
}

// isLoneName reports whether only one of several cells is filled, and not with a value.
func isLoneName(cells []string) bool {
	return len(cells) > 2 && count(cells, isFilled) == 1 && !slices.ContainsFunc(cells, isValue)
}

// dividesGroups reports whether cells name the columns of the groups that header has, as merged cells leave them.
// Numbers other than periods are names only if allowsNumbers, and may then recur in rows.
func dividesGroups(header, cells []string, rows [][]string, allowsNumbers bool) bool {
	if len(cells) != len(header) {
		return false
	}
	var spannedCount, undividedCount int
	for i, s := range cells {
		isAlwaysFilled := !slices.ContainsFunc(rows, func(row []string) bool { return i >= len(row) || row[i] == "" })
		switch {
		case isValue(s) && !allowsNumbers && (!isPeriod(s) || holdsPeriods(rows, i)):
			return false
		case i > 0 && (header[i] == "" || header[i] == header[i-1]) && s != "" && cells[i-1] != "" && s != cells[i-1]:
			spannedCount++
		case header[i] != "" && (s == header[i] || s == "" && isAlwaysFilled):
			undividedCount++
		}
	}
	return spannedCount > 0 && spannedCount+undividedCount > 1 && (allowsNumbers || !recurs(cells, rows))
}

// isPeriod reports whether s is a year or a date, which can name a column.
func isPeriod(s string) bool {
	year, _ := strconv.Atoi(s)
	_, isDate := cell.Date(s, false)
	return isDate || year >= 1900 && year < 2100
}

// holdsPeriods reports whether most of a column is years or dates.
func holdsPeriods(rows [][]string, column int) bool {
	periodCount := 0
	for _, row := range rows {
		if column < len(row) && isPeriod(row[column]) {
			periodCount++
		}
	}
	return 2*periodCount > len(rows)
}

// countGroupRows returns the number of records directly above the header, at headerIndex, that name groups of its columns.
func (g *guesser) countGroupRows(headerIndex int) int {
	index := headerIndex
	for ; index > 0; index-- {
		above, below := g.records[index-1], g.records[index]
		isTitle := above.lastFilled() == 0 || above.lastFilled() == 1 && above.cells[0] != "" && isValue(above.cells[1])
		if isTitle || above.end != below.start || above.isComment() || len(above.cells) != len(below.cells) {
			break
		}
	}
	return headerIndex - index
}

// nameColumns returns the names of the block's main record. If the block has several levels, a name
// that is blank or repeated is joined from all of them, as in "Sales Q1".
func (g *guesser) nameColumns(block headerBlock) []string {
	var levels [][]string
	for _, r := range g.records[block.start:block.end] {
		levels = append(levels, r.cells)
	}
	header := block.cells
	mainIndex := block.mainIndex - block.start
	levels[mainIndex] = header
	if len(levels) == 1 {
		return header
	}
	paths := listPaths(levels, len(header))
	useCounts := map[string]int{}
	for _, path := range paths {
		useCounts[path[mainIndex]]++
	}
	var unjoined draft.Sheet
	unjoined.SetHeader(header)
	names := make([]string, len(header))
	for i, path := range paths {
		names[i] = path[mainIndex]
		joined := joinPath(path)
		if names[i] == "" || useCounts[names[i]] > 1 {
			names[i] = joined
		}
		// New data takes the names that the model has, though its other columns may differ from the training table's.
		candidates := []string{names[i], joined, unjoined.Columns[i].Name}
		if g.Fits != nil {
			candidates = append(candidates, path[len(path)-1], path[0])
		}
		if index := slices.IndexFunc(candidates, g.known.Has); index >= 0 {
			names[i] = candidates[index]
		}
	}
	return names
}

// listPaths returns each column's cell in every level. A group's name also covers the blank cells to its right.
func listPaths(levels [][]string, width int) [][]string {
	paths := make([][]string, width)
	for i := range paths {
		paths[i] = make([]string, len(levels))
		for level, cells := range levels {
			if i < len(cells) {
				paths[i][level] = cells[i]
			}
		}
		if firstLevel := slices.IndexFunc(paths[i], isFilled); i > 0 && firstLevel > 0 {
			copy(paths[i][:firstLevel], paths[i-1])
		}
	}
	return paths
}

func joinPath(path []string) string {
	isNoName := func(s string) bool { return strings.Trim(s, "-=:+ ") == "" || isAnswerLabel(s) }
	words := slices.DeleteFunc(slices.Clone(path), isNoName)
	return strings.Join(slices.Compact(words), " ")
}
