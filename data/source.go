package data

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
	"github.com/percept/percept/internal/read/readcode"
)

// metadataPatterns match the files and directories that programs write beside a table's data files.
var metadataPatterns = []string{
	"_SUCCESS*", "_metadata", "_common_metadata", "_committed*", "_started_*", "_temporary", "_spark_metadata", "*.crc",
	"*_$folder$", "~$*", "Thumbs.db", "desktop.ini", "*:Zone.Identifier", "*.percept",
}

// transactionLogs maps the log directory of a table format to the format's name. The data files of such
// a table include deleted and superseded rows.
var transactionLogs = map[string]string{"_delta_log": "Delta Lake", ".hoodie": "Hudi"}

// A sourceFile is one file of a table.
type sourceFile struct {
	*input.File
	partitions []partition
}

// A fileList is the files that some sources expand to.
type fileList struct {
	files   []sourceFile
	skipped []string // paths of metadata files
}

// listFiles expands the directories among sources. isReplayed is input.NewFile's replay parameter.
// The caller must pass the result to closeFiles.
func (r *reader) listFiles(sources []Source, isReplayed bool) ([]sourceFile, error) {
	var list fileList
	for _, source := range sources {
		switch {
		case source.Reader != nil:
			list.files = append(list.files, sourceFile{File: input.NewFile(source.Reader, source.Name, isReplayed)})
		case len(sources) > 1 && isMetadata(filepath.Base(source.Name)):
			list.skipped = append(list.skipped, source.Name)
		default:
			if err := list.addPath(source.Name, isReplayed); err != nil {
				return nil, err
			}
		}
	}
	if len(list.files) == 0 && len(sources) == 1 {
		return nil, draft.InFile(sources[0].Name, diagnostic.Errorf(readcode.NoRows, "the directory has no data files"))
	} else if len(list.files) == 0 {
		return nil, diagnostic.Errorf(readcode.NoRows, "there is no file to read")
	}
	if len(list.skipped) > 0 {
		r.sourceNotes = append(r.sourceNotes, diagnostic.Infof(readcode.SkippedFile,
			"hidden and metadata files, skipped: %d, such as %s", len(list.skipped), list.skipped[0]))
	}
	r.assignPartitions(list.files, sources)
	return list.files, nil
}

// addPath adds the file at path or, in lexical order of their paths, the data files below it.
func (l *fileList) addPath(path string, isReplayed bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		l.files = append(l.files, sourceFile{File: input.NewDiskFile(path, info, isReplayed)})
		return nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	firstIndex := len(l.files)
	for _, entry := range entries {
		name := entry.Name()
		child := filepath.Join(path, name)
		if format, found := transactionLogs[name]; found {
			return draft.InFile(path, diagnostic.Errorf(readcode.UnsupportedFormat,
				"is a %s table, whose files may hold deleted rows", format).WithRemedy("export it as plain Parquet"))
		}
		if isHidden(name) || isMetadata(name) {
			l.skipped = append(l.skipped, child)
		} else if err := l.addPath(child, isReplayed); err != nil {
			return err
		}
	}
	slices.SortFunc(l.files[firstIndex:], func(a, b sourceFile) int {
		return strings.Compare(filepath.ToSlash(a.Name), filepath.ToSlash(b.Name))
	})
	return nil
}

// isHidden reports whether Hadoop's convention excludes a directory entry from the table.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

func isMetadata(name string) bool {
	return slices.ContainsFunc(metadataPatterns, func(pattern string) bool {
		isMatch, _ := filepath.Match(pattern, name) // the patterns are valid
		return isMatch
	})
}

func closeFiles(files []sourceFile) {
	for _, file := range files {
		file.Close()
	}
}
