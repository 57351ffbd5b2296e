package simd

// UpdateCoefficients are the constants of one optimizer step.
// Each update kernel starts from gradient = Scale·g + L2·w. Step is negative.
type UpdateCoefficients struct {
	Scale, L2, Step float32
	Beta1, Beta2    float32 // decay rates of the first and second moments
	Gain1, Gain2    float32 // weights of the gradient and of its square in those moments
	GradientStep    float32 // Nesterov's look-ahead term
	Epsilon         float32
	WeightScale     float32 // decoupled weight decay
}

// UpdateSGD adds Step·gradient to w.
func UpdateSGD(w, g *Matrix, c *UpdateCoefficients) { updateSGD(w, g, c) }

// UpdateMomentum sets velocity = Beta1·velocity + gradient, and adds Step·velocity + GradientStep·gradient to w.
func UpdateMomentum(w, g, velocity *Matrix, c *UpdateCoefficients) { updateMomentum(w, g, velocity, c) }

// UpdateAdam updates both moments and sets w = WeightScale·w + Step·mean/(√square + Epsilon).
func UpdateAdam(w, g, mean, square *Matrix, c *UpdateCoefficients) { updateAdam(w, g, mean, square, c) }

// Scale multiplies m by factor, computed as m + (factor-1)·m, and flushes values that would become denormal.
func Scale(m *Matrix, factor float64) {
	if factor != 1 {
		updateSGD(m, m, &UpdateCoefficients{L2: 1, Step: float32(factor - 1)})
	}
}
