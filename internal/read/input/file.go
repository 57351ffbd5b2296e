// Package input turns files and streams into bytes and lines: unpacked, decoded, within
// limits, and cut into chunks to be parsed on all cores.
package input

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
)

// Unless a limit is given, packed data may grow to the larger of these two.
const (
	unpackedFloor = 32 << 20
	unpackedRatio = 250
)

// MaxUnpackedOption is the option that overrides UnpackedLimit.
const MaxUnpackedOption diagnostic.Option = "data.Options.MaxUnpacked"

// UnpackedLimit returns how large that many packed bytes may become; a positive override wins.
func UnpackedLimit(packed, override int64) int64 {
	if override > 0 {
		return override
	}
	return max(unpackedFloor, unpackedRatio*packed)
}

// TooLarge returns the error for data that unpacks past its limit.
func TooLarge(limit int64) error {
	return diagnostic.Errorf(readcode.UnpackedLimit, "unpacks to more than the limit of %d bytes", limit).
		WithRemedy("if the file is sound, raise %v", MaxUnpackedOption)
}

// Unzip opens a zip archive, unless it unpacks past the limit.
func Unzip(file *io.SectionReader, limit int64) (*zip.Reader, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, diagnostic.Wrapf(err, readcode.CorruptFile, "the archive is cut or damaged")
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader) // quicker than the standard one
	total := 0.0
	for _, f := range archive.File { // the reader holds each to the size that it claims
		if total += float64(f.UncompressedSize64); total > float64(limit) {
			return nil, TooLarge(limit)
		}
	}
	return archive, nil
}

// A File is a named source of bytes.
type File struct {
	Name   string
	whole  *io.SectionReader // if the source can seek
	stream io.Reader
	record bool
	seen   [][]byte // what a recorded stream has given
	disk   *diskFile
}

// A diskFile opens its path on the first read, so that a table of many files holds few descriptors.
type diskFile struct {
	path   string
	handle *os.File
}

func (d *diskFile) open() (err error) {
	if d.handle == nil {
		d.handle, err = os.Open(d.path)
	}
	return err
}

func (d *diskFile) Read(p []byte) (int, error) {
	if err := d.open(); err != nil {
		return 0, err
	}
	return d.handle.Read(p)
}

// ReadAt is safe for concurrent use once a call has succeeded.
func (d *diskFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := d.open(); err != nil {
		return 0, err
	}
	return d.handle.ReadAt(p, offset)
}

// NewDiskFile is NewFile for the file at path, which info describes.
func NewDiskFile(path string, info fs.FileInfo, replay bool) *File {
	disk := &diskFile{path: path}
	if info.Mode().IsRegular() && info.Size() > 0 {
		return &File{Name: path, whole: io.NewSectionReader(disk, 0, info.Size()), disk: disk}
	}
	return &File{Name: path, stream: disk, record: replay, disk: disk}
}

// IsOnDisk reports whether Name is a path.
func (f *File) IsOnDisk() bool { return f.disk != nil }

// Close releases the descriptor of a file from NewDiskFile.
func (f *File) Close() {
	if f.disk != nil && f.disk.handle != nil {
		_ = f.disk.handle.Close() // it was only read
		f.disk.handle = nil
	}
}

// Suspend is Close for a file that may be read again. A pipe cannot be reopened, so it stays open.
func (f *File) Suspend() {
	if f.whole != nil {
		f.Close()
	}
}

// NewFile returns the rest of r as a File. If r cannot seek, the file can be opened a
// second time only with replay, which keeps the bytes in memory.
func NewFile(r io.Reader, name string, replay bool) *File {
	if seeker, ok := r.(interface {
		io.Seeker
		io.ReaderAt
	}); ok {
		if start, err := seeker.Seek(0, io.SeekCurrent); err == nil {
			if end, err := seeker.Seek(0, io.SeekEnd); err == nil && end > start {
				return &File{Name: name, whole: io.NewSectionReader(seeker, start, end-start)}
			}
		}
	}
	return &File{Name: name, stream: r, record: replay}
}

// Size returns the file's bytes, or 0 for a stream.
func (f *File) Size() int64 {
	if f.whole == nil {
		return 0
	}
	return f.whole.Size()
}

// LastPass says that the next Open is the last, so that a stream need be recorded no more.
func (f *File) LastPass() { f.record = false }

// Read reads on in a stream, recording it if it is to be replayed.
func (f *File) Read(p []byte) (int, error) {
	n, err := f.stream.Read(p)
	if f.record {
		f.seen = append(f.seen, bytes.Clone(p[:n]))
	}
	return n, err
}

// Content is the unpacked bytes of a file.
type Content struct {
	*bufio.Reader
	Size  int64 // 0 if it is not known
	Bound int64 // the most that Size can be, or 0 if that is not known either
	plain *io.SectionReader
}

// Open returns the file's content from its start.
func (f *File) Open(maxUnpacked int64) (*Content, error) {
	const bufferSize = 64 << 10
	var parts []io.Reader
	var size int64
	if f.whole != nil {
		size = f.whole.Size()
		parts = append(parts, io.NewSectionReader(f.whole, 0, size))
	} else {
		for _, block := range f.seen {
			parts = append(parts, bytes.NewReader(block))
		}
		if parts = append(parts, f); !f.record {
			f.seen = nil
		}
	}
	packed := &counter{Reader: io.MultiReader(parts...)}
	raw := bufio.NewReaderSize(packed, bufferSize)
	unpacked, err := unpack(raw)
	if err != nil {
		return nil, err
	}
	if unpacked == nil {
		return &Content{Reader: raw, Size: size, Bound: size, plain: f.whole}, nil
	}
	// The limit grows with what has been read, so that a bomb is stopped near its start.
	limit := func() int64 { return UnpackedLimit(packed.count, maxUnpacked) }
	content := &Content{Reader: bufio.NewReaderSize(&limiter{counter{Reader: unpacked}, limit}, bufferSize)}
	if size > 0 {
		content.Bound = UnpackedLimit(size, maxUnpacked)
	}
	return content, nil
}

// unpack returns a reader of what r unpacks to, or nil if r is not packed.
func unpack(r *bufio.Reader) (io.Reader, error) {
	magic, err := r.Peek(10)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return gzip.NewReader(r)
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		// On one thread the decoder starts no goroutines, and so needs no closing.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	case bytes.HasPrefix(magic, []byte("BZh")) && bytes.HasSuffix(magic, []byte("1AY&SY")):
		return bzip2.NewReader(r), nil
	}
	return nil, nil
}

// Whole returns the content for random access, reading it into memory if need be.
func (c *Content) Whole() (*io.SectionReader, error) {
	if c.plain != nil {
		return c.plain, nil
	}
	all, err := io.ReadAll(c)
	return io.NewSectionReader(bytes.NewReader(all), 0, int64(len(all))), err
}

type counter struct {
	io.Reader
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

// A limiter fails once it has given more than its limit, and words the unpacker's failures.
type limiter struct {
	counter
	limit func() int64
}

func (l *limiter) Read(p []byte) (int, error) {
	n, err := l.counter.Read(p)
	if limit := l.limit(); l.count > limit {
		return n, TooLarge(limit)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		// Not wrapped: a reader further on must not mistake a cut file for a short one.
		err = diagnostic.Errorf(readcode.CorruptFile, "the packed data is cut or damaged: %v", err)
	}
	return n, err
}
