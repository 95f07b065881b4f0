package blackjack

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

const (
	simplified = `{}`
	house      = `{"rules": "HOUSE"}`
)

// casino returns the JSON of a CASINO config with the given settings.
func casino(settings ...string) string {
	return "{" + strings.Join(append(settings, `"rules": "CASINO"`), ", ") + "}"
}

func parseConfig(t testing.TB, json string) *pb.Config {
	t.Helper()
	config := &pb.Config{}
	if err := protojson.Unmarshal([]byte(json), config); err != nil {
		t.Fatal(err)
	}
	return config
}

// game is a match with its events.
type game struct {
	t       testing.TB
	setup   engines.Setup
	match   engines.Match
	history []engines.Event[proto.Message]
}

func start(t testing.TB, config, seed string) *game {
	t.Helper()
	filled, err := Game.Configure(parseConfig(t, config), engines.Table{})
	if err != nil {
		t.Fatal(err)
	}
	g := &game{t: t, setup: engines.Setup{Config: filled, Seats: 1, Seed: seed}}
	if g.match, err = Game.Start(g.setup); err != nil {
		t.Fatal(err)
	}
	return g
}

// stacked starts a game in which the player is dealt the first two ranks of
// hand and the dealer the two of dealer, up card first. The rest of hand comes
// next, and then the rest of dealer. A rank is one of A23456789TJQK.
func stacked(t testing.TB, config, hand, dealer string) *game {
	t.Helper()
	g := start(t, config, "stacked")
	g.stack(hand[:1] + dealer[:1] + hand[1:2] + dealer[1:2] + hand[2:] + dealer[2:])
	return g
}

// stack moves cards of the given ranks to the top of the shoe; "?" is any card
// that the others leave.
func (g *game) stack(ranks string) {
	g.t.Helper()
	state := g.state()
	rest := slices.Clone(state.Shoe[state.Dealt:])
	top := make([]byte, len(ranks))
	for _, wild := range []bool{false, true} {
		for i, rank := range ranks {
			if wild != (rank == '?') {
				continue
			}
			j := slices.IndexFunc(rest, func(card byte) bool {
				return wild || table.Card(card).Rank() == 1+strings.IndexRune("A23456789TJQK", rank)
			})
			if j < 0 {
				g.t.Fatalf("the shoe has too few %c for %s", rank, ranks)
			}
			top[i] = rest[j]
			rest = slices.Delete(rest, j, j+1)
		}
	}
	copy(state.Shoe[state.Dealt:], slices.Concat(top, rest))

	stored, err := proto.Marshal(state)
	if err == nil {
		g.match, err = Game.Resume(g.setup, engines.Snapshot{State: stored})
	}
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) state() *pb.State {
	g.t.Helper()
	state := &pb.State{}
	snapshot, err := g.match.Snapshot()
	if err == nil {
		err = proto.Unmarshal(snapshot.State, state)
	}
	if err != nil {
		g.t.Fatal(err)
	}
	return state
}

// play plays moves such as "DEAL:10 HIT STAND".
func (g *game) play(moves string) *game {
	g.t.Helper()
	for move := range strings.FieldsSeq(moves) {
		g.act(parseAction(g.t, move))
	}
	return g
}

func (g *game) act(action proto.Message) {
	g.t.Helper()
	next, effect, err := g.match.Act(player, action)
	if err != nil {
		g.t.Fatalf("{%v} is refused at {%v}: %v", action, g.view(), err)
	}
	g.match, g.history = next, append(g.history, effect.Events...)
}

func parseAction(t testing.TB, text string) *pb.Action {
	t.Helper()
	move, bet, hasBet := strings.Cut(text, ":")
	json := `{"move": "` + move + `"}`
	if hasBet {
		json = `{"move": "` + move + `", "bet": ` + bet + `}`
	}
	action := &pb.Action{}
	if err := protojson.Unmarshal([]byte(json), action); err != nil {
		t.Fatal(err)
	}
	return action
}

func (g *game) view() *pb.View { return g.match.View(player).(*pb.View) }

func (g *game) hint() engines.Hint[proto.Message] {
	g.t.Helper()
	hint, err := g.match.Hint(g.t.Context(), player, g.history)
	if err != nil {
		g.t.Fatal(err)
	}
	return hint
}

// hinted returns the value of the first option with the given move.
func hinted(t testing.TB, hint engines.Hint[proto.Message], move pb.Action_Move) float64 {
	t.Helper()
	for _, option := range hint.Options {
		if option.Action.(*pb.Action).GetMove() == move {
			return option.Value
		}
	}
	t.Fatalf("the hint %v has no %s", hint, move)
	return 0
}

func (g *game) botMove(name string) *pb.Action {
	g.t.Helper()
	action, _, err := g.match.Think(g.t.Context(), engines.BotSeat{Seat: player, Bot: name})
	if err != nil {
		g.t.Fatal(err)
	}
	return action.(*pb.Action)
}

// turn is what a hint is given.
func (g *game) turn() turn {
	given := turn{Config: g.setup.Config.(*pb.Config), Seat: player, View: g.view()}
	for _, event := range g.history {
		given.Events = append(given.Events, event.Payload.(*pb.Event))
	}
	return given
}

// seen is the cards that a hint has noted.
func (g *game) seen() *pb.Notes {
	seen := &pb.Notes{}
	noteCards(seen, g.turn())
	return seen
}
