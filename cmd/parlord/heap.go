package main

import "os"

// ballast counts as live heap but is never touched, so it takes no memory. While it is
// kept, as much more garbage may gather between collections. The server keeps so little
// that it would otherwise collect many times a second, and Go has no setting for a
// least heap. There is none if the operator has tuned the collector.
func ballast() []byte {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	return make([]byte, 32<<20)
}
