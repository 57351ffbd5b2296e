package spill

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/statecodec"
)

// A recordFile is an append-only list of records in a temporary file, which the first append creates.
// After the last append, it is safe for concurrent reads.
type recordFile struct {
	file    *os.File
	offsets []int64 // record i spans offsets[i] to offsets[i+1]
}

// getTemporaryDirectory prefers /var/tmp on Linux, where /tmp is often backed by memory.
func getTemporaryDirectory() string {
	if runtime.GOOS != "linux" {
		return os.TempDir()
	}
	if info, err := os.Stat("/var/tmp"); err != nil || !info.IsDir() {
		return os.TempDir()
	}
	return cmp.Or(os.Getenv("TMPDIR"), "/var/tmp")
}

func (f *recordFile) create() error {
	file, err := os.CreateTemp(getTemporaryDirectory(), "percept-*")
	if err != nil {
		return wrapFileError(err)
	}
	// An unlinked file is freed however the process ends. On Windows this fails, and close removes the file.
	_ = os.Remove(file.Name())
	*f = recordFile{file: file, offsets: []int64{0}}
	return nil
}

func (f *recordFile) appendRecord(record []byte) error {
	if f.file == nil {
		if err := f.create(); err != nil {
			return err
		}
	}
	f.offsets = append(f.offsets, f.offsets[f.countRecords()]+int64(len(record)))
	_, err := f.file.Write(record)
	return wrapFileError(err)
}

func (f *recordFile) countRecords() int { return max(len(f.offsets)-1, 0) }

// readRecord appends the record with the given index to dst.
func readRecord[T byte | float32](f *recordFile, index int, dst []T) ([]T, error) {
	start := len(dst)
	length := int(f.offsets[index+1]-f.offsets[index]) / int(unsafe.Sizeof(dst[0]))
	dst = slices.Grow(dst, length)[:start+length]
	_, err := f.file.ReadAt(statecodec.AsBytes(dst[start:]), f.offsets[index])
	return dst, wrapFileError(err)
}

// close deletes the file. Its content is no longer needed, so errors are ignored.
func (f *recordFile) close() {
	if f.file != nil {
		_ = f.file.Close()
		_ = os.Remove(f.file.Name())
		*f = recordFile{}
	}
}

// wrapFileError returns a TemporaryFileFailed error that names the directory instead of the file, or nil if err is nil.
func wrapFileError(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &diagnostic.Error{
		Code:    TemporaryFileFailed,
		Message: diagnostic.Textf("cannot store the rows in a temporary file in %s: %v", getTemporaryDirectory(), err),
		Remedy:  diagnostic.Textf("free disk space there, or set TMPDIR to another directory"),
		Cause:   err,
	}
}
