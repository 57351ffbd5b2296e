// Package data reads tables as people save them, and holds them as typed columns.
//
// [ReadFile] recognises delimited text, JSON Lines, ARFF, LIBSVM, .npy, .npz and IDX, packed
// or not; the packages parquet and xlsx add those formats through [Options.Formats]. It works
// out the layout and the type of each column, says what it decided in [Table.Notes], and
// refuses what is truly ambiguous. [Options] overrides every guess. [FromRecords],
// [FromStructs] and [FromSQL] type Go values by the same rules.
//
// Errors and notes name the field of [Options] that resolves them.
package data
