package arrays

import (
	"archive/zip"
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
)

// IsArchive reports whether a zip file is an .npz file.
func IsArchive(z *zip.Reader) bool {
	return slices.ContainsFunc(z.File, func(f *zip.File) bool { return strings.HasSuffix(f.Name, ".npy") })
}

// An archive is an .npz file, and the arrays of it that have not been opened.
type archive struct {
	name   string
	unread []*zip.File
}

// Archive reads an .npz file: the arrays X and y, or a sparse matrix as SciPy saves it. If the file
// has no labels, it returns the array for Parts, and otherwise the rows. Its errors name the file.
func Archive(z *zip.Reader, name string) (unlabelled *Array, parts draft.Parts, err error) {
	npz := &archive{name, slices.Clone(z.File)}
	x, err := npz.features()
	if err != nil {
		return nil, parts, err
	}
	y, err := npz.open("y", "target", "targets", "labels", "label", "y_train", "arr_1")
	if err != nil {
		return nil, parts, err
	}
	if len(npz.unread) > 0 {
		x.notes = append(x.notes, diagnostic.Infof(readcode.SkippedColumns,
			"arrays other than the features and their labels, left out: %s", npz.list()))
	}
	if y == nil {
		return x, parts, nil
	}
	parts, err = pair([]*Array{x}, []*Array{y})
	return nil, parts, err
}

func (npz *archive) list() string {
	var names []string
	for _, f := range npz.unread {
		names = append(names, strings.TrimSuffix(f.Name, ".npy"))
	}
	return cell.List(names)
}

// open returns the array that has the earliest of the names, in any case, or nil if none has.
func (npz *archive) open(names ...string) (*Array, error) {
	for _, name := range names {
		i := slices.IndexFunc(npz.unread, func(f *zip.File) bool { return strings.EqualFold(f.Name, name+".npy") })
		if i < 0 {
			continue
		}
		f := npz.unread[i]
		npz.unread = slices.Delete(npz.unread, i, i+1)
		r, err := f.Open() // holds nothing that needs closing
		var a *Array
		if err == nil {
			a, err = Open(bufio.NewReader(r), npz.name, int64(max(f.UncompressedSize64, 1)))
		}
		if err != nil {
			return nil, draft.InFile(npz.name, fmt.Errorf("%s: %w", f.Name, err))
		}
		return a, nil
	}
	return nil, nil
}

func (npz *archive) has(name string) bool {
	return slices.ContainsFunc(npz.unread, func(f *zip.File) bool { return f.Name == name+".npy" })
}

func (npz *archive) features() (*Array, error) {
	if npz.has("indptr") || npz.has("format") && npz.has("shape") {
		return npz.sparse()
	}
	names := []string{"x", "data", "features", "embeddings", "images", "x_train", "arr_0"}
	if len(npz.unread) == 1 {
		names = append(names, strings.TrimSuffix(npz.unread[0].Name, ".npy"))
	}
	x, err := npz.open(names...)
	if x == nil {
		return nil, cmp.Or(err, draft.InFile(npz.name, diagnostic.Errorf(readcode.UnsupportedFormat,
			"there is no array X, only %s", npz.list()).
			WithRemedy("save it with numpy.savez(path, X=features, y=labels)")))
	}
	return x, nil
}
