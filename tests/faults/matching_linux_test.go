package faults

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"google.golang.org/protobuf/types/known/durationpb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

var gamesFlag = flag.Int("match-games", 50, "how many games' players TestMatchingSeatsEveryoneOnce sends at once, on each store")

func TestMatchingSeatsEveryoneOnce(t *testing.T) {
	begin(t)
	onBothStoresAtOnce(t, func(t *testing.T, deploy deployer) {
		d := deploy(t, "--api-key", apiKey)
		n := newNemesis(d)
		n.outageSince(time.Now()) // the servers have only just started
		stalls := watchForStalls(t, d.endpoints)
		crowd := &matchCrowd{endpoints: d.endpoints, told: make(map[string][]string)}
		for range 2 * *gamesFlag {
			crowd.requestIDs = append(crowd.requestIDs, uuid.NewString())
		}

		// Each request is sent twice at once, as by an impatient click.
		const copies = 2
		var asking sync.WaitGroup
		ctx, giveUp := context.WithCancel(t.Context())
		defer asking.Wait()
		defer giveUp()
		for range copies {
			crowd.ask(ctx, t, &asking, n.chance)
		}
		all := int64(copies * len(crowd.requestIDs))
		for strikes := append([]func(){n.kill}, n.round()...); !t.Failed(); strikes = strikes[1:] {
			target := min(all, crowd.answers.Load()+10+n.chance.Int64N(20))
			eventually(t, "matching goes on", func() bool { return crowd.answers.Load() >= target || t.Failed() })
			if target == all {
				break
			}
			if strikes[0](); len(strikes) == 1 {
				strikes = append(strikes, n.round()...)
			}
		}
		asking.Wait()
		retried := crowd.retried.Load()
		filled := crowd.raceTheFill(t, n)
		outages := slices.Concat(n.outages, stalls())

		// And once more when the games have begun, and no server remembers anything.
		d.killAndRestart()
		crowd.ask(patient(t), t, &asking, n.chance)
		asking.Wait()

		for _, h := range filled {
			h.outages, h.blackouts = outages, d.blackouts
			checkUnseenGame(t, d, h)
		}
		sessions := slices.DeleteFunc(listAll(t, d.endpoints[0]), func(s *parlorv1.Session) bool {
			return s.Game == "minesweeper" // the games that watch for stalls
		})
		t.Logf("%d players made %d games, with %d requests retried, through:\n%v", len(crowd.told), len(sessions), retried, n.done)
		must(t, checkMatches(crowd.told, sessions))
	})
}

// matchCrowd is players who each have one request to be matched.
type matchCrowd struct {
	endpoints        []*endpoint
	requestIDs       []string
	answers, retried atomic.Int64

	mu sync.Mutex
	// told has the session that each answer named, by player.
	told map[string][]string
}

// ask has every player send their request until it is answered.
func (m *matchCrowd) ask(ctx context.Context, t *testing.T, asking *sync.WaitGroup, chance *rand.Rand) {
	anyone := &client{endpoints: m.endpoints, chance: chance}
	for i, requestID := range m.requestIDs {
		player, c := fmt.Sprint("player-", i), anyone.fork(pick(chance, overGRPC, overGRPC, overGRPC, overREST))
		request := &parlorv1.MatchSessionRequest{Game: "connect_four", WaitLimit: durationpb.New(time.Hour), RequestId: requestID}
		asking.Go(func() { m.match(ctx, t, c, player, request) })
	}
}

// match returns the session that a player is sent to, or nil if it has failed the test.
func (m *matchCrowd) match(ctx context.Context, t *testing.T, c *client, player string, request *parlorv1.MatchSessionRequest) *parlorv1.Session {
	var response *parlorv1.MatchSessionResponse
	unanswered, err := persist(ctx, func() (err error) {
		response, err = c.api().MatchSession(with(ctx, actingAs(player)), request)
		return err
	})
	if err != nil {
		t.Errorf("%s: %v", player, err)
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.told[player] = append(m.told[player], response.Session.Id)
	m.retried.Add(int64(min(unanswered, 1)))
	m.answers.Add(1)
	return response.Session
}

func listAll(t *testing.T, e *endpoint) (sessions []*parlorv1.Session) {
	t.Helper()
	ctx := with(patient(t), operator)
	for request := new(parlorv1.ListSessionsRequest); ; {
		var page *parlorv1.ListSessionsResponse
		_, err := persist(ctx, func() (err error) {
			page, err = e.grpc.ListSessions(ctx, request)
			return err
		})
		must(t, err)
		if sessions, request.PageToken = append(sessions, page.Sessions...), page.NextPageToken; request.PageToken == "" {
			return sessions
		}
	}
}
