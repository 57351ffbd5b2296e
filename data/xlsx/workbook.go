package xlsx

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/readcode"
)

// A workbook is what its sheets share (ECMA-376, part 1, chapter 18).
type workbook struct {
	parts    map[string]*zip.File // by name, in lower case
	sheets   []sheet
	strings  []string
	displays []display // by style
	from1904 bool
	isLegacy bool // a time is read as a number of days
}

type sheet struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
	part  string
}

func openWorkbook(archive *zip.Reader) (*workbook, error) {
	b := &workbook{parts: map[string]*zip.File{}}
	for _, f := range archive.File {
		b.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
	}
	top, err := b.links("")
	main := top["officeDocument"]
	if errors.Is(err, fs.ErrNotExist) || err == nil && !strings.HasSuffix(main, ".xml") {
		return nil, diagnostic.Errorf(readcode.UnsupportedFormat, "is a zip archive, and not an .xlsx workbook").
			WithRemedy("unpack it, or save the table as .xlsx or CSV")
	} else if err != nil {
		return nil, err
	}
	var contents struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheet `xml:"sheets>sheet"`
	}
	if err := b.decode(main, &contents); err != nil {
		return nil, err
	}
	if b.sheets, b.from1904 = contents.Sheets, contents.Properties.Date1904; len(b.sheets) == 0 {
		return nil, diagnostic.Errorf(readcode.NoRows, "has no sheets")
	}
	links, err := b.links(main)
	for i, s := range b.sheets {
		b.sheets[i].part = links["#"+s.ID]
	}
	if part := links["styles"]; err == nil && part != "" {
		err = b.scan(part, b.readStyles)
	}
	if part := links["sharedStrings"]; err == nil && part != "" {
		err = b.scan(part, b.readStrings)
	}
	return b, err
}

// links returns the parts that a part refers to, by their kind and by "#" and their id.
func (b *workbook) links(part string) (map[string]string, error) {
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := b.decode(folder+"_rels/"+name+".rels", &list)
	links := map[string]string{}
	for _, link := range list.Links {
		target, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		links[path.Base(link.Type)], links["#"+link.ID] = strings.ToLower(target), strings.ToLower(target)
	}
	return links, err
}

func (b *workbook) readStrings(s *scanner) error {
	for s.next() {
		if s.opens("si") {
			b.strings = append(b.strings, s.richText("si"))
		}
	}
	return s.err
}

// decode reads a small part.
func (b *workbook) decode(part string, into any) error {
	const largest = 4 << 20
	return b.read(part, func(r io.Reader) error { return xml.NewDecoder(io.LimitReader(r, largest)).Decode(into) })
}

func (b *workbook) scan(part string, read func(*scanner) error) error {
	return b.read(part, func(r io.Reader) error { return read(&scanner{Decoder: xml.NewDecoder(r)}) })
}

func (b *workbook) read(part string, read func(io.Reader) error) error {
	err := fs.ErrNotExist
	if f := b.parts[part]; f != nil {
		var r io.Reader // holds nothing that needs closing
		if r, err = f.Open(); err == nil {
			err = read(r)
		}
	}
	if err != nil {
		return diagnostic.Wrapf(err, readcode.CorruptFile,
			"cannot be read as an Excel workbook, and may be cut or damaged: %s", part)
	}
	return nil
}
