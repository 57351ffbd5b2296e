package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/percept/percept"
	"github.com/percept/percept/data"
	"github.com/percept/percept/internal/atomicfile"
	"github.com/percept/percept/internal/modelfile"
	"github.com/percept/percept/onnx"
)

// standard is the path that means stdin or stdout.
const standard = "-"

// checkOutputs refuses outputs that would overwrite an input or each other, or that cannot be written.
func (a *app) checkOutputs(inputs []string, outputs ...string) error {
	outputs = slices.DeleteFunc(outputs, func(path string) bool { return path == "" })
	for i, output := range outputs {
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return samePath(output, other) }) {
			return usagef("two outputs would both go to %s", output)
		}
		if output == standard {
			if slices.ContainsFunc(inputs, func(input string) bool { return isFile(a.out, input) }) {
				return usagef("stdout goes to one of the inputs; send it to another file")
			}
			continue
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return a.isInput(output, input) }) {
			return usagef("%s is an input, and would be overwritten; choose another name for the output", output)
		}
		// The reader skips a model file, but would take any other output for a part of the table.
		isInsideInput := slices.ContainsFunc(inputs, func(input string) bool { return isBelow(output, input) })
		if isInsideInput && filepath.Ext(output) != ".percept" {
			return usagef("%s is inside a directory that is read as one table; choose a path outside it", output)
		}
		if err := atomicfile.Check(output); err != nil {
			return err
		}
	}
	return nil
}

func samePath(a, b string) bool {
	absoluteA, errA := filepath.Abs(a)
	absoluteB, errB := filepath.Abs(b)
	infoA, _ := os.Stat(a)
	infoB, _ := os.Stat(b)
	return errA == nil && errB == nil && absoluteA == absoluteB || os.SameFile(infoA, infoB) && infoA.Mode().IsRegular()
}

func (a *app) isInput(output, input string) bool {
	if input == standard {
		return isFile(a.in, output)
	}
	return input != "" && samePath(output, input)
}

// isBelow reports whether path is inside directory, at any depth.
func isBelow(path, directory string) bool {
	directoryInfo, _ := os.Stat(directory)
	for path, _ = filepath.Abs(path); path != filepath.Dir(path); {
		path = filepath.Dir(path)
		if info, _ := os.Stat(path); os.SameFile(info, directoryInfo) {
			return true
		}
	}
	return false
}

// isFile reports whether stdin or stdout is redirected to the file at a path.
func isFile(stream any, path string) bool {
	info, _ := os.Stat(path)
	return os.SameFile(statOf(stream), info) && info.Mode().IsRegular()
}

// write sends what produce writes to a file, all at once, or to stdout.
func (a *app) write(path string, produce func(io.Writer) error) error {
	buffered := func(w io.Writer) error {
		buffer := bufio.NewWriterSize(w, 1<<16)
		return cmp.Or(produce(buffer), buffer.Flush())
	}
	if path == standard || isFile(a.out, path) {
		return buffered(a.out)
	}
	return atomicfile.Write(path, buffered)
}

// open returns a file or stdin, and its name for messages. Ctrl-C ends a read that waits on a pipe.
func (a *app) open(path string) (io.ReadCloser, string, error) {
	if !isPipe(path) {
		file, err := os.Open(path)
		return file, path, err
	}
	r, w := io.Pipe()
	context.AfterFunc(a.ctx, func() { w.CloseWithError(a.ctx.Err()) })
	go func() { w.CloseWithError(a.copyInput(w, path)) }()
	return r, sourceName(path), nil
}

// isPipe reports whether a read of path can block: it is stdin, or neither a regular file nor a directory.
func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == standard || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// copyInput copies the file at path, or stdin, to w.
func (a *app) copyInput(w io.Writer, path string) error {
	source := a.in
	if path != standard {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close() //nolint:errcheck // it was only read
		source = file
	}
	_, err := io.Copy(w, source)
	return err
}

func sourceName(path string) string {
	if path == standard {
		return "standard input"
	}
	return path
}

