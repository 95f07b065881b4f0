package faults

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestAFullDiskAcknowledgesNothingThatItDidNotStore(t *testing.T) {
	begin(t)
	d := deployOnPebble(t)
	server := d.servers[0]
	players := make([]*client, 8) // several, so that they share the write that fails
	for i := range players {
		players[i] = sitDown(t, hugeBoard, d.endpoints...)[0]
		players[i].mustMove(t, fidget(0))
	}

	// No file may grow past this, so one write is cut short and the next fails.
	const room = 300_000
	must(t, unix.Prlimit(server.process.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: room, Max: room}, nil))
	ctx, stop := context.WithCancel(patient(t))
	unanswered := make([]call, len(players))
	var playing sync.WaitGroup
	for i, player := range players {
		playing.Go(func() {
			for n, err := 1, error(nil); err == nil; n++ {
				unanswered[i] = newMove(fidget(n))
				_, err = player.move(ctx, unanswered[i])
			}
		})
	}
	code := server.process.wait()
	server.end(syscall.SIGKILL)
	stop()
	playing.Wait()
	if output := server.process.output.String(); code <= 0 || !strings.Contains(output, "file too large") {
		t.Errorf("the exit code is %d; want a failure that gives the cause:\n%s", code, output)
	}

	server.start()
	for i, player := range players {
		player.mustSend(t, unanswered[i])
		player.mustResign(t)
		player.mustKeepGuarantees(t)
	}
}

func TestAStartThatCannotWorkSaysWhy(t *testing.T) {
	begin(t)
	inUse := t.TempDir()
	first, serves := launch(t, command(t, "--store", inUse))
	if !serves {
		t.Fatal(&first.output)
	}
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	port := taken.Addr().String()
	readOnly, file, unmade := filepath.Join(t.TempDir(), "read-only"), filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "unmade")
	must(t, os.Mkdir(readOnly, 0o555))
	must(t, os.WriteFile(file, nil, 0o600))

	for _, test := range []struct {
		flags, says []string
	}{
		{[]string{"--store", inUse}, []string{inUse, "in use by another server"}},
		{[]string{"--store", readOnly}, []string{readOnly, "not writable"}},
		{[]string{"--store", file}, []string{file, "is a file"}},
		{[]string{"--store", unmade, "--grpc", port}, []string{port, "gRPC", "already in use"}},
		{[]string{"--store", unmade, "--http", port}, []string{port, "HTTP", "already in use"}},
		{[]string{"--store", unmade, "--metrics", port}, []string{port, "metrics", "already in use"}},
	} {
		cmd := command(t, test.flags...)
		if test.flags[1] == readOnly && os.Geteuid() == 0 {
			const nobody = 65534 // root can write anywhere
			cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		}
		p, serves := launch(t, cmd)
		if serves {
			t.Errorf("parlord %v serves", test.flags)
			continue
		}
		code, output := p.wait(), p.output.String()
		for _, words := range test.says {
			if code != 1 || !strings.Contains(output, words) || strings.Count(output, "\n") != 1 {
				t.Errorf("parlord %v exits with %d and says %q; want 1, and one line with %q", test.flags, code, output, words)
			}
		}
	}

	if _, err := os.Stat(unmade); err == nil {
		t.Error("a start that failed on a port made its data folder")
	}
	player := sitDown(t, twoPeople, connect(t, first.ports.GRPC, first.ports.HTTP))[0]
	player.mustMove(t, drop(4)) // the first server has come to no harm
}
