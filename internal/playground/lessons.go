package playground

// A lesson is one or more runs of `percept train` on the same points, to be watched side by side.
type lesson struct {
	Name string `json:"name"`
	View string `json:"view"` // how the page lays it out
	Data string `json:"data"` // the data set that it starts with
	// Takes is "classes" or "curve" if it cannot use the other kind of data.
	Takes string `json:"takes,omitempty"`
	Tries []try  `json:"tries"`

	flags    flags // of every run
	controls []control
	variants []variant

	twoClasses bool // the points of any more are left out
	holdsOut   bool // every second point only validates
}

// A variant is what sets one run apart from the others of its lesson.
type variant struct {
	name      string
	flags     flags
	controls  []control
	validates bool // the fit is given the held-out points, and so stops early
}

// A try is a change that a lesson suggests.
type try struct {
	Name     string `json:"name"`
	Data     string `json:"data,omitempty"`
	Settings flags  `json:"settings,omitempty"`
}

// lessons returns them in teaching order. Their data and seeds are chosen so that
// each shows its effect plainly, which the tests hold them to.
func lessons() []lesson {
	standard, accumulated := flags{"batch": "1"}, flags{"batch": "all"}
	smooth := flags{"model": "bp", "activation": "tanh", "optimizer": "adam", "batch": "all"}
	return []lesson{{
		Name: "perceptron", View: "dual", Data: "lihang", Takes: "classes", twoClasses: true,
		flags:    flags{"model": "perceptron"},
		controls: []control{rule(), rate("1"), order("file"), epochs("30"), seed("0")},
		variants: []variant{{name: "primal"}, {name: "dual", flags: flags{"form": "dual"}}},
		Tries:    []try{{Name: "cycle", Data: "xor"}, {Name: "many", Data: "blobs"}},
	}, {
		Name: "kernel", View: "dual", Data: "xor", Takes: "classes", twoClasses: true,
		flags: flags{"model": "perceptron"},
		controls: []control{
			choice("kernel", "poly", "poly", "rbf", "linear"), choice("degree", "2", "2", "3", "4").when("kernel", "poly"),
			number("gamma", "1", "0.1 0.2 0.5 1 2 5 10").when("kernel", "rbf"), order("file"), epochs("50"), seed("0"),
		},
		variants: []variant{{name: "kernel"}},
		Tries:    []try{{Name: "ring", Data: "circles"}, {Name: "spiral", Data: "spirals", Settings: flags{"kernel": "rbf", "gamma": "2"}}},
	}, {
		Name: "delta", View: "surface", Data: "line", twoClasses: true,
		flags:    flags{"model": "delta"},
		controls: []control{rate("0.06"), choice("schedule", "constant", "constant", "decay"), order("shuffled"), epochs("20"), seed("0")},
		variants: []variant{{name: "batch", flags: accumulated}, {name: "stochastic", flags: standard}},
		Tries: []try{
			{Name: "diverge", Settings: flags{"rate": "0.085"}},
			{Name: "gate", Data: "and", Settings: flags{"rate": "0.125", "order": "file", "epochs": "50"}},
		},
	}, {
		Name: "backprop", View: "network", Data: "xor",
		flags:    flags{"model": "bp", "batch": "1"},
		controls: []control{hidden("3"), activation("sigmoid"), rate("2"), order("file"), epochs("500"), seed("0")},
		variants: []variant{{name: "standard"}},
		Tries:    []try{{Name: "single", Settings: flags{"hidden": "1"}}, {Name: "enclose", Data: "circles", Settings: flags{"hidden": "4", "epochs": "150"}}},
	}, {
		Name: "curve", View: "grid", Data: "wave", Takes: "curve",
		flags:    smooth,
		controls: []control{rate("0.05"), epochs("800"), seed("2")},
		variants: []variant{
			{name: "units1", flags: flags{"hidden": "1"}}, {name: "units2", flags: flags{"hidden": "2"}},
			{name: "units3", flags: flags{"hidden": "3"}}, {name: "units8", flags: flags{"hidden": "8"}},
		},
	}, {
		Name: "batch", View: "compare", Data: "circles",
		flags:    flags{"model": "bp"},
		controls: []control{hidden("4"), rate("2"), order("shuffled"), epochs("100"), seed("0")},
		variants: []variant{{name: "standard", flags: standard}, {name: "accumulated", flags: accumulated}},
		Tries:    []try{{Name: "patient", Settings: flags{"epochs": "1000"}}},
	}, {
		Name: "overfit", View: "compare", Data: "noisy", holdsOut: true,
		flags:    smooth,
		controls: []control{hidden("16"), rate("0.05"), epochs("900"), seed("1")},
		variants: []variant{
			{name: "unchecked"},
			{name: "early", validates: true, controls: []control{number("patience", "200", "1 2 5 10 20 50 100 200 500")}},
			{name: "lambda", controls: []control{number("lambda", "0.998", "0.9 0.95 0.99 0.995 0.998 0.999 0.9999")}},
		},
		Tries: []try{{Name: "underfit", Settings: flags{"lambda": "0.9"}}, {Name: "hasty", Settings: flags{"patience": "2"}}},
	}, {
		Name: "minima", View: "compare", Data: "sine",
		flags:    flags{"model": "bp", "batch": "all"},
		controls: []control{hidden("3"), rate("0.5"), order("shuffled"), epochs("500"), seed("3")},
		variants: []variant{
			{name: "plain"},
			{name: "restarts", controls: []control{choice("restarts", "4", "2", "4", "8")}},
			{name: "anneal", controls: []control{number("anneal", "0.1", "0.01 0.03 0.1 0.3 1")}},
			{name: "stochastic", flags: standard},
		},
	}, {
		Name: "free", View: "network", Data: "moons",
		controls: []control{
			choice("model", "mlp", "perceptron", "delta", "bp", "mlp", "auto"),
			rule().when("model", "perceptron"), choice("variant", "last", "last", "pocket", "averaged").when("model", "perceptron"),
			hidden("8,8").when("model", "mlp"), hidden("4").when("model", "bp"),
			activation("relu").when("model", "mlp"), activation("sigmoid").when("model", "bp"),
			choice("optimizer", "adam", "adam", "sgd", "nesterov").when("model", "mlp"),
			batch("10").when("model", "mlp"), batch("1").when("model", "delta", "bp"),
			rate("1").when("model", "perceptron"), rate("0.01").when("model", "delta", "mlp"), rate("0.5").when("model", "bp"),
			order("shuffled"), epochs("200"), seed("0"),
		},
		variants: []variant{{name: "free"}},
		Tries:    []try{{Name: "deep", Data: "spirals", Settings: flags{"activation": "tanh", "epochs": "500"}}},
	}}
}
