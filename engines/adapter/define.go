package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/engines"
)

// Info describes a game. Only ID and Rules are required.
type Info struct {
	// ID names the game in the API, in snake case: "tic_tac_toe".
	ID string
	// Title is its name in prose. By default it follows from the ID.
	Title string
	// Rules explains the game in enough detail to play by.
	Rules string
	// Syntax says in one line how moves are written. By default it points to their list.
	Syntax string
	// MinSeats is 2 by default, and MaxSeats is MinSeats. A session has at most 16.
	MinSeats, MaxSeats int
	// Version is 1 by default. Raise it whenever the same seed, config and moves would give
	// another game, and keep the old rules with [engines.Game.WithEarlier].
	Version int
}

const maxSeats = 16

// Define makes a game of a front end. It runs none of the game's code.
func Define(info Info, has Features, front FrontEnd) (*engines.Game, error) {
	fewest := cmp.Or(info.MinSeats, min(2, cmp.Or(info.MaxSeats, 2)))
	most := cmp.Or(info.MaxSeats, fewest)
	switch {
	case info.ID == "" || info.Rules == "":
		return nil, errors.New("it needs an ID and Rules")
	case fewest < 1 || most < fewest || most > maxSeats:
		return nil, fmt.Errorf("it takes %d to %d seats, but a session has 1 to %d", fewest, most, maxSeats)
	}
	title := strings.ToUpper(info.ID[:1]) + strings.ReplaceAll(info.ID[1:], "_", " ")
	has.Guess = has.Guess && !has.PerfectInformation
	return engines.Define(&rules{
		front: front, has: has, calls: newGuard(), searches: newGuard(),
		syntax: cmp.Or(info.Syntax, "type one of the legal moves, as it is listed"),
		info: engines.Info{
			ID: info.ID, Title: cmp.Or(info.Title, title), Summary: info.Rules, RulesVersion: cmp.Or(info.Version, 1),
			MinSeats: fewest, MaxSeats: most, DefaultSeats: fewest,
			PerfectInformation: has.PerfectInformation, DefaultBot: best.name,
		},
	}), nil
}
