package data

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/addon"
	"github.com/percept/percept/internal/read/arff"
	"github.com/percept/percept/internal/read/arrays"
	"github.com/percept/percept/internal/read/delimited"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/jsonl"
	"github.com/percept/percept/internal/read/libsvm"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/read/typing"
)

// An opened file has rows that are yet to be read.
type opened struct {
	draft.Parts
	from            draft.Origin
	partitions      []partition
	array           *arrays.Array // until it is joined with the other files'
	afterArray      bool          // so that a text is its labels
	optionalColumns bool          // a row may leave any column out
}

var errNoRows = diagnostic.Errorf(readcode.NoRows, "has no rows of values")

// isEmptyPart reports whether a file failed only for having no rows, which among several is no fault.
func isEmptyPart(err error) bool {
	return errors.Is(err, errNoRows) || errors.Is(err, delimited.ErrOnlyHeader)
}

// open returns the first of some files, and the rest. Bare arrays are all one: features and their
// labels. Without a header, a file's columns may be those of its siblings.
func (r *reader) open(files []sourceFile, siblings []string) (in *opened, rest []sourceFile, err error) {
	var bare []*arrays.Array
	for _, file := range files {
		in = &opened{from: draft.Origin{File: file.Name}, partitions: file.partitions, afterArray: bare != nil}
		switch err := r.recognize(in, file.File, siblings); {
		case err != nil && bare != nil:
			return nil, nil, in.locate(err)
		case err != nil:
			return nil, files[1:], in.locate(err)
		case in.array != nil:
			bare = append(bare, in.array)
		case bare != nil:
			return nil, nil, diagnostic.Errorf(readcode.InvalidLabels,
				"%s is an array without labels, which can only be read with other arrays or a text of labels", bare[0].Name)
		default:
			if len(in.partitions) > 0 {
				in.All = appendPartitions(in.All, in.partitions)
			}
			return in, files[1:], nil
		}
	}
	in, r.bare = new(opened), true
	in.Parts, err = arrays.Parts(bare)
	return in, nil, err
}

func (r *reader) recognize(in *opened, file *input.File, siblings []string) error {
	content, err := file.Open(r.MaxUnpacked)
	if err != nil {
		return err
	}
	start, err := content.Peek(signatureLength)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if arrays.Recognize(start) {
		in.array, err = arrays.Open(content, file.Name, content.Bound)
		return err
	}
	format := slices.IndexFunc(r.Formats, func(f Format) bool { return f.Recognize(start) })
	zipped, refusal := bytes.HasPrefix(start, []byte(zipMagic)), checkSupportedFormat(start)
	if format < 0 && !zipped {
		if refusal != nil {
			return refusal
		}
		return r.openText(in, content, siblings)
	}
	whole, err := content.Whole()
	if err != nil {
		return err
	}
	in.from.ByRow = true
	request := addon.Request{
		File: whole, From: in.from, Limit: input.UnpackedLimit(whole.Size(), r.MaxUnpacked),
		Sheet: r.Sheet, Verbatim: r.Verbatim, Threads: r.Threads, IsRequested: r.indexRequestedNames().Has,
		IsLegacy: r.isLegacy(),
	}
	if zipped {
		archive, err := input.Unzip(whole, request.Limit)
		if err == nil && arrays.IsArchive(archive) {
			in.array, in.Parts, err = arrays.Archive(archive, file.Name)
			return err
		} else if err != nil || format < 0 {
			return cmp.Or(err, refusal)
		}
	}
	return r.openAddon(in, r.Formats[format], request, siblings)
}

func (r *reader) openAddon(in *opened, format Format, request addon.Request, siblings []string) error {
	content, err := format.Open(request)
	r.hasNestedValues = r.hasNestedValues || content.Cells == nil
	if in.Parts = content.Parts; err != nil || content.Cells == nil {
		return err
	}
	text, err := input.NewText(content.Cells, "")
	if err != nil {
		return err
	}
	head, err := text.Head()
	if err != nil {
		return err
	}
	o := delimited.Options{Hints: r.hints, Siblings: siblings, Points: draft.PointsMixed}
	o.Dialect = delimited.Dialect{Delimiter: '\t', Quoting: delimited.NoQuotes}
	return r.openDelimited(in, text, head, o)
}

