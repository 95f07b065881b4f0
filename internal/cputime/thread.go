//go:build linux || darwin

// Package cputime reads how long a thread has run.
package cputime

import (
	"time"

	"golang.org/x/sys/unix"
)

// Clock names what [Thread] measures.
const Clock = "CPU"

// Thread reads the CPU time of the calling thread, which, unlike the time of day, does not count
// what else the machine is doing. The caller must be locked to its thread.
func Thread() time.Duration {
	var now unix.Timespec
	if err := unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now); err != nil {
		panic(err) // it fails only for a clock that the system lacks
	}
	return time.Duration(now.Nano())
}
