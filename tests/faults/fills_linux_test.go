package faults

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/durationpb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// raceTheFill has a player wait in each of many pools for four-seat Memory, and two more
// arrive just as that wait ends. Servers are killed while the waits are ending. Nobody ever
// moves. It returns the sessions' histories once their games are over.
func (m *matchCrowd) raceTheFill(t *testing.T, n *nemesis) (histories []*history) {
	// The waits end one after another, so that some end before the first kill and some in each.
	const waitLimit, stagger = time.Second, 40 * time.Millisecond
	pools, anyone := max(25, *gamesFlag/2), &client{endpoints: m.endpoints, chance: n.chance}
	var asking sync.WaitGroup
	ctx, giveUp := context.WithCancel(patient(t))
	defer asking.Wait()
	defer giveUp()

	// An earlier fault would renew the first waits, and nobody would race a fill.
	time.Sleep(time.Until(n.outages[len(n.outages)-1].end.Add(recovery)))
	var ids sync.Map
	began := time.Now()
	for pool := range pools {
		arrive := func(c *client, i int) *parlorv1.Session {
			session := m.match(ctx, t, c, fmt.Sprintf("pool-%d-%d", pool, i), &parlorv1.MatchSessionRequest{
				Game: "memory", Seats: 4, Pool: fmt.Sprint("pool-", pool), Ranked: true, FillBot: "random",
				WaitLimit: durationpb.New(waitLimit), TimeBank: durationpb.New(200 * time.Millisecond), RequestId: uuid.NewString(),
			})
			ids.Store(session.GetId(), true)
			return session
		}
		c := anyone.fork(pick(n.chance, overGRPC, overREST))
		asking.Go(func() {
			time.Sleep(time.Duration(pool) * stagger)
			end := arrive(c, 0).GetExpireTime().AsTime()
			// A single server fills at once, and a replica only once it has heard from the others.
			end = end.Add(time.Duration(c.chance.IntN(pick(c.chance, 5, 700))) * time.Millisecond)
			for i := range 2 {
				latecomer := c.fork(overGRPC)
				asking.Go(func() {
					time.Sleep(time.Until(end) + time.Duration(latecomer.chance.IntN(6)-3)*time.Millisecond)
					arrive(latecomer, i+1)
				})
			}
		})
	}
	const poolsPerKill = 12
	for pool := poolsPerKill; pool < pools; pool += poolsPerKill {
		time.Sleep(time.Until(began.Add(waitLimit + time.Duration(pool)*stagger)))
		n.kill()
	}
	if asking.Wait(); t.Failed() {
		t.FailNow()
	}

	for id := range ids.Range {
		anyone.history = &history{id: id.(string)}
		must(t, anyone.follow(ctx, new(stream)))
		histories = append(histories, anyone.history)
	}
	t.Logf("%d pools, raced as their waits ended, made %d games", pools, len(histories))
	return histories
}

// checkUnseenGame reads back and checks one of the games of raceTheFill.
func checkUnseenGame(t *testing.T, d *deployment, h *history) {
	t.Helper()
	reader := newClient(overGRPC, d.endpoints...)
	reader.history = h
	must(t, reader.readBack(patient(t)))
	rows := make(map[string]*parlorv1.Standing)
	for _, row := range standingsOf(t, d.endpoints[0], h.session) {
		if row.PlayerId != "" {
			rows[row.PlayerId] = row
		}
	}
	if err := errors.Join(checkFill(h), checkUnseen(h, rows), checkEveryTurnOnce(h), checkDeadlinesOnce(h)); err != nil {
		t.Errorf("%s: %v", h.id, err)
	}
}

// standingsOf returns the ranked standings of a matched session's pool.
func standingsOf(t *testing.T, e *endpoint, session *parlorv1.Session) []*parlorv1.Standing {
	t.Helper()
	ctx := with(patient(t), operator)
	standings, err := insist(ctx, func() (*parlorv1.ListStandingsResponse, error) {
		return e.standings.ListStandings(ctx, &parlorv1.ListStandingsRequest{Game: session.Game, Label: []string{"pool:" + session.Labels["pool"]}, Ranked: true})
	})
	must(t, err)
	return standings.Rows
}
