//go:build linux || darwin

package lab

import (
	"time"

	"golang.org/x/sys/unix"
)

// threadClock names what [threadTime] measures.
const threadClock = "CPU"

// threadTime reads the CPU time of the calling thread, which, unlike the time of
// day, does not count what else the machine is doing. The caller must be locked
// to its thread, as a job of [runInOrder] is.
func threadTime() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		panic(err) // it fails only for a clock that the system lacks
	}
	return time.Duration(now.Nano())
}
