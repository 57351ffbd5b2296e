package report

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/textformat"
)

func (s *subject) learning(context.Context) (section, error) {
	const mostRuns = 10
	part, runs := section{Title: "Learning", Lead: textformat.DescribeStop(s.info)}, []percept.Summary{s.info.Training}
	if s.Folds != nil {
		part.Lead, runs = "One curve for each fold. "+someOf(mostRuns, len(s.scored), "These are the first %d of %d."), nil
		for _, fold := range first(s.Folds.Folds, mostRuns) {
			runs = append(runs, fold.Model.Summary())
		}
	}
	if len(runs[0].History) > 0 {
		part.Rows = "training rows"
		if finite(runs[0].History[0].ValidationLoss) {
			part.Rows = "training and validation rows"
		}
		if s.Folds != nil {
			part.Rows += " within each fold"
		}
		part.Cards = []card{{Title: "Loss by epoch", Chart: lossChart(runs), Note: s.lossNote()}}
	} else if s.info.Training.Epochs > 0 {
		part.Lead += " A model file keeps no curves; the report of its training has them."
	}
	part.Cards = append(part.Cards, s.design())
	return part, nil
}

func (s *subject) lossNote() string {
	switch {
	case s.info.Networks > 1:
		return "Of the blend's networks, this is one that trained longest. Training loss is averaged while the weights move."
	case s.info.Algorithm == "perceptron":
		return "A perceptron's loss is the share of rows that needed a correction."
	case s.info.Task == percept.Regress && s.info.Options.Scale != percept.ScaleNone:
		return "The loss is on the scaled target. Training loss is averaged while the weights move."
	}
	return "Training loss is averaged while the weights move."
}

// A curve is one run's losses.
type curve struct{ epochs, training, validation []float64 }

func lossChart(runs []percept.Summary) *chart {
	curves, epochs, losses := make([]curve, len(runs)), spanOf(), spanOf()
	for i, run := range runs {
		for _, e := range run.History {
			c := &curves[i]
			c.epochs, c.training, c.validation = append(c.epochs, float64(e.Number)), append(c.training, e.Loss), append(c.validation, e.ValidationLoss)
			epochs, losses = epochs.with(float64(e.Number)), losses.with(e.Loss).with(e.ValidationLoss)
		}
	}
	y := axis{Title: "loss", span: losses.with(0).with(1.04 * losses.high)}
	if y.high < 1e-300 {
		y.span = unit
	}
	if losses.low > 0 && losses.high > 100*losses.low {
		y = axis{Title: "loss, on a log scale", span: losses, log: true}
	}
	c, weight := newChart(broad, axis{Title: "epoch", span: epochs.padded(0.01), whole: true}, y), "line "
	if len(runs) > 1 {
		weight = "line thin "
	}
	validated := slices.ContainsFunc(curves[0].validation, finite)
	for _, run := range curves {
		c.line(weight+"s0", run.epochs, run.training)
		c.line(weight+"s1", run.epochs, run.validation)
		if len(run.epochs) == 1 { // one point makes no line
			c.points("s0", shape(0), run.epochs, run.training)
			c.points("s1", shape(0), run.epochs, run.validation)
		}
	}
	if c.lineKey("line s0", "training", ""); validated {
		c.lineKey("line s1", "validation", "")
	}
	for i, run := range runs {
		if at := run.Kept - 1; at >= 0 && at < len(run.History) {
			kept := map[bool][]float64{false: curves[i].training, true: curves[i].validation}[validated]
			if len(runs) == 1 {
				c.guide(float64(run.Kept), y.low, float64(run.Kept), y.high)
			}
			c.points("s6", shape(3), curves[i].epochs[at:at+1], kept[at:at+1])
		}
	}
	if c.pointKey("s6", shape(3), "chosen epoch"); len(runs) == 1 {
		c.Keys[len(c.Keys)-1].Value = strconv.Itoa(runs[0].Kept)
	}
	return c
}

// design describes the model.
func (s *subject) design() card {
	info, t := s.info, &table{Class: "pairs"}
	add := func(name, value string) { t.Rows = append(t.Rows, []cell{{Text: name}, words(value)}) }
	add("Algorithm", info.Algorithm)
	if info.Networks > 1 {
		add("Networks", strconv.Itoa(info.Networks)+", blended")
	} else {
		layers := []string{textformat.FormatCount(info.Inputs, "input")}
		for _, l := range info.Layers {
			layers = append(layers, fmt.Sprint(l.Units, " ", l.Activation))
		}
		add("Layers", strings.Join(layers, " → "))
	}
	add("Parameters", strconv.Itoa(info.Parameters))
	if info.Training.Rows > 0 {
		rows := textformat.FormatCount(info.Training.Rows, "row")
		add("Learned from", rows+" of "+textformat.FormatCount(len(info.Columns), "column"))
	}
	if info.Training.EarlierRows > 0 {
		add("Went on from", "a model of "+textformat.FormatCount(info.Training.EarlierRows, "row"))
	}
	if info.Threshold != nil {
		add("Positive class", fmt.Sprintf("%s, from a threshold of %s", info.Positive, textformat.FormatNumber(*info.Threshold)))
	}
	var settings map[string]any
	_ = json.Unmarshal(info.Settings, &settings) // weights set by hand have none
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains([]string{"hidden", "activation", "output"}, name) { // which Layers shows
			add(capital(name), settingText(name, settings[name]))
		}
	}
	add("Seed", strconv.FormatUint(info.Options.Seed, 10))
	return card{Title: capital(s.modelName()), Table: t}
}

func settingText(name string, value any) string {
	switch x, isNumber := value.(float64); {
	case name == "batch" && x == percept.All:
		return "all"
	case isNumber:
		return strconv.FormatFloat(max(x, 0), 'g', 6, 64) // percept.None is 0
	}
	return fmt.Sprint(value)
}

func (s *subject) modelName() string {
	switch {
	case s.Model == nil:
		return "the first fold's model"
	case s.Evaluation != nil:
		return "the model"
	}
	return "the final model"
}

func capital(text string) string {
	end := min(len(text), 1)
	return strings.ToUpper(text[:end]) + text[end:]
}
