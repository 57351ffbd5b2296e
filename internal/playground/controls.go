package playground

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// flags are those of `percept train`, by name.
type flags map[string]string

// with returns a copy that has some more flags, or other values for them.
func (f flags) with(more ...flags) flags {
	all := flags{}
	for _, m := range append([]flags{f}, more...) {
		maps.Copy(all, m)
	}
	return all
}

// words returns the flags as a command line has them, the model first.
func (f flags) words() []string {
	words := []string{"--model", f["model"], "--textbook"}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if name != "model" {
			words = append(words, "--"+name, f[name])
		}
	}
	return words
}

// A control lets the user set a flag. No other flag can be set from the page.
type control struct {
	Flag    string   `json:"flag"`
	Value   string   `json:"value"`
	Choices []string `json:"choices"`
	Number  bool     `json:"number"` // any that the command takes; the choices are a slider's stops

	onlyIf string // an earlier control, which must have one of these values
	is     []string
}

func choice(flag, value string, choices ...string) control {
	return control{Flag: flag, Value: value, Choices: choices}
}

func number(flag, value, stops string) control {
	return control{Flag: flag, Value: value, Choices: strings.Fields(stops), Number: true}
}

func (c control) when(flag string, values ...string) control {
	c.onlyIf, c.is = flag, values
	return c
}

func rule() control                   { return choice("rule", "margin", "margin", "output") }
func order(value string) control      { return choice("order", value, "file", "shuffled") }
func batch(value string) control      { return choice("batch", value, "1", "10", "all") }
func activation(value string) control { return choice("activation", value, "sigmoid", "tanh", "relu") }
func seed(value string) control       { return number("seed", value, "0 1 2 3 4 5 6 7 8 9") }

func hidden(value string) control {
	return choice("hidden", value, "1", "2", "3", "4", "6", "8", "16", "4,4", "8,8")
}

func rate(value string) control {
	return number("rate", value, "0.001 0.002 0.005 0.01 0.02 0.03 0.05 0.08 0.1 0.2 0.3 0.5 1 2 5 10")
}

func epochs(value string) control {
	return number("epochs", value, "1 2 5 10 20 30 50 100 200 300 500 800 1000 1500 2000 5000")
}

// settle gives controls the values that the user chose. It returns those that apply, and their flags.
func settle(controls []control, chosen flags) (active []control, set flags, err error) {
	const longestValue = 24
	set = flags{}
	for _, c := range controls {
		if c.onlyIf != "" && !slices.Contains(c.is, set[c.onlyIf]) {
			continue
		}
		switch c.Value = cmp.Or(chosen[c.Flag], c.Value); {
		case len(c.Value) > longestValue:
			return nil, nil, fmt.Errorf("the value of %s is too long; give at most %d characters", c.Flag, longestValue)
		case !c.Number && !slices.Contains(c.Choices, c.Value):
			return nil, nil, fmt.Errorf("%s %q is not one of %s", c.Flag, c.Value, strings.Join(c.Choices, "; "))
		}
		active, set[c.Flag] = append(active, c), c.Value
	}
	return active, set, nil
}
