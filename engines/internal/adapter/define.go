package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

// Info has the fields of custom.Info, which explains them.
type Info struct {
	ID, Title, Rules, Syntax    string
	MinSeats, MaxSeats, Version int
}

const maxSeats = 16

// The engines find these by type assertion, so a changed signature would otherwise go unnoticed.
var _ interface {
	engines.Guesser[object, *pb.State]
	engines.Interrupter[object, *pb.State]
	engines.Quoter[object, object]
	engines.RandomPlayer[object, *pb.State]
	engines.Ranker[object, *pb.State]
} = (*rules)(nil)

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
