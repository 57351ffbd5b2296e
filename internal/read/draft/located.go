package draft

// A LocatedError is an error with the file, line and column at which it occurred.
type LocatedError struct {
	Origin       Origin // its Line is 0 for an error in the file as a whole
	QuotedColumn string // empty unless the error is in one cell
	Err          error
}

// InFile returns a LocatedError for the named file as a whole.
func InFile(name string, err error) error { return &LocatedError{Origin: Origin{File: name}, Err: err} }

// Error returns the location and then the text of the cause.
func (e *LocatedError) Error() string {
	location := e.Origin.File
	if e.Origin.Line > 0 {
		location = e.Origin.String()
	}
	if e.QuotedColumn != "" {
		location += ", column " + e.QuotedColumn
	}
	if location == "" {
		return e.Err.Error()
	}
	return location + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *LocatedError) Unwrap() error { return e.Err }
