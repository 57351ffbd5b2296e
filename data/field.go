package data

import (
	"fmt"
	"slices"
	"strings"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/typing"
)

// Type is the kind of value that a column holds.
type Type uint8

// The types of column.
const (
	Number   = Type(typing.Number)   // a measurement or a count
	Category = Type(typing.Category) // one of a set of levels
	Text     = Type(typing.Text)     // free text
	Date     = Type(typing.Date)     // a day, with or without a time
	Vector   = Type(typing.Vector)   // many numbers a row, such as an embedding or an image
	ID       = Type(typing.ID)       // names its row, and so says nothing about other rows
)

var typeNames = [...]string{"number", "category", "text", "date", "vector", "id"}

// String returns the type's name, in lower case.
func (t Type) String() string {
	if int(t) >= len(typeNames) {
		return fmt.Sprintf("type(%d)", uint8(t))
	}
	return typeNames[t]
}

// MarshalText returns the type's name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText sets t to the type of that name.
func (t *Type) UnmarshalText(name []byte) error {
	i := slices.Index(typeNames[:], Fold(string(name)))
	if i < 0 {
		return fmt.Errorf("unknown column type %q; the types are %s", name, strings.Join(typeNames[:], ", "))
	}
	*t = Type(i)
	return nil
}

// A Field describes a column: its name, its type, and what the reader decided about
// its spelling. Passed back in Options.Expect, it makes new data read the same way.
type Field struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
	// Target marks a column that new data may lack. The reader never sets it.
	Target bool `json:"target,omitempty"`
	// Width is the length of a vector.
	Width int `json:"width,omitempty"`
	// Spelling is set by the reader.
	Spelling Spelling `json:"spelling,omitzero"`
}

func (f Field) typing() typing.Field {
	return typing.Field{Name: f.Name, Type: typing.Type(f.Type), Target: f.Target, Width: f.Width, Spelling: cell.Spelling(f.Spelling)}
}

// Spelling is how a column was written (its decimal mark, date order, and words for missing, true and false)
// and what its values mean (their unit, scale and time zone). It marshals to JSON, and its zero value is plain data.
type Spelling cell.Spelling

// Fold returns the key under which spellings are equal if they differ only in letter
// case, spacing or Unicode form.
func Fold(s string) string { return cell.Fold(s) }
