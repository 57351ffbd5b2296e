package data

import "io"

// ReadFile reads a table from a file, whose content tells its format, or from the files below a directory.
// Directory names of the form key=value become columns.
func ReadFile(path string, options ...Options) (*Table, error) {
	return ReadFiles([]string{path}, options...)
}

// ReadFiles reads several files or directories as one table. They must have the same columns, in any
// order, or be .npy or IDX arrays of features, and then their labels as an array or as lines of text.
func ReadFiles(paths []string, options ...Options) (*Table, error) {
	sources := make([]Source, len(paths))
	for i, path := range paths {
		sources[i].Name = path
	}
	return ReadSources(sources, options...)
}

// Read reads a table from r; name is for messages. A column may have to be read twice, so
// a reader that cannot seek is held in memory until the table is complete.
func Read(r io.Reader, name string, options ...Options) (*Table, error) {
	return ReadSources([]Source{{name, r}}, options...)
}

// A Source is a reader, and its name for messages. If Reader is nil, Name is the path of a file or a directory.
type Source struct {
	Name   string
	Reader io.Reader
}

// ReadSources is ReadFiles for readers.
func ReadSources(sources []Source, options ...Options) (*Table, error) {
	r, err := newReader(options)
	if err != nil {
		return nil, err
	}
	files, err := r.listFiles(sources, r.typing.Expect == nil)
	if err != nil {
		return nil, err
	}
	defer closeFiles(files)
	return r.readFiles(files)
}
