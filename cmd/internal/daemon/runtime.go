package daemon

import (
	"os"
	"runtime"
)

// addProcessors raises GOMAXPROCS by one for each worker, unless the operator has set it.
// While every processor is busy thinking, Go looks at the network only every 10 ms, and
// a call has several such waits.
func addProcessors(workers int) (restore func()) {
	if os.Getenv("GOMAXPROCS") != "" {
		return func() {}
	}
	before := runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + workers)
	return func() { runtime.GOMAXPROCS(before) }
}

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
