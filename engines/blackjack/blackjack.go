// Package blackjack is the game of Blackjack, under three rule sets, with its
// bots and hints.
//
// The rules of a round are in internal/table, and the value of each move in
// internal/odds. This package joins rounds into a game, and speaks its messages.
package blackjack

import (
	"cmp"
	"time"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// Game is Blackjack.
var Game = engines.Define[*pb.Config, *pb.State, *pb.Action, *pb.View, *pb.Event](rules{})

type rules struct{}

// player is the only seat.
const player engines.Seat = 1

func (rules) Info() engines.Info {
	return engines.Info{
		ID:    "blackjack",
		Title: "Blackjack",
		Summary: "Draw cards to get nearer to 21 than the dealer without going over. Faces count 10, an ace 1 or 11, " +
			"and the dealer draws to 17. Play round after round, and quit with more points than you began with to win. " +
			"The CASINO rules add bets, doubling, splitting and insurance.",
		RulesVersion: 2,
		MinSeats:     1,
		MaxSeats:     1,
		DefaultSeats: 1,
		DefaultBot:   "dealer",
	}
}

func (rules) Start(config *pb.Config, _ int, chance engines.Chance) *pb.State {
	state := &pb.State{}
	store(state, &table.Table{
		Position: table.Position{Points: int(config.GetPoints())},
		Shoe:     table.NewShoe(tableRules(config).Decks, shuffler(state, chance)),
	})
	return state
}

func (rules) Apply(config *pb.Config, state *pb.State, _ engines.Seat, action *pb.Action, chance engines.Chance) (effect, error) {
	var story narrator
	err := apply(config, state, action, chance, &story)
	return story.effect, err
}

// ApplyQuietly skips the dozen events of a round, which training does not read.
func (rules) ApplyQuietly(config *pb.Config, state *pb.State, _ engines.Seat, action *pb.Action, chance engines.Chance) error {
	return apply(config, state, action, chance, nil)
}

// apply plays an action, and reports its events to story unless that is nil.
func apply(config *pb.Config, state *pb.State, action *pb.Action, chance engines.Chance, story *narrator) error {
	t := load(config, state)
	defer spareTables.Put(t)
	if err := checkAction(situation{&t.Position, config, state.GetRound()}, action); err != nil {
		return err
	}

	t.Shoe.Random = shuffler(state, chance)
	if story != nil {
		story.table, story.state, t.Watch = t, state, story.tell
	}
	switch action.GetMove() {
	case pb.Action_QUIT:
		state.Quit = true
		story.quit()
	case pb.Action_DEAL:
		bet := cmp.Or(int(action.GetBet()), lowestBet(config))
		state.Round++
		story.roundStarted(bet)
		t.Deal(bet)
	default:
		move, _ := tableMove(action.GetMove())
		t.Play(move)
	}
	store(state, t)
	return nil
}

// Settle makes a round that is cut short lose its stakes. Otherwise a player could
// walk away from every bad hand for free.
func (rules) Settle(config *pb.Config, state *pb.State) effect {
	t := load(config, state)
	story := narrator{table: t, state: state}
	if t.Playing() {
		t.Watch = story.tell
		t.Forfeit()
		store(state, t)
	}
	return story.effect
}

func (rules) ToAct(config *pb.Config, state *pb.State) []engines.Seat {
	if state.GetActiveHand() == 0 {
		broke := int(state.GetPoints()) < lowestBet(config)
		lastRound := config.MaxRounds != nil && state.GetRound() >= config.GetMaxRounds()
		if state.GetQuit() || broke || lastRound {
			return nil
		}
	}
	return []engines.Seat{player}
}

func (rules) Actions(config *pb.Config, view *pb.View, _ engines.Seat) []*pb.Action {
	var actions []*pb.Action
	for _, move := range view.GetMoves() {
		if move == pb.Action_DEAL {
			actions = append(actions, deals(config, view)...)
		} else {
			actions = append(actions, &pb.Action{Move: move})
		}
	}
	return actions
}

// deals offers a few of the legal bets, the smallest first.
func deals(config *pb.Config, view *pb.View) []*pb.Action {
	legal := view.GetBets()
	if legal == nil {
		return []*pb.Action{{Move: pb.Action_DEAL}}
	}
	actions := []*pb.Action{{Move: pb.Action_DEAL, Bet: new(legal.GetMin())}}
	for _, bet := range []int32{10, 50, 100, int32(highestBet(config))} {
		if actions[len(actions)-1].GetBet() < bet && bet <= legal.GetMax() {
			actions = append(actions, &pb.Action{Move: pb.Action_DEAL, Bet: new(bet)})
		}
	}
	return actions
}

func (rules) Standings(config *pb.Config, state *pb.State) []engines.Standing {
	standing := engines.Standing{Result: engines.Draw, Score: int(state.GetPoints())}
	switch {
	case state.GetPoints() > config.GetPoints():
		standing.Result = engines.Win
	case state.GetPoints() < config.GetPoints():
		standing.Result = engines.Loss
	}
	return []engines.Standing{standing}
}

// Pause leaves a finished round open long enough to be read.
func (rules) Pause(_ *pb.Config, view *pb.View) time.Duration {
	if view.GetLastRound() != nil {
		return 1500 * time.Millisecond
	}
	return 0
}
