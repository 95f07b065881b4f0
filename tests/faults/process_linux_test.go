package faults

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. No test expects to need it, even on a loaded machine.
const patience = 4 * time.Minute

var parlordFlag = flag.String("parlord", "", "a parlord to test, such as a release's, in place of one built from this source")

// buildDir holds the binary that all the tests share.
var buildDir string

func TestMain(m *testing.M) {
	defer func() { os.RemoveAll(buildDir) }()
	m.Run()
}

var build = sync.OnceValues(func() (binary string, err error) {
	if *parlordFlag != "" {
		return filepath.Abs(*parlordFlag)
	}
	const source = "../../cmd/parlord"
	// Reading the folder makes go test forget a cached result when the command changes.
	if _, err := os.ReadDir(source); err != nil {
		return "", err
	}
	if buildDir, err = os.MkdirTemp("", "parlor-faulttest-"); err != nil {
		return "", err
	}
	binary = filepath.Join(buildDir, "parlord")
	if output, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, source).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build parlord: %w\n%s", err, output)
	}
	return binary, os.Chmod(buildDir, 0o755) // one test runs it as another user
})

// begin starts every test of a real process.
func begin(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs parlord")
	}
	t.Parallel()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %v in vain until %s", patience, what)
		}
	}
}

// process is one run of parlord.
type process struct {
	t   *testing.T
	cmd *exec.Cmd
	// ports may be read once serving is closed, and output once exited is.
	ports           struct{ GRPC, HTTP, Metrics string }
	output          strings.Builder
	serving, exited chan struct{}
}

// command is parlord on free ports, untouched by the caller's PARLOR_* variables.
func command(t *testing.T, flags ...string) *exec.Cmd {
	t.Helper()
	binary, err := build()
	must(t, err)
	cmd := exec.Command(binary, "--grpc=127.0.0.1:0", "--http=127.0.0.1:0", "--metrics=127.0.0.1:0")
	cmd.Args, cmd.Env = append(cmd.Args, flags...), []string{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} // in case the test is killed
	return cmd
}

// launch runs a command until it exits or the test ends, and reports whether it serves.
func launch(t *testing.T, cmd *exec.Cmd) (p *process, serves bool) {
	t.Helper()
	p = &process{t: t, cmd: cmd, serving: make(chan struct{}), exited: make(chan struct{})}
	pipe, err := cmd.StderrPipe()
	must(t, err)
	cmd.Stdout = cmd.Stderr
	must(t, cmd.Start())
	t.Cleanup(p.kill)
	go func() {
		defer close(p.exited)
		for lines := bufio.NewScanner(pipe); lines.Scan(); {
			fmt.Fprintln(&p.output, lines.Text())
			if strings.Contains(lines.Text(), `"msg":"serving"`) && json.Unmarshal(lines.Bytes(), &p.ports) == nil {
				close(p.serving)
			}
		}
		_ = cmd.Wait() // wait reports the exit code
	}()

	select {
	case <-p.serving:
		return p, true
	case <-p.exited:
	case <-time.After(patience):
		t.Fatal("parlord neither serves nor exits")
	}
	return p, false
}

// signal does nothing to a process that has exited.
func (p *process) signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// freeze suspends the process until thaw is called.
func (p *process) freeze() (thaw func()) {
	p.signal(syscall.SIGSTOP)
	return func() { p.signal(syscall.SIGCONT) }
}

func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	<-p.exited
}

// wait returns the exit code, or -1 if a signal ended the process.
func (p *process) wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatal("parlord does not exit")
	}
	return p.cmd.ProcessState.ExitCode()
}
