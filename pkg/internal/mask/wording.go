package mask

import "fmt"

// Wording is an error whose format is our own words, so that only its arguments have to be masked.
type Wording struct { //nolint:errname // It is also the wording of events.
	Format string
	Args   []any
	err    error
}

// Errorf is fmt.Errorf for a format that holds no outside text. Any other error is masked from end to end.
func Errorf(format string, args ...any) error {
	return &Wording{Format: format, Args: args, err: fmt.Errorf(format, args...)}
}

func (w *Wording) Error() string { return w.err.Error() }

func (w *Wording) Unwrap() error { return w.err }
