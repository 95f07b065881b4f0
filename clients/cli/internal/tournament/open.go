package tournament

import (
	"context"
	"fmt"
	"slices"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Tournament is one run of a plan.
type Tournament struct {
	client   *goclient.Client
	requests *requests

	entrants []*entrant
	// pending are the fixtures that this run has yet to create, in the schedule's order.
	pending []*fixture
	// open has the unfinished sessions, by id.
	open          map[string]*openGame
	played, total int

	frames   chan arrival
	stopFeed context.CancelFunc
}

// arrival is what the feed yields.
type arrival struct {
	frame *parlorv1.WatchSessionsResponse
	err   error
}

// Open checks a plan, and finds out how far earlier runs got. It creates nothing. The
// caller must close the tournament.
func Open(ctx context.Context, client *goclient.Client, plan Plan) (*Tournament, error) {
	if err := plan.check(); err != nil {
		return nil, err
	}
	requests, err := newRequests(plan)
	if err != nil {
		return nil, err
	}
	t := &Tournament{client: client, requests: requests, open: map[string]*openGame{}, frames: make(chan arrival)}
	t.entrants, t.pending = plan.schedule()
	t.total = len(t.pending)

	// The feed must have begun before the list is read, or a game that ends between the two is missed.
	feed, stop := context.WithCancel(ctx)
	t.stopFeed = stop
	go t.follow(feed)
	select {
	case first := <-t.frames:
		err = first.err
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err == nil {
		err = t.recall(ctx)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Close stops following the tournament. Its sessions go on.
func (t *Tournament) Close() { t.stopFeed() }

func (t *Tournament) follow(ctx context.Context) {
	for frame, err := range t.client.Feed(ctx, &parlorv1.WatchSessionsRequest{Label: []string{Label(t.requests.Name)}}) {
		select {
		case t.frames <- arrival{frame, err}:
		case <-ctx.Done():
			return
		}
	}
}

// recall takes the fixtures that earlier runs have played or begun off the pending list.
func (t *Tournament) recall(ctx context.Context) error {
	fixtures, begun := map[string]*fixture{}, map[*fixture]bool{}
	for _, f := range t.pending {
		fixtures[f.id] = f
	}
	request := &parlorv1.ListSessionsRequest{Label: []string{Label(t.requests.Name)}, PageSize: 1000}
	for more := true; more; more = request.GetPageToken() != "" {
		page, err := t.client.ListSessions(ctx, request)
		if err != nil {
			return err
		}
		for _, session := range page.GetSessions() {
			if session.GetLabels()[termsKey] != t.requests.terms {
				return fmt.Errorf("the tournament %q of %s began with another --game, --settings, clock, --seed or API key; give the same again, or choose a new name",
					t.requests.Name, session.GetGame())
			}
			f := fixtures[session.GetLabels()[fixtureKey]]
			if f == nil {
				continue // its entrant or its round has been dropped from the plan
			}
			if f.attempts++; abandoned(session) {
				continue
			}
			if begun[f] = true; session.GetStatus() == parlorv1.Session_FINISHED {
				t.played++
			} else {
				t.track(f, session)
			}
		}
		request.PageToken = page.GetNextPageToken()
	}
	t.pending = slices.DeleteFunc(t.pending, func(f *fixture) bool { return begun[f] })
	return nil
}

func abandoned(session *parlorv1.Session) bool {
	return session.GetOutcome().GetReason() == parlorv1.Outcome_ABANDONED
}
