package load

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of CPU time in /proc, whatever the kernel's own rate.
const tick = 10 * time.Millisecond

// childAttributes keep a server from outliving a generator that is killed, and from
// hearing Ctrl-C before the generator does.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
}

// stat is what we need of /proc/PID/stat.
type stat struct {
	parent int
	// own is user and system time, and reaped that of children that have ended.
	own, reaped time.Duration
}

func readStat(path string) (stat, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return stat{}, err
	}
	// The second field is the program's name, in brackets, which may hold anything.
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	if len(fields) < 15 {
		return stat{}, fmt.Errorf("%s is too short", path)
	}
	var s stat
	var user, system, childUser, childSystem time.Duration
	_, err = fmt.Sscan(fields[1]+" "+strings.Join(fields[11:15], " "), &s.parent, &user, &system, &childUser, &childSystem)
	s.own, s.reaped = (user+system)*tick, (childUser+childSystem)*tick
	return s, err
}

// cpuTime returns the user and system time of all the threads of a process.
func cpuTime(pid int) (time.Duration, error) {
	s, err := readStat(fmt.Sprintf("/proc/%d/stat", pid))
	return s.own, err
}

// familyCPUTime returns that of a process and its children, living or not.
func familyCPUTime(pid int) (time.Duration, error) {
	head, err := readStat(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	total := head.own + head.reaped
	paths, err := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		if s, err := readStat(path); err == nil && s.parent == pid {
			total += s.own
		}
	}
	return total, err
}

// residentBytes returns the memory that a process has, and the most that it has had.
func residentBytes(pid int) (now, peak float64, err error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, 0, err
	}
	bytesOf := func(name string) (float64, error) {
		_, rest, _ := strings.Cut(string(text), name)
		number, _, _ := strings.Cut(rest, "kB")
		kibibytes, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		return kibibytes * 1024, err
	}
	if now, err = bytesOf("VmRSS:"); err == nil {
		peak, err = bytesOf("VmHWM:")
	}
	return now, peak, err
}

// InMemory reports whether a folder is on a file system where a sync costs nothing.
func InMemory(dir string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(dir, &fs) == nil && fs.Type == unix.TMPFS_MAGIC
}
