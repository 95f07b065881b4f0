// Package panics turns a panic, such as a game's, into the failure of one call.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch returns the error of work, or its panic as an error with the stack. That wraps a panic's
// own error, since a game panics with one where its method has no error to return.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %w\n%s", AsError(cause), debug.Stack())
		}
	}()
	return work()
}

// AsError returns what recover gave as an error.
func AsError(cause any) error {
	if err, ok := cause.(error); ok {
		return err
	}
	return fmt.Errorf("%v", cause)
}
