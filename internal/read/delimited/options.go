package delimited

import "github.com/percept/percept/internal/diagnostic"

// The fields and values of data.Options that the errors and notes of this package name.
const (
	delimiterOption     diagnostic.Option = "data.Options.Delimiter"
	delimiterNoneOption diagnostic.Option = `data.Options.Delimiter = "none"`
	headerOption        diagnostic.Option = "data.Options.Header"
	headerYesOption     diagnostic.Option = `data.Options.Header = "yes"`
	headerNoOption      diagnostic.Option = `data.Options.Header = "no"`
	quoteOption         diagnostic.Option = "data.Options.Quote"
	quoteDoubleOption   diagnostic.Option = `data.Options.Quote = "double"`
	quoteNoneOption     diagnostic.Option = `data.Options.Quote = "none"`
	skipOption          diagnostic.Option = "data.Options.Skip"
)
