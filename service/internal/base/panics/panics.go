// Package panics turns a panic, such as a game's, into the failure of one call.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch returns the error of work, or its panic as an error. That wraps a panic's own error,
// since a game panics with one where its method has no error to return.
func Catch(work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("panic: %w\n%s", cause, debug.Stack())
		default:
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
