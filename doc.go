// Package percept trains, explains and ships perceptrons, linear units and multi-layer networks.
//
// Read a table with package data, [Fit] an [Algorithm] to it, and ask the [Model] to predict:
//
//	table, err := data.ReadFile("penguins.csv")
//	model, err := percept.Fit(ctx, table, "species", percept.Auto{}, percept.Options{})
//	p, err := model.Predict(percept.Record{"island": "Biscoe", "bill_length_mm": 47.5, ...})
//
// [Model.SaveFile] and [Load] keep a model, [Model.Evaluate] scores it, [Model.Explain] and
// [Model.Importance] explain it, and [Model.Update] or [Options.From] train it further.
//
// Algorithms and [Options] are plain structs whose zero values work. The package has no
// state of its own, prints nothing and leaves its arguments unchanged. The same data, seed,
// build and CPU give the same model on any number of threads.
package percept
