package playground

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/percept/percept/internal/parallel"
)

// A setup is all that a lesson depends on. The same setup always gives the same recording.
type setup struct {
	Lesson   string  `json:"lesson"`
	Data     dataset `json:"data"`
	Settings flags   `json:"settings"`
}

// A recording is a lesson's runs on one clock. It never changes once it is made.
type recording struct {
	Data     dataset   `json:"data"`
	Sample   sample    `json:"sample"`
	Controls []control `json:"controls"`
	Runs     []*run    `json:"runs"` // none, until there are enough points
	Steps    int       `json:"steps"`
	// Epochs is how many the runs were given, if those asked for were more than a recording holds.
	Epochs  int      `json:"epochs,omitempty"`
	Surface *surface `json:"surface,omitempty"`

	lesson lesson
	clock  []float64 // the time of each step, in epochs
}

func record(ctx context.Context, command Command, s setup) (rec *recording, err error) {
	all := lessons()
	which := slices.IndexFunc(all, func(l lesson) bool { return l.Name == s.Lesson })
	if which < 0 {
		return nil, fmt.Errorf("there is no lesson %q; pick one from the list", shown(s.Lesson))
	}
	rec = &recording{lesson: all[which], Runs: []*run{}, clock: []float64{0}}
	if rec.Data, err = s.Data.checked(); err != nil {
		return nil, err
	}
	if takes := rec.lesson.Takes; takes != "" && (takes == "curve") != rec.Data.isCurve() {
		return nil, fmt.Errorf("this lesson needs %s; pick other data", map[string]string{"curve": "a curve", "classes": "points with classes"}[takes])
	}
	rec.Sample = newSample(rec.Data, rec.lesson)
	if err := rec.plan(command, s.Settings); err != nil {
		return nil, err
	}
	if !rec.Sample.suffices(rec.lesson) {
		rec.Runs = []*run{}
		return rec, nil
	}
	if err := rec.fitBudget(ctx, command, s.Settings); err != nil {
		return nil, err
	}
	if err := parallel.For(len(rec.Runs), len(rec.Runs), func(i, _ int) error { return rec.Runs[i].record(ctx) }); err != nil {
		return nil, err
	}
	for _, r := range rec.Runs {
		if rec.clock = append(rec.clock, r.times...); r.turnsBack() {
			rec.clock = append(rec.clock, math.Inf(1))
		}
	}
	slices.Sort(rec.clock)
	rec.clock = slices.Compact(rec.clock)
	if rec.Steps = len(rec.clock) - 1; rec.lesson.View == "surface" {
		rec.Surface, err = newSurface(ctx, rec.Runs[0])
	}
	return rec, err
}

// plan settles the controls, and makes a run of each variant.
func (rec *recording) plan(command Command, chosen flags) error {
	controls, shared, err := settle(rec.lesson.controls, chosen)
	if err != nil {
		return err
	}
	rec.Controls, rec.Runs = controls, nil
	for _, v := range rec.lesson.variants {
		controls, own, err := settle(v.controls, chosen)
		if err != nil {
			return err
		}
		r, err := newRun(command, rec.Sample, v, rec.lesson.flags.with(shared, v.flags, own))
		if err != nil {
			return err
		}
		rec.Controls, rec.Runs = append(rec.Controls, controls...), append(rec.Runs, r)
	}
	return nil
}
