//go:build !linux

package load

import (
	"syscall"
	"time"
)

// Without /proc, every figure of CPU and memory is 0.

func childAttributes() *syscall.SysProcAttr { return nil }

func cpuTime(int) (time.Duration, error) { return 0, nil }

func familyCPUTime(int) (time.Duration, error) { return 0, nil }

func residentBytes(int) (now, peak float64, err error) { return 0, 0, nil }

// InMemory reports whether a folder is known to be on a file system where a sync costs nothing.
func InMemory(string) bool { return false }
