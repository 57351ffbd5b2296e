package arrays

import (
	"bytes"
	"encoding/binary"
	"io"
	"strconv"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
)

const npyMagic = "\x93NUMPY"

var errHeader = diagnostic.Errorf(readcode.CorruptFile, "the array's header is cut or damaged")

// Recognize reports whether a file starts as an .npy or an IDX file does.
func Recognize(head []byte) bool {
	return bytes.HasPrefix(head, []byte(npyMagic)) || idxType(head) != ""
}

// idxType returns NumPy's name for the cells of an IDX file, or "" for any other file.
func idxType(head []byte) string {
	const maxAxes = 8
	if len(head) < 4 || head[0] != 0 || head[1] != 0 || head[3] == 0 || head[3] > maxAxes {
		return ""
	}
	return map[byte]string{0x08: ">u1", 0x09: ">i1", 0x0b: ">i2", 0x0c: ">i4", 0x0d: ">f4", 0x0e: ">f8"}[head[2]]
}

// Open reads the header of an .npy or IDX file of at most bound bytes, or of any size if that is 0.
func Open(r io.Reader, name string, bound int64) (*Array, error) {
	a := &Array{Name: name, cells: r}
	var start [4]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return nil, errHeader
	}
	var err error
	if descr := idxType(start[:]); descr != "" {
		err = a.openIDX(descr, int(start[3]))
	} else {
		err = a.openNpy(io.MultiReader(bytes.NewReader(start[:]), r))
	}
	if err != nil {
		return nil, err
	}
	return a, a.check(bound)
}

func (a *Array) openIDX(descr string, axes int) error {
	shape := make([]int32, axes)
	if binary.Read(a.cells, binary.BigEndian, shape) != nil {
		return errHeader
	}
	for _, n := range shape {
		a.shape = append(a.shape, int(n))
	}
	return a.setType(descr)
}

// openNpy reads a header such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }.
func (a *Array) openNpy(r io.Reader) error {
	var start [12]byte
	if _, err := io.ReadFull(r, start[:10]); err != nil || string(start[:6]) != npyMagic {
		return errHeader
	}
	if major := start[6]; major > 1 { // the length has four bytes, and not two
		if _, err := io.ReadFull(r, start[10:]); err != nil {
			return errHeader
		}
	}
	length := binary.LittleEndian.Uint32(start[8:])
	text, err := io.ReadAll(io.LimitReader(r, int64(min(length, 1<<20))))
	if err != nil || uint32(len(text)) != length {
		return errHeader
	}
	header := strings.NewReplacer(" ", "", `"`, "'", "L,", ",", "L)", ")").Replace(string(text))
	if strings.Contains(header, "'descr':[") {
		return diagnostic.Errorf(readcode.UnsupportedFormat, "the array has named fields").
			WithRemedy("save a plain numeric array, or the table as CSV or Parquet")
	}
	descr, hasDescr := between(header, "'descr':'", "'")
	shape, hasShape := between(header, "'shape':(", ")")
	if !hasDescr || !hasShape {
		return errHeader
	}
	for item := range strings.FieldsFuncSeq(shape, func(r rune) bool { return r == ',' }) {
		n, err := strconv.Atoi(item)
		if err != nil || len(a.shape) == 64 { // NumPy's own limit
			return errHeader
		}
		a.shape = append(a.shape, n)
	}
	a.fortran = strings.Contains(header, "'fortran_order':True")
	return a.setType(descr)
}

func between(s, left, right string) (string, bool) {
	_, after, opened := strings.Cut(s, left)
	inside, _, closed := strings.Cut(after, right)
	return inside, opened && closed
}

// setType reads one of NumPy's type codes, such as <f4.
func (a *Array) setType(descr string) error {
	if a.order = binary.LittleEndian; strings.HasPrefix(descr, ">") {
		a.order = binary.BigEndian
	}
	if code := strings.TrimLeft(descr, "<>|="); code != "" {
		a.kind = code[0]
		a.size, _ = strconv.Atoi(code[1:])
	}
	const longestWord = 1 << 16
	switch {
	case a.isText() && 0 < a.size && a.size <= longestWord:
		if a.kind == 'U' {
			a.size *= 4
		}
	case strings.IndexByte("biuf", a.kind) >= 0 && (a.size == 1 && a.kind != 'f' || a.size == 2 || a.size == 4 || a.size == 8):
	default:
		return diagnostic.Errorf(readcode.UnsupportedFormat, "cannot read cells of the type %q", descr).
			WithRemedy("convert the array with astype(float) or astype(str)")
	}
	return nil
}
