//go:build !linux && !darwin && !windows

// Package cputime reads how long a thread has run.
package cputime

import "time"

// Clock names what [Thread] measures.
const Clock = "wall-clock"

var processStart = time.Now()

// Thread reads the time of day where a thread has no fine CPU clock.
func Thread() time.Duration { return time.Since(processStart) }
