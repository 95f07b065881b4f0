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

// ballast counts as live heap but is never touched, so it uses no physical memory. It lets
// that much more garbage build up between collections. The server's heap is so small that
// it would otherwise collect many times a second, and Go has no setting for a minimum heap
// size. There is no ballast if the operator has tuned the collector.
func ballast() []byte {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	return make([]byte, 32<<20)
}
