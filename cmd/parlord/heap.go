package main

import "os"

// ballast counts as live heap but is never touched, so it takes no memory. It lets as
// much garbage gather between collections. The server keeps so little that it would
// otherwise collect many times a second, and Go has no setting for a least heap.
var ballast []byte

// collectLessOften leaves the collector alone if the operator has tuned it.
func collectLessOften() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 32<<20)
	}
}
