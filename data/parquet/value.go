package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/percept/percept/internal/read/cell"
	"github.com/percept/percept/internal/read/draft"
	"github.com/percept/percept/internal/read/input"
)

// A meaning is how to read the values of one type. They are never null.
type meaning struct {
	add    func(*draft.Column, parquet.Value)
	number func(parquet.Value) float64 // for the items of a list; nil unless they are numbers
	// instant is set for timestamps that are in UTC. add takes them as wall-clock times.
	instant func(parquet.Value) time.Time
}

const day = 24 * 60 * 60

func meaningOf(kind parquet.Kind, logical format.LogicalTypeValue) meaning {
	switch logical := logical.(type) {
	case *format.DateType:
		return dates(func(v parquet.Value) time.Time { return time.Unix(int64(v.Int32())*day, 0) })
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		perSecond := int64(time.Second / unit)
		return timestamps(logical.IsAdjustedToUTC, func(v parquet.Value) time.Time {
			return time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit))
		})
	case *format.TimeType:
		return durations(float64(time.Second / logical.Unit.Value.Duration()))
	case *format.StringType, *format.EnumType:
		add := physical(kind).add
		return meaning{add: func(c *draft.Column, v parquet.Value) {
			c.IsString = true
			add(c, v)
		}}
	case *format.DecimalType:
		return decimals(int(logical.Scale))
	case *format.Float16Type:
		return numbers(func(v parquet.Value) float64 { return draft.Half(binary.LittleEndian.Uint16(v.ByteArray())) })
	case *format.UUIDType:
		return words(func(v parquet.Value) string {
			b := v.ByteArray()
			return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		})
	case *format.IntType:
		if !logical.IsSigned && kind == parquet.Int32 {
			return numbers(func(v parquet.Value) float64 { return float64(v.Uint32()) })
		} else if !logical.IsSigned {
			return meaning{
				add:    func(c *draft.Column, v parquet.Value) { c.AddUnsigned(v.Uint64()) },
				number: func(v parquet.Value) float64 { return float64(v.Uint64()) },
			}
		}
	}
	return physical(kind)
}

func physical(kind parquet.Kind) meaning {
	switch kind {
	case parquet.Boolean:
		return words(func(v parquet.Value) string { return strconv.FormatBool(v.Boolean()) })
	case parquet.Int32:
		return numbers(func(v parquet.Value) float64 { return float64(v.Int32()) })
	case parquet.Int64:
		return meaning{
			add:    func(c *draft.Column, v parquet.Value) { c.AddWhole(v.Int64()) },
			number: func(v parquet.Value) float64 { return float64(v.Int64()) },
		}
	case parquet.Float:
		add := func(c *draft.Column, v parquet.Value) { c.AddNumber(draft.Number, draft.Widen(v.Float())) }
		return meaning{add: add, number: func(v parquet.Value) float64 { return float64(v.Float()) }}
	case parquet.Double:
		return numbers(parquet.Value.Double)
	case parquet.Int96: // Spark's timestamps: nanoseconds, and then the Julian day
		return timestamps(true, func(v parquet.Value) time.Time {
			const epochDay = 2440588
			words := v.Int96()
			return time.Unix((int64(words[2])-epochDay)*day, int64(words[1])<<32|int64(words[0]))
		})
	}
	return words(func(v parquet.Value) string {
		if !utf8.Valid(v.ByteArray()) {
			return hex.EncodeToString(v.ByteArray())
		}
		return input.View(v.ByteArray())
	})
}

func numbers(of func(parquet.Value) float64) meaning {
	return meaning{add: func(c *draft.Column, v parquet.Value) { c.AddNumber(draft.Number, of(v)) }, number: of}
}

func dates(of func(parquet.Value) time.Time) meaning {
	return meaning{add: func(c *draft.Column, v parquet.Value) { c.AddDate(cell.Seconds(of(v).UTC()), cell.NoOffset) }}
}

func timestamps(isUTC bool, decode func(parquet.Value) time.Time) meaning {
	m := dates(decode)
	if isUTC {
		m.instant = decode
	}
	return m
}

// instants are timestamps in a zone.
func instants(decode func(parquet.Value) time.Time, location *time.Location) meaning {
	zone := cell.NewZone(location) // faster than the location for years that only its recurring rule covers
	return meaning{add: func(c *draft.Column, v parquet.Value) {
		t := decode(v)
		offset := zone.GetOffset(float64(t.Unix()))
		if !t.IsZero() {
			t = t.Add(time.Duration(offset) * time.Second)
		}
		c.Location = location
		c.AddDate(cell.Seconds(t.UTC()), offset)
	}}
}

// durations are integers that are read as seconds. A time of day is the duration since midnight.
func durations(unitsPerSecond float64) meaning {
	decode := func(v parquet.Value) float64 { return float64(v.Int64()) / unitsPerSecond }
	return meaning{add: func(c *draft.Column, v parquet.Value) { c.AddDuration(decode(v)) }, number: decode}
}

func words(of func(parquet.Value) string) meaning {
	return meaning{add: func(c *draft.Column, v parquet.Value) { c.AddWord(of(v)) }}
}

// decimals are counts of units of 10^-scale. Each becomes the nearest float64, unless it is whole:
// databases keep long ids so.
func decimals(scale int) meaning {
	m := numbers(func(v parquet.Value) float64 {
		const exactUnits, exactScale = 1 << 53, 22
		units, large := unitsOf(v)
		if large == nil && -exactUnits <= units && units <= exactUnits && 0 <= scale && scale <= exactScale {
			return float64(units) / math.Pow10(scale)
		} else if large == nil {
			large = big.NewInt(units)
		}
		number, _ := strconv.ParseFloat(large.String()+"e"+strconv.Itoa(-scale), 64) // out of range is infinite
		return number
	})
	if scale == 0 {
		m.add = func(c *draft.Column, v parquet.Value) {
			if units, large := unitsOf(v); large == nil {
				c.AddWhole(units)
			} else {
				c.AddWord(large.String())
			}
		}
	}
	return m
}

// unitsOf returns a decimal's count, as a big.Int only if it needs one.
func unitsOf(v parquet.Value) (int64, *big.Int) {
	switch v.Kind() {
	case parquet.Int32:
		return int64(v.Int32()), nil
	case parquet.Int64:
		return v.Int64(), nil
	}
	b := v.ByteArray() // big-endian two's complement
	units := int64(int8(b[0]))
	for _, next := range b[1:] {
		if units<<8>>8 != units {
			large := new(big.Int).SetBytes(b)
			return 0, large.Sub(large, new(big.Int).Lsh(big.NewInt(int64(b[0]>>7)), uint(8*len(b))))
		}
		units = units<<8 | int64(next)
	}
	return units, nil
}
