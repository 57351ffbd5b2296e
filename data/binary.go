package data

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"reflect"

	"github.com/percept/percept/internal/diagnostic"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/readcode"
	"github.com/percept/percept/internal/statecodec"
)

// AppendBinary appends a valid table's cells, and where they came from, about as compactly as
// memory holds them. The form is for passing a table within one job, and may change between releases.
func (t *Table) AppendBinary(dst []byte) ([]byte, error) {
	words := statecodec.AsBytes(statecodec.Encode(nil, t.serialize))
	return append(binary.LittleEndian.AppendUint32(dst, checksum(words)), words...), nil
}

// UnmarshalBinary is the inverse of AppendBinary.
func (t *Table) UnmarshalBinary(encoded []byte) error {
	if len(encoded) < 4 || binary.LittleEndian.Uint32(encoded) != checksum(encoded[4:]) {
		return diagnostic.Errorf(readcode.CorruptFile, "the table's bytes are damaged")
	}
	words := make([]int32, len(encoded)/4-1)
	copy(statecodec.AsBytes(words), encoded[4:])
	*t = Table{}
	return statecodec.Decode(words, t.serialize)
}

func checksum(b []byte) uint32 { return crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)) }

func (t *Table) serialize(codec *statecodec.Codec) {
	codec.Strings(&t.Target)
	t.origins.Keep(codec)
	statecodec.SliceLength(codec, &t.Columns)
	for i, c := range t.Columns {
		if codec.IsDecoding() {
			c = new(Column)
		}
		field, cells := c.Field, c.draft()
		field.serialize(codec)
		serializeCells(codec, cells)
		if codec.IsDecoding() {
			t.Columns[i] = fromDraft(field, cells)
		}
	}
}

func (f *Field) serialize(codec *statecodec.Codec) {
	var spelling []byte
	if !reflect.ValueOf(&f.Spelling).Elem().IsZero() {
		spelling, _ = json.Marshal(f.Spelling) // strings and flags cannot fail
	}
	kind := int(f.Type)
	codec.Strings(&f.Name)
	codec.Ints(&kind, &f.Width)
	codec.Bools(&f.Target)
	statecodec.RawSlice(codec, &spelling)
	if codec.IsDecoding() && spelling != nil {
		_ = json.Unmarshal(spelling, &f.Spelling) // the checksum matched
	}
	f.Type = Type(kind)
}

func serializeCells(codec *statecodec.Codec, c *draft.Column) {
	kind := int(c.Kind)
	codec.Ints(&kind)
	if c.Kind = draft.Kind(kind); c.Kind == draft.Vector {
		if codec.IsDecoding() {
			c.Vectors = new(draft.Vectors)
		}
		c.Vectors.Keep(codec)
		return
	}
	c.Values.Keep(codec)
	statecodec.SliceLength(codec, &c.Words)
	for i := range c.Words {
		codec.Strings(&c.Words[i])
	}
}
