package main

// broadcastCoefficients broadcasts fields of the UpdateCoefficients that the kernel was passed.
func (b *builder) broadcastCoefficients(names ...string) map[string]*register {
	values := map[string]*register{}
	coefficients := b.argument("r")
	for _, name := range names {
		values[name] = b.broadcast(field(coefficients, "UpdateCoefficients_"+name))
	}
	return values
}

// gradient loads a weight, and its gradient with the penalty added.
func (b *builder) gradient(r map[string]*register, weight, sum address) (w, g *register) {
	w, g = b.load(weight), b.apply(times, r["Scale"], sum)
	b.addProduct(g, w, r["L2"])
	return w, g
}

func updateSGD(b *builder) {
	r := b.broadcastCoefficients("Scale", "L2", "Step")
	b.eachCell([]string{"w", "grad"}, nil, func(c []address) {
		w, g := b.gradient(r, c[0], c[1])
		b.addProduct(w, g, r["Step"])
		b.store(c[0], b.flush(w))
	})
}

func updateMomentum(b *builder) {
	r := b.broadcastCoefficients("Scale", "L2", "Step", "Beta1", "GradientStep")
	b.eachCell([]string{"w", "grad", "velocity"}, nil, func(c []address) {
		w, g := b.gradient(r, c[0], c[1])
		velocity := b.flush(b.horner(b.load(c[2]), r["Beta1"], g))
		b.store(c[2], velocity)
		b.addProduct(w, velocity, r["Step"])
		b.addProduct(w, g, r["GradientStep"])
		b.store(c[0], b.flush(w))
	})
}

func updateAdam(b *builder) {
	r := b.broadcastCoefficients("Scale", "L2", "Step", "Beta1", "Beta2", "Gain1", "Gain2", "Epsilon", "WeightScale")
	b.eachCell([]string{"w", "grad", "mean", "square"}, nil, func(c []address) {
		w, g := b.gradient(r, c[0], c[1])
		mean := b.apply(times, r["Beta1"], c[2])
		b.addProduct(mean, g, r["Gain1"])
		b.store(c[2], b.flush(mean))
		square := b.horner(b.load(c[3]), r["Beta2"], b.number(tiny*1e-12))
		b.addProduct(square, g, b.apply(times, g, r["Gain2"]))
		b.store(c[3], square)
		w = b.apply(times, w, r["WeightScale"])
		b.addProduct(w, r["Step"], b.apply(over, mean, b.apply(plus, b.sqrt(square), r["Epsilon"])))
		b.store(c[0], b.flush(w))
	})
}
