package data

import (
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/typing"
)

// hiveNullValue is the value in the name of the partition whose key is null.
const hiveNullValue = "__HIVE_DEFAULT_PARTITION__"

// A partition is a column that is constant within a file, and is stored in a directory name as key=value.
type partition struct{ key, value string }

// assignPartitions parses the directory names of the files on disk. A directory that contains all
// of sources is the table's location, and is a partition only if the options name its key.
func (r *reader) assignPartitions(files []sourceFile, sources []Source) {
	sharedDepth := countSharedSegments(sources)
	requested := r.indexRequestedNames()
	for i, file := range files {
		if !file.IsOnDisk() {
			continue
		}
		for depth, segment := range splitPath(filepath.Dir(file.Name)) {
			p, ok := parsePartition(segment)
			if ok && (depth >= sharedDepth || requested.Find(p.key) >= 0) {
				outer := slices.DeleteFunc(files[i].partitions, func(other partition) bool { return other.key == p.key })
				files[i].partitions = append(outer, p) //nolint:gocritic // the innermost directory wins
			}
		}
	}
}

// countSharedSegments returns the number of leading path segments that the sources on disk have in common.
func countSharedSegments(sources []Source) int {
	var shared []string
	for _, source := range sources {
		if source.Reader != nil {
			continue
		}
		segments := splitPath(source.Name)
		if shared == nil {
			shared = segments
		}
		length := 0
		for length < min(len(shared), len(segments)) && shared[length] == segments[length] {
			length++
		}
		shared = shared[:length]
	}
	return len(shared)
}

// splitPath returns the segments of the absolute form of path.
func splitPath(path string) []string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return strings.Split(path, string(filepath.Separator))
}

func parsePartition(segment string) (partition, bool) {
	key, value, found := strings.Cut(segment, "=")
	if value == hiveNullValue {
		value = ""
	}
	p := partition{key: cell.Trim(unescapeSegment(key)), value: unescapeSegment(value)}
	return p, found && p.key != ""
}

// unescapeSegment decodes %XX escapes and, as Hive does, keeps any other percent sign.
// net/url would reject those, and its initialization would enlarge every program that predicts.
func unescapeSegment(escaped string) string {
	const escapeLength = len("%2F")
	var text []byte
	for i := 0; i < len(escaped); i++ {
		character := escaped[i]
		if character == '%' && i+escapeLength <= len(escaped) {
			if code, err := strconv.ParseUint(escaped[i+1:i+escapeLength], 16, 8); err == nil {
				character = byte(code)
				i += escapeLength - 1
			}
		}
		text = append(text, character)
	}
	return strings.ToValidUTF8(string(text), "\ufffd")
}

// appendPartitions adds to each of parts a column for each partition that it does not store itself.
func appendPartitions(parts iter.Seq2[*draft.Sheet, error], partitions []partition) iter.Seq2[*draft.Sheet, error] {
	return func(yield func(*draft.Sheet, error) bool) {
		for part, err := range parts {
			if err == nil {
				part = addPartitionColumns(*part, partitions)
			}
			if !yield(part, err) {
				return
			}
		}
	}
}

// addPartitionColumns takes part by value, because the parser reuses the original.
func addPartitionColumns(part draft.Sheet, partitions []partition) *draft.Sheet {
	part.Columns = slices.Clip(part.Columns)
	for _, p := range partitions {
		if slices.ContainsFunc(part.Columns, func(c *draft.Column) bool { return strings.EqualFold(c.Name, p.key) }) {
			continue
		}
		column := &draft.Column{Name: p.key}
		if cell.Trim(p.value) == "" {
			column.AddMissing(part.Rows)
		} else {
			column.Spell()
			column.Values.SetUnits(slices.Repeat([]int32{column.Code(p.value)}, part.Rows), 0)
		}
		part.Columns = append(part.Columns, column)
	}
	return &part
}

// excludePartitions returns options for the columns that are stored inside a file with the given partitions.
func excludePartitions(options typing.Options, partitions []partition) *typing.Options {
	if len(partitions) == 0 {
		return &options
	}
	var keys []string
	for _, p := range partitions {
		keys = append(keys, p.key)
	}
	names := cell.NewNames(keys)
	options.Expect = slices.DeleteFunc(slices.Clone(options.Expect), func(f typing.Field) bool { return names.Find(f.Name) >= 0 })
	options.Types = maps.Clone(options.Types)
	maps.DeleteFunc(options.Types, func(name string, _ typing.Type) bool { return names.Find(name) >= 0 })
	return &options
}
