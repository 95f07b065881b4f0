//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

func TestClosingTheTerminalCancelsTheSearchForAMatch(t *testing.T) {
	server := parlortest.Start(t, func(config *service.Config) { config.APIKey = apiKey })
	cmd := exec.CommandContext(t.Context(), os.Args[0], "play", "c4", "--match", "--server", server.GRPCAddr, "--config-dir", t.TempDir())
	cmd.Env = []string{"PARLOR_TEST_ROLE=command", "PARLOR_API_KEY=" + apiKey}
	remarks, err := cmd.StderrPipe()
	check(t, err)
	// A child inherits an ignored signal, as it is under nohup, but not a handled one.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	defer signal.Reset(syscall.SIGHUP)
	check(t, cmd.Start())
	if line, _ := bufio.NewReader(remarks).ReadString('\n'); !strings.HasPrefix(line, "Waiting up to") {
		t.Fatalf("the command said %q", line)
	}

	client, err := goclient.New(server.GRPCAddr, goclient.WithAPIKey(apiKey))
	check(t, err)
	defer client.Close()
	waiting := func() (players int) {
		found, err := client.ListSessions(t.Context(), &parlorv1.ListSessionsRequest{Status: parlorv1.Session_WAITING})
		check(t, err)
		for _, session := range found.GetSessions() {
			for _, seat := range session.GetSeats() {
				if seat.GetPlayerId() != "" {
					players++
				}
			}
		}
		return players
	}
	if waiting() != 1 {
		t.Fatal("the command has taken no seat")
	}

	// The shell passes the signal on, and the system sends it too.
	check(t, cmd.Process.Signal(syscall.SIGHUP))
	_ = cmd.Process.Signal(syscall.SIGHUP) // fails if the command has ended already
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("the command ended with %v, want the status 130", err)
	}

	if waiting() != 0 {
		t.Error("the seat is still taken")
	}
}
