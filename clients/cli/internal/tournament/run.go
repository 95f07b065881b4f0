package tournament

import (
	"context"
	"slices"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	// grace is how long a player who has joined is kept free for an opponent who has not.
	// After that they are given other games, so that one who never comes holds nobody up.
	grace = 3 * time.Second
	// maxBotGames bounds the games of bots alone, which would otherwise all run at once and
	// keep the bots' moves against players waiting.
	maxBotGames = 4
)

// openGame is an unfinished session.
type openGame struct {
	fixture *fixture
	session *parlorv1.Session
	since   time.Time
}

// late reports whether a session has waited for someone for longer than the grace.
func (t *openGame) late() bool {
	return t.session.GetStatus() == parlorv1.Session_WAITING && time.Since(t.since) > grace
}

// Progress is how far a tournament has got.
type Progress struct {
	Played, Running, Total int
	// Late are the players that games wait for. Absent are those who have missed or declined
	// an invitation, and get no more in this run.
	Late, Absent []string
}

// Run creates each game as its entrants become free, and returns when no more can be played.
func (t *Tournament) Run(ctx context.Context, report func(Progress)) (Progress, error) {
	tick := time.NewTicker(grace / 3)
	defer tick.Stop()
	for {
		if err := t.startGames(ctx); err != nil || len(t.open) == 0 && !t.canStart() {
			return t.progress(), err
		}
		report(t.progress())
		if err := t.awaitEnd(ctx, tick.C); err != nil {
			return t.progress(), err
		}
	}
}

// awaitEnd reads the feed until a game ends or the clock ticks.
func (t *Tournament) awaitEnd(ctx context.Context, tick <-chan time.Time) error {
	for open := len(t.open); len(t.open) == open && open > 0; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-tick:
			return nil
		case got := <-t.frames:
			if got.err != nil {
				return got.err
			}
			for _, session := range got.frame.GetSessions() {
				if err := t.update(ctx, session); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// canStart reports whether a fixture is left whose players are all still in.
func (t *Tournament) canStart() bool {
	return slices.ContainsFunc(t.pending, func(f *fixture) bool {
		return !slices.ContainsFunc(f.seats, func(e *entrant) bool { return e.absent })
	})
}

// startGames creates the pending fixtures whose players are free, earliest first.
func (t *Tournament) startGames(ctx context.Context) (err error) {
	botGames := t.countGames()
	unavailable := func(e *entrant) bool { return e.absent || e.player != "" && e.games >= t.requests.Parallel }
	t.pending = slices.DeleteFunc(t.pending, func(f *fixture) bool {
		if err != nil || slices.ContainsFunc(f.seats, unavailable) || f.botsOnly() && botGames >= maxBotGames {
			return false
		}
		for _, e := range f.seats {
			e.games++
		}
		if f.botsOnly() {
			botGames++
		}
		err = t.create(ctx, f)
		return true
	})
	return err
}

// countGames notes how many games keep each entrant busy, and returns those of bots alone.
func (t *Tournament) countGames() (botGames int) {
	for _, e := range t.entrants {
		e.games = 0
	}
	for _, game := range t.open {
		for i, e := range game.fixture.seats {
			if !game.late() || !game.session.GetSeats()[i].GetReady() {
				e.games++
			}
		}
		if game.fixture.botsOnly() {
			botGames++
		}
	}
	return botGames
}

func (t *Tournament) create(ctx context.Context, f *fixture) error {
	created, err := t.client.CreateSession(ctx, t.requests.next(f))
	if err != nil {
		return err
	}
	t.track(f, created.GetSession())
	return t.update(ctx, created.GetSession()) // another run may have created it, and seen it end
}

func (t *Tournament) track(f *fixture, session *parlorv1.Session) {
	t.open[session.GetId()] = &openGame{f, session, time.Now()}
}

// update records a new state of a session.
func (t *Tournament) update(ctx context.Context, session *parlorv1.Session) error {
	game := t.open[session.GetId()]
	if game == nil || session.GetVersion() < game.session.GetVersion() {
		return nil
	}
	if game.session = session; session.GetStatus() != parlorv1.Session_FINISHED {
		return nil
	}
	delete(t.open, session.GetId())
	if !abandoned(session) {
		t.played++
		return nil
	}
	absent, err := absentees(ctx, t.client, session)
	for _, e := range game.fixture.seats {
		e.absent = e.absent || slices.Contains(absent, e.player)
	}
	return err
}

func (t *Tournament) progress() Progress {
	p := Progress{Played: t.played, Total: t.total}
	for _, game := range t.open {
		if game.session.GetStatus() == parlorv1.Session_ACTIVE {
			p.Running++
		}
		for _, seat := range game.session.GetSeats() {
			if game.late() && !seat.GetReady() {
				p.Late = append(p.Late, seat.GetPlayerId())
			}
		}
	}
	slices.Sort(p.Late)
	p.Late = slices.Compact(p.Late)
	for _, e := range t.entrants {
		if e.absent {
			p.Absent = append(p.Absent, e.player)
		}
	}
	return p
}
