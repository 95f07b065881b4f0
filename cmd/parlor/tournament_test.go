package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

var (
	games = flag.Int("games", 10, "the games of each pairing in the tournament")
	seed  = flag.String("seed", "1", "the tournament's seed")
)

const apiKey = "the-key"

// TestMain lets the test binary stand in for the command and for a server, which can then be killed.
func TestMain(m *testing.M) {
	switch os.Getenv("PARLOR_TEST_ROLE") {
	case "command":
		main()
	case "server":
		config := service.DefaultConfig()
		config.GRPCAddr, config.HTTPAddr, config.Store, config.APIKey = os.Args[1], "127.0.0.1:0", os.Args[2], apiKey
		config.RateLimit = 0 // the agents share one address
		server, err := service.Start(context.Background(), config)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(server.GRPCAddr())
		_, _ = io.Copy(io.Discard, os.Stdin) // until the test is gone
	default:
		m.Run()
	}
}

// start runs the test binary in a role, and returns its output and a way to kill it.
func start(ctx context.Context, t *testing.T, role string, args ...string) (output *bufio.Scanner, kill func()) {
	t.Helper()
	cmd := exec.CommandContext(ctx, os.Args[0], args...)
	cmd.Env, cmd.Stderr = []string{"PARLOR_TEST_ROLE=" + role, "PARLOR_API_KEY=" + apiKey}, os.Stderr
	_, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	kill = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	t.Cleanup(kill)
	return bufio.NewScanner(out), kill
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The seed and the agents leave nothing to chance, so the standings are the same in every run.
// Neighbours are within each other's margins, though: if a change to a bot swaps two, check
// the order with -games 60.
func TestATournamentSurvivesKillsAndRanksByStrength(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays hundreds of games")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 9*time.Minute)
	var agents sync.WaitGroup
	defer agents.Wait()
	defer cancel()

	store := t.TempDir()
	serving, killServer := start(ctx, t, "server", "127.0.0.1:0", store)
	serving.Scan()
	address := serving.Text()
	args := []string{
		"tournament", "spring", "--server", address, "--json", "--game", "connect-four", "--bot", "random", "--bot", "hard",
		"--games", strconv.Itoa(*games), "--seed", *seed, "--parallel", "8", "--turn-limit", "10m",
	}
	// The ids are in no order, and each agent is more careless than the one before.
	players := []string{"eve", "bob", "hal", "ann", "gus", "cy", "fay", "dee"}
	for _, id := range players {
		args = append(args, "--player", id)
	}
	output, killCommand := start(ctx, t, "command", args...)

	var moves atomic.Int32
	milestone := make(chan struct{}, 2)
	for i := range players {
		var issued struct{ Token string }
		output.Scan()
		check(t, json.Unmarshal(output.Bytes(), &issued))
		client, err := goclient.New(address)
		check(t, err)
		agents.Go(func() {
			defer client.Close()
			err := client.RunAgent(ctx, nil, func(ctx context.Context, session *parlorv1.Session) (*parlorv1.Action, error) {
				if n := moves.Add(1); n == 300 || n == 600 {
					milestone <- struct{}{}
				}
				return careless(0.12*float64(i))(ctx, session)
			}, goclient.Token(issued.Token))
			if ctx.Err() == nil {
				t.Errorf("%s stopped: %v", players[i], err)
				cancel()
			}
		})
	}
	for _, disturb := range []func(){
		func() { killServer(); start(ctx, t, "server", address, store) },
		func() { killCommand(); output, _ = start(ctx, t, "command", args...) },
	} {
		select {
		case <-milestone:
			disturb()
		case <-ctx.Done():
			t.Fatal("the games never got going")
		}
	}

	var last string
	for output.Scan() {
		last = output.Text()
	}
	standings := &parlorv1.ListStandingsResponse{}
	check(t, protojson.Unmarshal([]byte(last), standings))
	var order []string
	for _, row := range standings.GetRows() {
		t.Logf("%-6s %4.0f ± %.0f", row.GetName(), row.GetRating(), row.GetRatingMargin())
		if order = append(order, row.GetName()); int(row.GetGames()) != 9**games || row.GetUnplayed() != 0 {
			t.Errorf("%v; want %d games, all played", row, 9**games)
		}
	}
	if want := slices.Concat([]string{"hard"}, players, []string{"random"}); !slices.Equal(order, want) {
		t.Errorf("the order is %q, want %q", order, want)
	}
}
