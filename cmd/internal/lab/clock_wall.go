//go:build !linux && !darwin

package lab

import "time"

// threadClock names what [threadTime] measures.
const threadClock = "wall-clock"

var processStart = time.Now()

// threadTime reads the time of day where a thread has no fine CPU clock.
func threadTime() time.Duration { return time.Since(processStart) }
