package load

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// patience bounds anything that should be quick, such as a start or the end of a game.
const patience = time.Minute

var errNoAnswer = fmt.Errorf("no answer in %v", patience)

// process is a child that reports in lines of JSON, on either of its outputs.
type process struct {
	cmd    *exec.Cmd
	input  io.Writer
	output *os.File
	lines  *bufio.Reader
}

func startProcess(program string, args ...string) (*process, error) {
	output, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer writer.Close()

	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = writer, writer
	cmd.SysProcAttr = childAttributes()
	// The caller's own Parlor settings must not change what is measured.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PARLOR_") })
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		output.Close()
		return nil, err
	}
	return &process{cmd: cmd, input: input, output: output, lines: bufio.NewReader(output)}, nil
}

func (p *process) pid() int { return p.cmd.Process.Pid }

// await decodes the next line whose "msg" is as given. It kills a process that takes too long.
func (p *process) await(ctx context.Context, msg string, into any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errNoAnswer)
	defer cancel()
	defer context.AfterFunc(ctx, p.kill)()

	var skipped []byte
	for {
		line, err := p.lines.ReadBytes('\n')
		if bytes.Contains(line, []byte(`"msg":"`+msg+`"`)) {
			return json.Unmarshal(line, into)
		}
		skipped = append(skipped, line...)
		if err != nil {
			ended := fmt.Errorf("%s ended: %s", filepath.Base(p.cmd.Path), bytes.TrimSpace(skipped))
			return errors.Join(context.Cause(ctx), ended)
		}
	}
}

// relayTrouble reads the rest of the output, so that the process never blocks on it,
// and shows the lines that are not routine.
func (p *process) relayTrouble() {
	for {
		line, err := p.lines.ReadString('\n')
		if err != nil {
			return
		}
		if strings.Contains(line, `"level":"error"`) || strings.HasPrefix(line, "panic:") || strings.HasPrefix(line, "fatal error:") {
			fmt.Fprint(os.Stderr, line)
		}
	}
}

func (p *process) kill() { _ = p.cmd.Process.Kill() } // it fails only if the process has ended

// stop asks the process to end, kills it if it will not, and waits for it.
func (p *process) stop() {
	if p.cmd.Process.Signal(os.Interrupt) != nil {
		p.kill() // Windows cannot ask
	}
	defer time.AfterFunc(patience, p.kill).Stop()
	_ = p.cmd.Wait() // a server that failed has already failed its callers
	p.output.Close()
}

// sleep waits for d, or until ctx is done.
func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
