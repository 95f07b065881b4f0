package cputime

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Clock names what [Thread] measures.
const Clock = "CPU"

var getThreadTimes = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetThreadTimes")

// Thread reads the CPU time of the calling thread, which Windows counts in ticks of about 16 ms.
// The caller must be locked to its thread.
func Thread() time.Duration {
	var created, exited, kernel, user int64 // in units of 100 ns
	ok, _, err := getThreadTimes.Call(uintptr(windows.CurrentThread()),
		uintptr(unsafe.Pointer(&created)), uintptr(unsafe.Pointer(&exited)), uintptr(unsafe.Pointer(&kernel)), uintptr(unsafe.Pointer(&user)))
	if ok == 0 {
		panic(err) // it fails only for a bad handle
	}
	return time.Duration(kernel+user) * 100
}
