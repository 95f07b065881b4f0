package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/parlor-games/parlor/internal/verify"
)

// user runs the command against one server, with a config folder of their own.
type user struct {
	t      *testing.T
	server string
	folder string
}

func newUser(t *testing.T, server string) user { return user{t, server, t.TempDir()} }

func (u user) program(ctx context.Context, in io.Reader, out, errOut io.Writer, args []string) int {
	program := Program{Stdin: in, Stdout: out, Stderr: errOut, Verify: verify.Session}
	return program.Run(ctx, append([]string{"--server", u.server, "--config-dir", u.folder}, args...))
}

// run pipes input into a command, and returns all that it printed.
func (u user) run(input string, args ...string) (output string, status int) {
	var out bytes.Buffer
	status = u.program(u.t.Context(), strings.NewReader(input), &out, &out, args)
	return out.String(), status
}

// succeeds is run for a command that must succeed.
func (u user) succeeds(input string, args ...string) string {
	u.t.Helper()
	output, status := u.run(input, args...)
	if status != 0 {
		u.t.Fatalf("parlor %q ended with status %d:\n%s", args, status, output)
	}
	return output
}

// process is a command that is running, to be typed at.
type process struct {
	t     *testing.T
	input io.WriteCloser
	ended chan struct{}

	mu      sync.Mutex
	output  []byte
	read    int // how much of the output has been expected
	status  int
	written chan struct{}
}

func (u user) start(args ...string) *process {
	in, typing, err := os.Pipe()
	if err != nil {
		u.t.Fatal(err)
	}
	p := newProcess(u.t, typing)
	p.launch(func() int {
		defer in.Close()
		return u.program(u.t.Context(), in, p, p, args)
	})
	return p
}

func newProcess(t *testing.T, input io.WriteCloser) *process {
	return &process{t: t, input: input, ended: make(chan struct{}), written: make(chan struct{}, 1)}
}

func (p *process) launch(run func() int) {
	go func() {
		defer close(p.ended)
		p.status = run()
	}()
	p.t.Cleanup(func() {
		<-p.ended
		p.input.Close()
	})
}

func (p *process) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output = append(p.output, text...)
	select {
	case p.written <- struct{}{}:
	default:
	}
	return len(text), nil
}

func (p *process) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output)
}

func (p *process) say(lines ...string) {
	p.t.Helper()
	for _, line := range lines {
		if _, err := io.WriteString(p.input, line+"\n"); err != nil {
			p.t.Fatal(err)
		}
	}
}

// patience only turns a hang into a failure that shows the output.
const patience = 2 * time.Minute

// expect waits for output that matches a pattern, after the last that was
// expected, and returns the match of its last group.
func (p *process) expect(pattern string) string {
	p.t.Helper()
	wanted, tooLate := regexp.MustCompile(pattern), time.After(patience)
	for {
		rest := p.String()[p.read:]
		if match := wanted.FindStringSubmatchIndex(rest); match != nil {
			p.read += match[1]
			return rest[match[len(match)-2]:match[len(match)-1]]
		}
		select {
		case <-p.written:
		case <-tooLate:
			p.t.Fatalf("%q was never printed; the output was:\n%s", pattern, p)
		}
	}
}

// wait returns all output once the command has succeeded.
func (p *process) wait() string {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("the command never ended; the output was:\n%s", p)
	}
	if p.status != 0 {
		p.t.Fatalf("the command ended with status %d:\n%s", p.status, p)
	}
	return p.String()
}

const idInOutput = `\b([a-z2-7]{26})\b`

func findID(output string) string { return regexp.MustCompile(idInOutput).FindString(output) }

// contains demands some texts, in order.
func contains(t *testing.T, output string, texts ...string) {
	t.Helper()
	rest := output
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", text, output)
		}
	}
}