// listSources returns a source for each of paths, where "-" is stdin.
func listSources(paths []string, stdin io.Reader) []data.Source {
	sources := make([]data.Source, len(paths))
	for i, path := range paths {
		sources[i].Name = sourceName(path)
		if path == standard {
			sources[i].Reader = stdin
		}
	}
	return sources
}

// readData reads files as one table, unless Ctrl-C comes first.
func (a *app) readData(paths []string, options data.Options) (*data.Table, error) {
	return await(a.ctx, func() (*data.Table, error) { return readTable(paths, a.in, options) })
}

// sayRead tells how a table was read.
func (a *app) sayRead(table *data.Table) {
	var types [data.ID + 1]int
	for _, c := range table.Columns {
		types[c.Type]++
	}
	var parts []string
	for t, n := range types {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", data.Type(t)))
		}
	}
	a.say("read %s of %s: %s", count(table.Rows(), "row"), count(len(table.Columns), "column"), strings.Join(parts, ", "))
	for _, note := range renderNotes(table) {
		a.say("%s", note)
	}
}

// renderNotes returns the reader's notes on table, with flags in place of Go options.
func renderNotes(table *data.Table) []string { return renderer.RenderDiagnostics(table.Diagnostics) }

// copyNotes gives dst, which was derived from src, the reader's notes on src.
func copyNotes(dst, src *data.Table) {
	dst.Notes = src.Notes
	dst.Diagnostics = src.Diagnostics
}

// loadModel reads a model file, an ONNX network, or weights set by hand in JSON.
func (a *app) loadModel(path string) (*percept.Model, error) {
	return a.loadNamedModel(path, onnx.ImportOptions{})
}

func hasNames(names onnx.ImportOptions) bool {
	return names.Columns != nil || names.Targets != nil || names.Classes != nil
}

// loadNamedModel is loadModel with the names that an ONNX network lacks.
func (a *app) loadNamedModel(path string, names onnx.ImportOptions) (*percept.Model, error) {
	return load(a, path, func(r *bufio.Reader) (*percept.Model, error) {
		start, _ := r.Peek(16)
		switch {
		case modelfile.IsONNX(start) || strings.EqualFold(filepath.Ext(path), ".onnx") && !modelfile.Sniff(start):
			if path != standard {
				names.Folder = onnx.Folder(filepath.Dir(path))
			}
			return onnx.Import(r, names)
		case hasNames(names):
			return nil, usagef("--columns, --target and --classes apply only to an ONNX network")
		case !startsAsWeights(r):
			return percept.Load(r)
		}
		weights, err := percept.ReadWeights(r)
		if err != nil {
			return nil, err
		}
		return percept.FromWeights(weights)
	})
}

// startsAsWeights reports whether a file begins as the JSON of weights does.
func startsAsWeights(r *bufio.Reader) bool {
	start, _ := r.Peek(r.Size())
	return bytes.HasPrefix(bytes.TrimLeft(start, "\ufeff \t\r\n"), []byte("{")) && bytes.Contains(start, []byte(`"layers"`)) && !bytes.Contains(start, []byte{0})
}

// load parses a file, and names it in any error.
func load[T any](a *app, path string, parse func(*bufio.Reader) (T, error)) (result T, err error) {
	file, name, err := a.open(path)
	if err != nil {
		return result, err
	}
	defer file.Close() //nolint:errcheck // it was only read
	if result, err = parse(bufio.NewReaderSize(file, 1<<16)); err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return result, err
}

var packedExtensions = []string{".gz", ".zst", ".bz2"}

// modelName returns where a model of some data goes by default.
func modelName(dataPath string) string {
	if dataPath == standard {
		return "model.percept"
	}
	absolutePath, _ := filepath.Abs(dataPath) // gives "." a name
	name := filepath.Base(absolutePath)
	if slices.Contains(packedExtensions, strings.ToLower(filepath.Ext(name))) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return strings.TrimSuffix(name, filepath.Ext(name)) + ".percept"
}
