package onnx

import (
	"errors"
	"slices"

	"github.com/percept/percept/internal/numeric"
	"github.com/percept/percept/onnx/internal/wire"
)

// The operators here leave the rows' numbers as they are, or work on constants alone.

func (s step) literal() (value, error) {
	a := firstOr(s.Attributes, wire.Attribute{})
	switch a.Name {
	case "value_float", "value_floats":
		return listOf(a.Floats), nil
	case "value_int", "value_ints":
		return intsOf(a.Ints), nil
	}
	if a.Tensor == nil {
		return value{}, errNotPlain
	}
	return s.constant(a.Tensor)
}

func (s step) cast() (value, error) {
	x, to := s.arg(0), wire.Type(s.int("to", 0))
	toReal := to == wire.Float || to == wire.Double
	switch {
	case toReal && len(x.ints) > 0:
		return value{shape: x.shape, floats: numeric.Convert[float32](x.ints)}, s.spend(1, int64(len(x.ints)))
	case toReal || x.isLabel || len(x.ints) > 0:
		return x, nil
	}
	return x, errNotPlain
}

// place returns an index that may count from the end as one from the start, within 0 to count.
func place(index int64, count int) int {
	if index < 0 {
		index += int64(count)
	}
	return int(min(max(index, 0), int64(count)))
}

func (s step) shape() (value, error) {
	shape := s.arg(0).shape
	end := place(s.int("end", int64(len(shape))), len(shape))
	return intsOf(shape[min(place(s.int("start", 0), len(shape)), end):end]), nil
}

// gather picks one of a shape's sizes.
func (s step) gather() (value, error) {
	from, index := s.arg(0), s.arg(1)
	if len(from.shape) != 1 || len(index.ints) != 1 || place(index.ints[0], len(from.ints)) == len(from.ints) {
		return from, errNotPlain
	}
	return value{shape: index.shape, ints: []int64{from.ints[place(index.ints[0], len(from.ints))]}}, nil
}

// concat makes a shape from its sizes, or two classes from one output.
func (s step) concat() (value, error) {
	if len(s.args) == 2 && s.arg(0).net != nil {
		return pair(s.arg(0), s.arg(1), s.int("axis", 0))
	}
	var sizes []int64
	for _, part := range s.args {
		if sizes = append(sizes, part.ints...); len(part.ints) == 0 || len(sizes) > mostDims {
			return part, errNotPlain
		}
	}
	return intsOf(sizes), nil
}

func (s step) transpose() (value, error) {
	w := s.arg(0)
	if len(w.floats) == 0 || len(w.shape) != 2 || s.int("perm", 1) != 1 {
		return w, errNotPlain
	}
	rows, cols := w.shape[0], w.shape[1]
	if err := s.spend(rows, cols); err != nil {
		return w, err
	}
	turned := value{shape: []int64{cols, rows}, floats: make([]float32, len(w.floats))}
	for i, x := range w.floats {
		turned.floats[int64(i)%cols*rows+int64(i)/cols] = x
	}
	return turned, nil
}

func (v value) reshaped(shape []int64) (value, error) {
	if size(shape) != size(v.shape) || size(shape) < 0 {
		return v, errors.New("its new shape does not fit its input")
	}
	v.shape = shape
	return v, nil
}

func (s step) reshape() (value, error) {
	x, shape := s.arg(0), slices.Clone(s.arg(1).ints[:min(len(s.arg(1).ints), mostDims+1)])
	for i, n := range shape {
		if n == 0 && i < len(x.shape) {
			shape[i] = x.shape[i]
		}
	}
	if open := slices.Index(shape, -1); open >= 0 {
		shape[open] = 1
		shape[open] = size(x.shape) / max(size(shape), 1)
	}
	return x.reshaped(shape)
}

func (s step) flatten() (value, error) {
	x := s.arg(0)
	axis := place(s.int("axis", 1), len(x.shape))
	return x.reshaped([]int64{size(x.shape[:axis]), size(x.shape[axis:])})
}

// axes are an attribute before opset 13, and an input since. They come back in order.
func (s step) axes(rank func(count int) int) (axes []int) {
	given := s.attribute("axes").Ints
	if given == nil {
		given = s.arg(1).ints
	}
	for _, axis := range given[:min(len(given), mostDims)] {
		axes = append(axes, place(axis, rank(len(given))))
	}
	slices.Sort(axes)
	return axes
}

func (s step) squeeze() (value, error) {
	x, shape := s.arg(0), []int64(nil)
	axes := s.axes(func(int) int { return len(x.shape) })
	for i, n := range x.shape {
		if n != 1 || axes != nil && !slices.Contains(axes, i) {
			shape = append(shape, n)
		}
	}
	return x.reshaped(shape)
}

func (s step) unsqueeze() (value, error) {
	x := s.arg(0)
	shape := slices.Clone(x.shape)
	for _, axis := range s.axes(func(count int) int { return len(x.shape) + count }) {
		shape = slices.Insert(shape, min(axis, len(shape)), 1)
	}
	return x.reshaped(shape)
}
