package nn

import "github.com/percept/percept/internal/simd"

// An Activation is the function y = f(z) that follows a layer.
type Activation uint8

// The activations. Softmax suits only the last layer. Step and Sign have no useful derivative.
const (
	Identity Activation = iota
	Sigmoid
	Tanh
	ReLU
	Softmax
	Step // 1 above 0, else 0
	Sign // 1 from 0 up, else -1
	Exp
)

// forward replaces z by y. It omits ReLU, which a dense layer has applied, and Softmax, which is not elementwise.
func (a Activation) forward(z *simd.Matrix) {
	switch a {
	case Sigmoid:
		simd.Sigmoid(z)
	case Tanh:
		simd.Tanh(z)
	case Exp:
		simd.Exp(z)
	case Step:
		z.Apply(func(x float32) float32 { return applyThreshold(x, 0, 0) })
	case Sign:
		z.Apply(func(x float32) float32 { return applyThreshold(x, -1, 1) })
	}
}

// forwardOutput is forward for the logits z [rows, outputs] of the last layer. For Softmax, it
// stores each row's largest logit in maxLogits, and the sum of exp(z - that logit) in expSums.
func (a Activation) forwardOutput(z *simd.Matrix, maxLogits, expSums []float32) {
	if a == Softmax {
		simd.Softmax(z, maxLogits, expSums)
	} else {
		a.forward(z)
	}
}

// Backward turns gradient [rows, units] from ∂loss/∂y into ∂loss/∂z, given the outputs y [rows, units].
func (a Activation) Backward(gradient, y *simd.Matrix) {
	switch a {
	case Sigmoid:
		simd.SigmoidBackward(gradient, y)
	case Tanh:
		simd.TanhBackward(gradient, y)
	case Exp:
		simd.Multiply(gradient, y)
	case ReLU:
		simd.ReLUBackward(gradient, y)
	case Softmax:
		backwardSoftmax(gradient, y)
	}
}

func backwardSoftmax(gradient, y *simd.Matrix) {
	for row := range y.Rows {
		gradientRow := gradient.RowRange(row, row+1)
		yRow := y.RowRange(row, row+1)
		var mean [1]float32
		simd.Dots(mean[:], &gradientRow, &yRow)
		for unit := range y.Cols {
			*gradient.At(row, unit) = *y.At(row, unit) * (*gradient.At(row, unit) - mean[0])
		}
	}
}

// applyThreshold returns 1 for x > 0, below for x < 0, atZero for x = 0, and NaN for NaN.
func applyThreshold(x, below, atZero float32) float32 {
	switch {
	case x > 0:
		return 1
	case x < 0:
		return below
	case x == 0:
		return atZero
	}
	return x
}

var activationNames = map[Activation]string{
	Identity: "identity", Sigmoid: "sigmoid", Tanh: "tanh", ReLU: "relu",
	Softmax: "softmax", Step: "step", Sign: "sign", Exp: "exp",
}

// String returns the name that options and model files use.
func (a Activation) String() string { return activationNames[a] }

// ParseActivation is the inverse of String. It reports false for an unknown name.
func ParseActivation(name string) (Activation, bool) {
	for activation, knownName := range activationNames {
		if knownName == name {
			return activation, true
		}
	}
	return Identity, false
}
