package faults

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/durationpb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// These tests spend their time waiting for a clock, or for a seat to be shown as away.
func TestTable(t *testing.T) {
	begin(t)
	atOnce(t, map[string]func(*testing.T){
		"OfFourOutlivesAnAbsenceAndAKill":             tableOfFour,
		"PresenceHoldsAcrossReplicasAndThroughADeath": presenceThroughADeath,
		"KillEarlyInATurnCostsABankNothing":           killEarlyInATurn,
	})
}

func tableOfFour(t *testing.T) {
	onBothStoresAtOnce(t, func(t *testing.T, deploy deployer) {
		d := deploy(t, "--api-key", apiKey)
		outages, stalls := []outage{{time.Now(), time.Now()}}, watchForStalls(t, d.endpoints)
		table := matchThreeAndABot(t, d)
		host, h := table[0].fork(overGRPC), table[0].history
		host.headers = operator

		var seats []int32
		var onlookers []*onlooker
		for i, player := range table {
			seats = append(seats, player.seat)
			onlookers = append(onlookers, player.stayConnected(t, d.endpoints[i%len(d.endpoints)], overGRPC))
		}
		onlookers[1].await(t, slices.Clone(seats)...)
		playMemory(t, host, table, 8)

		left := time.Now()
		onlookers[2].disconnect()
		onlookers[1].await(t, seats[0], seats[1])
		if away := time.Since(left); away < linger {
			t.Errorf("a seat was shown as away only %v after it disconnected", away)
		}

		killed := time.Now()
		d.killAndRestart()
		outages = append(outages, outage{killed, time.Now()})
		playMemory(t, host, table, -1)

		must(t, host.readBack(patient(t)))
		h.outages, h.blackouts = slices.Concat(outages, stalls()), d.blackouts
		must(t, errors.Join(checkFill(h), checkDurable(h), checkEveryTurnOnce(h), checkDeadlinesOnce(h)))
		checkPlacesAndRatings(t, h.session, standingsOf(t, d.endpoints[0], h.session))
	})
}

// matchThreeAndABot returns the clients of three players, once a bot has taken the fourth seat.
func matchThreeAndABot(t *testing.T, d *deployment) (table []*client) {
	t.Helper()
	// On a slow machine the wait may end before all three have come, so each attempt waits longer.
	for wait := time.Second; len(table) < 3; wait *= 2 {
		host, ctx := newClient(overGRPC, d.endpoints...), patient(t)
		crowd := &matchCrowd{told: make(map[string][]string)}
		var session *parlorv1.Session
		for _, id := range playerIDs[:3] {
			session = crowd.match(ctx, t, host, id, &parlorv1.MatchSessionRequest{
				Game: "memory", Seats: 4, Ranked: true, Pool: fmt.Sprint("wait-", wait), RequestId: uuid.NewString(),
				TimeBank: durationpb.New(time.Hour), Increment: durationpb.New(2 * time.Second), WaitLimit: durationpb.New(wait), FillBot: "sharp",
			})
			if session == nil {
				t.FailNow()
			}
		}
		host.history, host.headers, table = &history{id: session.Id}, operator, nil
		for session.Status == parlorv1.Session_WAITING {
			must(t, host.awaitStepAfter(ctx, session.Version))
			session = host.mustGet(t)
		}
		for _, seat := range session.Seats {
			if seat.PlayerId != "" {
				player := host.fork(pick(host.chance, overGRPC, overREST))
				player.seat, player.headers = seat.Number, actingAs(seat.PlayerId)
				table = append(table, player)
			}
		}
	}
	return table
}

// playMemory has the people turn cards at random, until the game is over or they have made
// that many moves. It opens no stream for them, so it makes nobody present.
func playMemory(t *testing.T, host *client, table []*client, moves int) {
	t.Helper()
	for session := host.mustGet(t); session.Status != parlorv1.Session_FINISHED; session = host.mustGet(t) {
		i := slices.IndexFunc(table, func(c *client) bool { return slices.Contains(session.ToAct, c.seat) })
		switch {
		case i < 0:
			must(t, host.awaitStepAfter(patient(t), session.Version))
		case moves == 0:
			return
		default:
			legal, err := table[i].actions(patient(t))
			must(t, err)
			table[i].mustMove(t, pick(host.chance, legal.Actions...))
			moves--
		}
	}
}

// checkPlacesAndRatings: places follow the scores, and ratings the places, of a pool's only game.
func checkPlacesAndRatings(t *testing.T, session *parlorv1.Session, rows []*parlorv1.Standing) {
	t.Helper()
	if session.Outcome.Reason != parlorv1.Outcome_COMPLETED || len(rows) != len(session.Seats) {
		t.Fatalf("the outcome is %v, and the standings are %v", session.Outcome, rows)
	}
	results, ratings := session.Outcome.Results, make([]float64, len(rows))
	for i, seat := range session.Seats {
		at := slices.IndexFunc(rows, func(row *parlorv1.Standing) bool { return row.PlayerId == seat.PlayerId && row.Bot == seat.Bot })
		if at < 0 || rows[at].Rating == nil || rows[at].Games != 1 || rows[at].MeanPlace != float64(results[i].Place) {
			t.Fatalf("seat %d has the result %v, and the standings are %v", i+1, results[i], rows)
		}
		ratings[i] = rows[at].GetRating()
	}
	for i, own := range results {
		place := int32(1)
		for j, other := range results {
			if other.Score > own.Score {
				place++
				if ratings[j] <= ratings[i] {
					t.Errorf("seat %d beat seat %d, but their ratings are %v and %v", j+1, i+1, ratings[j], ratings[i])
				}
			}
		}
		if own.Place != place {
			t.Errorf("seat %d should have place %d: %v", i+1, place, results)
		}
	}
}
