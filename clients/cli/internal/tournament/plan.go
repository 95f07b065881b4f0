// Package tournament runs a tournament through the public API. It stores nothing: the
// labels of the server's sessions say which games of the schedule have been created.
package tournament

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// maxGames keeps a tournament well within what standings add up.
const maxGames = 100_000

// The keys of a session's labels.
const (
	nameKey = "tournament"
	// fixtureKey tells which game of the schedule a session is.
	fixtureKey = "fixture"
	// termsKey is the same for all sessions whose results can be compared.
	termsKey = "terms"
)

// Label returns the label that all sessions of a tournament have.
func Label(name string) string { return nameKey + ":" + name }

// Plan is what the organiser asks for.
type Plan struct {
	Name          string
	Game          *parlorv1.Game
	Players, Bots []string
	// Names has the players' names, by id, where they are known.
	Names map[string]string
	// Games is how many each pairing plays or, in a game for one, each entrant.
	Games int
	// Parallel is how many games a player has at once.
	Parallel int
	// Terms has the config, the clock and the wait limit of every session.
	Terms *parlorv1.CreateSessionRequest
	// Seed, unless empty, fixes the deals.
	Seed string
	// Key is the API key, from which all that entrants must not guess is derived.
	Key string
}

func (p Plan) alone() bool { return p.Game.GetDefaultSeats() == 1 }

func (p Plan) check() error {
	entrants := len(p.Players) + len(p.Bots)
	perRound := entrants * (entrants - 1) / 2
	if p.alone() {
		perRound = entrants
	}
	switch {
	case p.Game.GetMinSeats() > 2:
		return fmt.Errorf("a tournament is of a game for one or two, and %s needs %d", p.Game.GetTitle(), p.Game.GetMinSeats())
	case perRound == 0:
		return errors.New("there are too few entrants; add some with --player, --players or --bot")
	case p.Games < 1 || p.Parallel < 1:
		return errors.New("--games and --parallel must be at least 1")
	case p.Games > maxGames/perRound:
		return fmt.Errorf("%d entrants with --games %d are over the limit of %d games in all", entrants, p.Games, maxGames)
	case !p.alone() && p.Games%2 != 0:
		return fmt.Errorf("--games must be even, so that each of a pairing goes first equally often; give %d", p.Games+1)
	}
	for _, names := range [][]string{p.Players, p.Bots} {
		entered := map[string]bool{}
		for _, name := range names {
			if entered[strings.ToLower(name)] {
				return fmt.Errorf("%s is entered twice", name)
			}
			entered[strings.ToLower(name)] = true
		}
	}
	return nil
}

// entrant is a player or a bot.
type entrant struct {
	player, bot string
	// games counts the unfinished games that keep a player from being given another.
	games int
	// absent is set for a player who has missed or declined an invitation in this run.
	absent bool
}

// fixture is one game of the schedule.
type fixture struct {
	// id depends on the round and the seats alone, so that entrants and rounds can be added later.
	id    string
	round int
	seats []*entrant
	// attempts counts its sessions. All but the last were abandoned.
	attempts int
}

// schedule returns the entrants, and their games round by round. A pairing swaps its
// seats from each round to the next.
func (p Plan) schedule() (entrants []*entrant, fixtures []*fixture) {
	for _, id := range slices.Sorted(slices.Values(p.Players)) {
		entrants = append(entrants, &entrant{player: id})
	}
	for _, name := range slices.Sorted(slices.Values(p.Bots)) {
		entrants = append(entrants, &entrant{bot: name})
	}
	for round := range p.Games {
		for i, first := range entrants {
			if p.alone() {
				fixtures = append(fixtures, newFixture(round, first))
				continue
			}
			for _, second := range entrants[i+1:] {
				pair := []*entrant{first, second}
				fixtures = append(fixtures, newFixture(round, pair[round%2], pair[1-round%2]))
			}
		}
	}
	return entrants, fixtures
}

func newFixture(round int, seats ...*entrant) *fixture {
	var names strings.Builder
	for _, e := range seats {
		fmt.Fprintf(&names, "%q%q", e.player, e.bot)
	}
	return &fixture{id: fmt.Sprintf("%d-%.8x", round+1, sha256.Sum256([]byte(names.String()))), round: round, seats: seats}
}

func (f *fixture) botsOnly() bool {
	return !slices.ContainsFunc(f.seats, func(e *entrant) bool { return e.bot == "" })
}
