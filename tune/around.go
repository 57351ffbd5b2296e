package tune

import "github.com/percept/percept"

// Around returns candidates that vary the most telling settings that an algorithm leaves open:
// for Backprop, λ and the hidden size. Auto is set against single networks unlike its own.
func Around(algorithm percept.Algorithm) []percept.Algorithm {
	switch a := algorithm.(type) {
	case percept.Auto:
		n := percept.Network{Loss: a.Loss, Quantile: a.Quantile, Optimizer: percept.AdamW, Rate: 0.005, Schedule: percept.Cosine, Average: 2}
		grid := vary([]percept.Network{n}, true, func(n *percept.Network) *[]int { return &n.Hidden }, []int{64}, []int{256, 256, 256})
		grid = vary(grid, true, func(n *percept.Network) *float64 { return &n.Dropout }, 0, 0.3)
		return append([]percept.Algorithm{a}, algorithms(grid)...)
	case percept.Backprop:
		grid := vary([]percept.Backprop{a}, a.Hidden == nil, func(b *percept.Backprop) *[]int { return &b.Hidden }, []int{16}, []int{4}, []int{8}, []int{32}, []int{64})
		return algorithms(vary(grid, a.Lambda+a.L2 == 0, func(b *percept.Backprop) *float64 { return &b.Lambda }, 1, 0.99999, 0.9999, 0.999))
	case percept.Network:
		grid := vary([]percept.Network{a}, a.Hidden == nil, func(n *percept.Network) *[]int { return &n.Hidden }, []int{128, 64}, []int{32}, []int{256, 256})
		grid = vary(grid, a.Rate == 0 && a.Optimizer != percept.LBFGS, func(n *percept.Network) *float64 { return &n.Rate }, 0.001, 0.005)
		return algorithms(vary(grid, a.Lambda+a.L2 == 0, func(n *percept.Network) *float64 { return &n.L2 }, 0, 1e-4, 1e-3, 1e-2))
	case percept.LinearUnit:
		return algorithms(vary([]percept.LinearUnit{a}, a.L2 == 0, func(u *percept.LinearUnit) *float64 { return &u.L2 }, 0, 1e-4, 1e-3, 1e-2, 0.1, 1))
	case percept.Perceptron:
		grid := vary([]percept.Perceptron{a}, a.Variant == "", func(p *percept.Perceptron) *percept.Variant { return &p.Variant }, percept.Averaged, percept.Pocket)
		grid = vary(grid, a.Kernel == percept.Poly && a.Degree == 0, func(p *percept.Perceptron) *int { return &p.Degree }, 2, 3, 4)
		return algorithms(vary(grid, a.Kernel == percept.RBF && a.Gamma == 0, func(p *percept.Perceptron) *float64 { return &p.Gamma }, 0.01, 0.03, 0.1, 0.3, 1, 3))
	}
	return []percept.Algorithm{algorithm}
}

// vary returns every candidate with each value of a setting, if that setting is open.
func vary[A, V any](grid []A, open bool, setting func(*A) *V, values ...V) (varied []A) {
	if !open {
		return grid
	}
	for _, candidate := range grid {
		for _, value := range values {
			*setting(&candidate) = value
			varied = append(varied, candidate)
		}
	}
	return varied
}

func algorithms[A percept.Algorithm](grid []A) (all []percept.Algorithm) {
	for _, candidate := range grid {
		all = append(all, candidate)
	}
	return all
}
