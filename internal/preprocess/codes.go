package preprocess

import "github.com/percept/percept/internal/diagnostic"

// The codes of the package's notices.
const (
	// IDColumnDropped reports a column that is no input because its type is ID.
	IDColumnDropped diagnostic.Code = "id-column-dropped"
	// UninformativeColumnsDropped reports columns that are no inputs because they are constant or empty in the training rows.
	UninformativeColumnsDropped diagnostic.Code = "uninformative-columns-dropped"
	// InputOutliers reports a column with isolated extreme values, which are treated as missing or clipped.
	InputOutliers diagnostic.Code = "input-outliers"
	// RareLevelsGrouped reports a category whose rare levels share one input.
	RareLevelsGrouped diagnostic.Code = "rare-levels-grouped"
	// CodesFound reports a number column that is also encoded as a category.
	CodesFound diagnostic.Code = "codes-found"
	// NewLevels reports the levels that a fine-tuned model gains.
	NewLevels diagnostic.Code = "new-levels"
	// LevelVariantsMerged reports levels that are counted as a more frequent spelling.
	LevelVariantsMerged diagnostic.Code = "level-variants-merged"
	// LevelVariantsKept reports levels that stay distinct although they differ only in letter case or spacing.
	LevelVariantsKept diagnostic.Code = "level-variants-kept"
)

// Float32Overflow is the code of the error for a value that exceeds the float32 range when scaling is off.
const Float32Overflow diagnostic.Code = "float32-overflow"