func (r *reader) openText(in *opened, content *input.Content, siblings []string) error {
	in.Bytes = content.Size + content.Size/5 // later rows may be shorter than the first
	text, err := input.NewText(content, r.Encoding)
	if err != nil {
		return err
	}
	if in.afterArray {
		in.array, err = arrays.Labels(text, in.from.File)
		return err
	}
	var lone *delimited.Lone
	if r.Predicting && len(in.partitions) == 0 {
		lone = delimited.LoneInput(r.typing.Expect, r.Classes)
	}
	is := func(name string, recognized bool) bool {
		return r.InputFormat == name || r.InputFormat == "" && r.Delimiter == "" && recognized && (lone == nil || couldHold(name, text.Start().Text, lone))
	}
	if start := text.Start(); jsonl.InArray(start) && is("jsonl", jsonl.Recognize(start)) { // often one line, of any length
		return r.openDocument(in, text, true)
	}
	head, err := text.Head()
	switch {
	case err != nil:
		return err
	case is("arff", arff.Recognize(head)):
		parser, err := arff.Open(text, in.from, slices.Concat(r.Targets, typing.Names(r.typing.Expect)), r.isLegacy())
		if err != nil {
			return err
		}
		in.All = input.Parse(text, r.Threads, parser.Parse)
	case is("jsonl", jsonl.Recognize(head)):
		if !jsonl.ByLines(head) {
			return r.openDocument(in, text, false)
		}
		r.openRecords(in, text)
	case is("libsvm", libsvm.Recognize(head)):
		isZeroBased, isStated := libsvm.FindStatedBase(head)
		if !isStated || r.isLegacy() {
			isZeroBased = r.ZeroBased
		}
		if isZeroBased {
			in.Notes = append(in.Notes, diagnostic.Infof(readcode.InferredLayout, "indices start at 0"))
		}
		in.All = input.Parse(text, r.Threads, libsvm.Reader{From: in.from, ZeroBased: isZeroBased}.Parse)
	default:
		return r.openDelimited(in, text, head, delimited.Options{Hints: r.hints, Siblings: siblings, Lone: lone})
	}
	return nil
}

// couldHold reports whether a text is truly of a format, and not lines of a lone input that start as the format does.
func couldHold(format string, start []byte, lone *delimited.Lone) bool {
	has := func(word string) bool { return bytes.Contains(bytes.ToLower(start), []byte(strings.ToLower(word))) }
	switch format {
	case "libsvm":
		return lone.Type == typing.Vector
	case "arff":
		return has("\n@attribute") || !lone.IsWords()
	}
	var err error
	for values := json.NewDecoder(bytes.NewReader(start)); err == nil; {
		err = values.Decode(new(json.RawMessage))
	}
	_, broken := errors.AsType[*json.SyntaxError](err)
	return !broken || !lone.IsWords() || has(`"`+lone.Name+`":`)
}

// openDocument reads JSON records that are not a line each.
func (r *reader) openDocument(in *opened, document io.Reader, inArray bool) error {
	in.from.ByRow = true
	text, err := input.NewText(jsonl.Lines(document, inArray), "")
	if err == nil {
		_, err = text.Head() // fits the chunks to the records' length
		r.openRecords(in, text)
	}
	return err
}

func (r *reader) openRecords(in *opened, text *input.Text) {
	records := jsonl.Reader{From: in.from, Verbatim: r.Verbatim, Requested: r.indexRequestedNames(), IsLegacy: r.isLegacy()}
	in.All = records.Parts(text, r.Threads)
	in.optionalColumns = true
	r.hasNestedValues = true
}

func (r *reader) openDelimited(in *opened, text *input.Text, head input.Chunk, o delimited.Options) error {
	o.From = in.from
	o.Typing = excludePartitions(r.typing, in.partitions)
	o.Verbatim = r.Verbatim
	o.Spelled = r.isSpelled
	o.Predicting = r.Predicting
	parser, notes, err := delimited.Open(text, head, o)
	if err != nil {
		return err
	}
	in.Notes, in.All = append(in.Notes, notes...), parser.Parts(text, r.Threads)
	return nil
}

// collect returns the first rows that come to so many bytes.
func (in *opened) collect(room int64) (*draft.Sheet, error) {
	all, err := in.Collect(room)
	if err == nil && (all.Rows == 0 || len(all.Columns) == 0) {
		err = errNoRows
	}
	if err != nil {
		return nil, in.locate(err)
	}
	return all, nil
}

// locate returns err as a draft.LocatedError in this file, unless it already has a location.
func (in *opened) locate(err error) error {
	if _, located := errors.AsType[*draft.LocatedError](err); located {
		return err
	}
	if lineErr, ok := errors.AsType[*input.LineError](err); ok {
		origin := in.from
		origin.Line = lineErr.Line
		return &draft.LocatedError{Origin: origin, Err: lineErr.Err}
	}
	if in.from.File == "" {
		return err
	}
	return draft.InFile(in.from.File, err)
}
