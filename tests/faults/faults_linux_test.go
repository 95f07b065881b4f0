package faults

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

var (
	killsFlag = flag.Int("kills", 8, "how often TestGuaranteesHoldUnderFaults kills a server, on each store")
	seedFlag  = flag.Uint64("seed", 1, "the seed of its faults and its clients' choices")
)

// tables is how many games are played at once. Even the shortest run plays every plan.
var tables = len(plans)

func TestGuaranteesHoldUnderFaults(t *testing.T) {
	onBothStores(t, func(t *testing.T, deploy deployer) {
		dice := rand.New(rand.NewPCG(*seedFlag, math.MaxUint64))
		newDice := func() *rand.Rand { return rand.New(rand.NewPCG(dice.Uint64(), 0)) }
		webhook := startWebhookReceiver(t, newDice())
		d := deploy(t, "--bot-pace", botPace.String(), "--api-key", apiKey, "--webhook-url", webhook.url, "--webhook-secret", webhook.secret)
		var folders []string
		for i, s := range d.servers {
			folders = append(folders, t.TempDir())
			saveRace(t, folders[i], 20+i)
			s.flags = append(s.flags, "--games", folders[i])
		}
		d.killAndRestart()
		n := newNemesis(d)
		n.outageSince(time.Now()) // the servers have only just started
		stalls := watchForStalls(t, d.endpoints)
		w := newWorkload(t, d.endpoints)
		var firstCursor string
		for _, reader := range w.feedReaders() {
			firstCursor = cmp.Or(firstCursor, reader.start(t, "", d.endpoints, newDice()))
			w.feeds = append(w.feeds, reader.inbox)
		}
		ctx, giveUp := context.WithCancelCause(t.Context())

		var playing sync.WaitGroup
		var calm atomic.Bool
		defer playing.Wait()
		defer giveUp(nil)
		for table := range tables {
			playing.Go(func() {
				for game := 0; game == 0 || !calm.Load(); game++ {
					chance := rand.New(rand.NewPCG(*seedFlag, uint64(game*tables+table+1)))
					if err := w.play(ctx, plans[(table+game)%len(plans)], chance); err != nil {
						t.Error(err)
						return
					}
				}
			})
		}

		// Faults are paced by the games and not by the clock, so a slow machine tests as much as a quick one.
		for n.done[kills] < *killsFlag && !t.Failed() {
			for _, strike := range n.round() {
				target := w.moves.Load() + 10 + n.chance.Int64N(40)
				eventually(t, "the games go on", func() bool { return w.moves.Load() >= target || t.Failed() })
				// Most of a tick is idle, so aim just after one, when moves are under way.
				time.Sleep(time.Until(time.Now().Truncate(tick).Add(tick + n.upTo(4*time.Millisecond))))
				strike()
			}
			saveRace(t, pick(n.chance, folders...), 15+n.chance.IntN(15))
			t.Logf("%d kills, %d moves", n.done[kills], w.moves.Load())
		}

		calm.Store(true)
		defer time.AfterFunc(patience, func() { giveUp(errors.New("the game did not end")) }).Stop()
		playing.Wait()
		// The webhook catches up first, or it would have to wait out one more lease.
		w.readBack(t)
		w.awaitLastChanges(ctx, webhook.inbox)
		d.killAndRestart()
		w.readBack(t)
		latecomer := &feedReader{newInbox("a feed resumed from the first cursor", isInFeed), operator, new(parlorv1.WatchSessionsRequest)}
		latecomer.start(t, firstCursor, d.endpoints, newDice())
		inboxes := append([]*inbox{latecomer.inbox, webhook.inbox}, w.feeds...)
		w.awaitLastChanges(patient(t), inboxes...)
		w.check(t, inboxes, append(n.outages, stalls()...), d.blackouts)

		seen := count(w.histories)
		seen["webhook posts taken"], seen["webhook posts failed"] = webhook.streamCount(), webhook.failed()
		digests := make(map[string]bool)
		for _, h := range w.histories {
			digests[h.session.GetRulesDigest()] = true
		}
		seen["editions of a script played"] = len(digests) - 1
		for _, feed := range w.feeds {
			seen["feeds resumed"] += feed.streamCount() - 1
		}
		t.Logf("seed %d\nfaults:\n%vhistory:\n%v", *seedFlag, n.done, seen)
		for _, what := range []string{
			"moves acknowledged", "moves retried", "moves refused", "bots' moves", "timeouts", "aborts", "moves on a bank",
			"streams resumed", "feeds resumed", "webhook posts taken", "editions of a script played",
		} {
			if seen[what] == 0 {
				t.Errorf("the run had no %s, so it proves too little", what)
			}
		}
	})
}

type tally map[string]int

func (t tally) String() string {
	var text strings.Builder
	for _, what := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(&text, "%8d %s\n", t[what], what)
	}
	return text.String()
}

// count tallies what the histories exercised.
func count(histories []*history) tally {
	seen := tally{"sessions": len(histories)}
	add := func(what string, happened bool) {
		if happened {
			seen[what]++
		}
	}
	for _, h := range histories {
		for _, c := range h.moves() {
			seen["moves acknowledged"]++
			add("moves on a bank", h.session.GetTimeBank() != nil)
			add("moves stored by an attempt that got no answer", c.unanswered > 0 && h.step(c.version).GetTime().AsTime().Before(c.lastAttempt))
		}
		for _, c := range h.calls {
			add("moves retried", c.kind == move && c.unanswered > 0)
			add("moves refused", c.kind == move && c.refusal != "")
			add("aborts", c.acknowledged(abort))
		}
		for _, step := range h.log {
			add("bots' moves", h.byBot(step))
		}
		add("sessions in the feed", h.session != nil && isInFeed(h.session))
		seen["steps"] += len(h.log)
		seen["timeouts"] += len(eventsIn((*parlorv1.Event).GetTimedOut, h.log...))
		seen["deadlines renewed"] += len(eventsIn((*parlorv1.Event).GetDeadlineRenewed, h.log...))
		seen["streams"] += len(h.streams)
		for _, s := range h.streams {
			seen["streams resumed"] += s.resumes
		}
	}
	return seen
}
