package engines

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
)

// BotSeat is a bot in its seat, with what it remembers between its moves.
type BotSeat struct {
	Seat Seat
	// Bot is a name from [Game.Bots].
	Bot string
	// Notes are what [Match.Think] returned for its last move.
	Notes []byte
	// Unread are the events from that move on, or from the start. Those that
	// the seat may not know are kept from the bot.
	Unread []Event[proto.Message]
}

// Think asks a bot for its move, without playing it. A bot that may act out of turn returns a
// nil action if it would rather wait.
func (m Match) Think(ctx context.Context, player BotSeat) (action proto.Message, notes []byte, err error) {
	if err := m.CheckTurn(player.Seat); err != nil {
		return nil, nil, err
	}
	for _, bot := range m.game.rules.Bots(m.config) {
		if bot.Name == player.Bot {
			turn := m.turn(player.Seat, player.Unread, m.botLuck(player.Seat, m.moves))
			turn.Notes = player.Notes
			action, notes, err := bot.Move(ctx, turn)
			if err == nil && !action.ProtoReflect().IsValid() {
				if turn.MayWait {
					return nil, player.Notes, nil
				}
				return nil, nil, m.fault("the bot %s chose no action", bot.Name)
			}
			return action, notes, m.locate(err)
		}
	}
	return nil, nil, fmt.Errorf("%s has no bot %q", m.game.info.Title, player.Bot)
}

func (m Match) botLuck(seat Seat, moves int) *rand.Rand {
	return m.chance.Stream("bot", int(seat), moves)
}

// Choice is a bot's move, not played yet, and the notes that go with it.
type Choice struct {
	Seat   Seat
	Action proto.Message
	Notes  []byte
}

// FirstToMove asks bots in turn, and returns the move of the first that does not wait. If all
// of them wait, the choice has no action.
func (m Match) FirstToMove(ctx context.Context, players []BotSeat) (Choice, error) {
	for _, player := range players {
		action, notes, err := m.Think(ctx, player)
		if err != nil {
			return Choice{}, fmt.Errorf("bot %s in seat %d: %w", player.Bot, player.Seat, err)
		}
		if action != nil {
			return Choice{player.Seat, action, notes}, nil
		}
	}
	return Choice{}, nil
}

// Hint values the options of seat, given the latest events of the match: all of
// them, or enough for [Match.HintNeedsEarlier]. Once the deadline of ctx has passed
// it returns the best it has found.
func (m Match) Hint(ctx context.Context, seat Seat, history []Event[proto.Message]) (Hint[proto.Message], error) {
	if err := m.CheckTurn(seat); err != nil {
		return Hint[proto.Message]{}, err
	}
	// The match's own Chance is not used, because a hint must depend on nothing that is secret.
	hint, err := m.game.rules.Hint(ctx, m.turn(seat, history, NewChance("").Stream("hint")))
	if err == nil && len(hint.Options) == 0 {
		err = m.fault("a hint has no option")
	}
	return hint, m.locate(err)
}

// HintNeedsEarlier reports whether a hint for seat needs more than the events of
// the latest actions.
func (m Match) HintNeedsEarlier(seat Seat, latest []Event[proto.Message]) bool {
	return m.game.rules.HintNeedsEarlier(m.config, visibleTo(seat, latest))
}

// Pause is how long a bot in seat should wait before it moves.
func (m Match) Pause(seat Seat) time.Duration {
	return m.game.rules.Pause(m.config, m.View(seat))
}

func (m Match) turn(seat Seat, events []Event[proto.Message], random *rand.Rand) anyTurn {
	return anyTurn{Config: m.config, Seat: seat, View: m.View(seat), Events: visibleTo(seat, events), MayWait: !slices.Contains(m.sharedToAct(), seat), Rand: random}
}

func visibleTo(seat Seat, events []Event[proto.Message]) (payloads []proto.Message) {
	for _, event := range events {
		if event.VisibleTo(Viewer{Seat: seat}) {
			payloads = append(payloads, event.Payload)
		}
	}
	return payloads
}

// Move is one action as it was played.
type Move struct {
	Seat   Seat
	Action proto.Message
	Effect Effect[proto.Message]
	// After is the match that it led to.
	After Match
}

// PlayOut lets bots, named in seat order, play a new match to its end. Unless
// watch is nil, it is told of each move.
func (m Match) PlayOut(ctx context.Context, bots []string, watch func(Move)) (Match, error) {
	if len(bots) != m.seats {
		return m, fmt.Errorf("%d bots cannot play a table of %d", len(bots), m.seats)
	}
	players := make([]BotSeat, len(bots))
	for i, bot := range bots {
		players[i] = BotSeat{Seat: Seat(i + 1), Bot: bot}
	}
	for toAct := m.ToAct(); len(toAct) > 0; toAct = m.ToAct() {
		if err := ctx.Err(); err != nil {
			return m, err
		}
		var asked []BotSeat
		for _, seat := range append(m.MayAct(), toAct[0]) {
			asked = append(asked, players[seat-1])
		}
		choice, err := m.FirstToMove(ctx, asked)
		if err != nil {
			return m, err
		}
		player, action, notes := &players[choice.Seat-1], choice.Action, choice.Notes
		next, effect, err := m.Act(player.Seat, action)
		if err != nil {
			return m, fmt.Errorf("bot %s in seat %d played {%v}: %w", player.Bot, player.Seat, action, err)
		}
		m = next
		player.Notes, player.Unread = notes, player.Unread[:0]
		for i := range players {
			players[i].Unread = append(players[i].Unread, effect.Events...)
		}
		if watch != nil {
			watch(Move{Seat: player.Seat, Action: action, Effect: effect, After: m})
		}
	}
	return m, nil
}
