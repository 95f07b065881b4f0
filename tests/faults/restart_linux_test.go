package faults

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/wire"
	minesweeperv1 "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestAKillRightAfterAMoveLosesNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, deploy deployer) {
		d, ctx := deploy(t), patient(t)

		// Twins have one seed, and only the first is interrupted.
		const blackjack = `{"config":{"blackjack":{"points":100, "maxRounds":5}}, "seed":"twins"}`
		interrupted, twin := sitDown(t, blackjack, d.endpoints...)[0], sitDown(t, blackjack, d.endpoints...)[0]
		dealt := interrupted.mustMove(t, interrupted.firstAction(t))

		// This bot waits two seconds for its turn, so that it is still to come at the kill.
		const memory = `{"config":{"memory":{"pairs":32, "delays":{"reveal":"2s", "secondCard":"0s"}}}, "seats":[{},{"bot":"random"}], "seed":"pending"}`
		person := sitDown(t, memory, d.endpoints...)[0]
		person.mustMove(t, person.firstAction(t))
		last := person.mustMove(t, person.firstAction(t))
		d.killAndRestart()

		eventually(t, "the bot moves", func() bool {
			session, err := person.waitTurn(ctx)
			must(t, err)
			return session.Version > last.version
		})
		person.mustResign(t)
		person.mustKeepGuarantees(t)
		if next := person.history.step(last.version + 1); !person.history.byBot(next) {
			t.Errorf("the step after the kill is %s; want the bot's move", describe(next))
		}

		interrupted.mustSend(t, dealt) // AtMostOnce will check the repeat
		for _, player := range []*client{interrupted, twin} {
			player.playOut(t)
			player.mustKeepGuarantees(t)
		}
		if diff := cmp.Diff(twin.history.log, interrupted.history.log, protocmp.Transform(), protocmp.IgnoreFields(new(parlorv1.Step), "time")); diff != "" {
			t.Errorf("the kill changed the cards:\n%s", diff)
		}

		stranger := newClient(overREST, d.endpoints...)
		stranger.history, stranger.token = &history{id: swapFirstTwo(person.history.id)}, person.token
		if _, err := stranger.move(ctx, newMove(last.action)); goclient.Reason(err) != "SESSION_NOT_FOUND" {
			t.Errorf("a move in an unknown session gave %v", err)
		}
		if must(t, stranger.readBack(ctx)); stranger.history.session != nil {
			t.Errorf("an unknown id became the session %v", stranger.history.session)
		}
	})
}

// swapFirstTwo makes a well-formed id of no session, from the first two characters that differ.
func swapFirstTwo(id string) string {
	swapped, i := []byte(id), 1
	for swapped[i] == swapped[0] {
		i++
	}
	swapped[0], swapped[i] = swapped[i], swapped[0]
	return string(swapped)
}

// hugeBoard makes frames of 10 KB, so that a stream nobody reads soon backs up.
const hugeBoard = `{"config":{"minesweeper":{"mode":"CUSTOM", "columns":99, "rows":99, "mines":9000}}}`

// fidget is the nth of an endless series of moves on a hugeBoard.
func fidget(n int) *parlorv1.Action {
	cell := &minesweeperv1.Select{Cell: fmt.Sprint("A", n%2+1)}
	return wire.Wrap[*parlorv1.Action]("minesweeper", &minesweeperv1.Action{Kind: &minesweeperv1.Action_Select{Select: cell}})
}

func TestSIGTERMEndsTheProcessAndItsWatchersResume(t *testing.T) {
	onBothStores(t, func(t *testing.T, deploy deployer) {
		// Within the test's patience only the grace period can end a stalled stream.
		d, ctx := deploy(t, "--shutdown-grace=1s", "--client-timeout=1h"), patient(t)
		server := d.servers[0]
		player := sitDown(t, hugeBoard, d.endpoints[0])[0]
		h := player.history

		// Each reads to the end of its stream, which must be a failure that says to resume.
		mustBreak := func(s *stream, receive receiver) {
			if err := s.drain(receive); answered(err) || errors.Is(err, io.EOF) {
				t.Errorf("a stream over %s ended with %v", s.transport, err)
			}
		}
		var reading sync.WaitGroup
		defer reading.Wait()
		defer server.process.kill()
		stalled := make(map[*stream]receiver)
		for _, transport := range []string{overGRPC, overSSE, overLines, overSocket} {
			// Without the proxy, whose buffers would read for a watcher, and on a connection each.
			ports := server.process.ports
			idle, unread := player.attach(t, connect(t, ports.GRPC, ports.HTTP), transport)
			stalled[idle] = unread
			live, receive := player.attach(t, connect(t, ports.GRPC, ports.HTTP), transport)
			reading.Go(func() { mustBreak(live, receive) })
		}
		var last call
		for n := range 600 { // more than the 4 MB that Linux buffers
			last = player.mustMove(t, fidget(n))
		}

		if code := server.end(syscall.SIGTERM); code != 0 {
			t.Errorf("the exit code is %d:\n%s", code, &server.process.output)
		}
		reading.Wait()
		for s, receive := range stalled {
			if mustBreak(s, receive); s.transport == overGRPC && s.cursor() == last.version {
				t.Error("the stalled watcher got every step, so it held nothing up")
			}
		}

		server.start()
		player.mustResign(t)
		for _, s := range h.streams {
			must(t, player.fork(s.transport).follow(ctx, s))
		}
		player.mustKeepGuarantees(t)
	})
}
