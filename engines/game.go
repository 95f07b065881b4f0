package engines

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
)

// Game is a set of [Rules] whose message types are known only at run time, so
// that one referee can serve them all.
type Game struct {
	info   Info
	rules  anyRules
	config proto.Message // a nil pointer of each type, used to create messages and check their types
	state  proto.Message
	action proto.Message

	earlier []*Game
}

// Define makes a game of its rules.
func Define[C, S, A, V, E proto.Message](rules Rules[C, S, A, V, E]) *Game {
	var (
		config C
		state  S
		action A
	)
	return &Game{
		info:   rules.Info(),
		rules:  erased[C, S, A, V, E]{rules},
		config: config,
		state:  state,
		action: action,
	}
}

// Info describes the game.
func (g *Game) Info() Info { return g.info }

// NewConfig returns an empty config of the game's own type.
func (g *Game) NewConfig() proto.Message { return g.config.ProtoReflect().New().Interface() }

// Configure returns a copy of config with its defaults filled in, or a
// [Refusal]. A nil config asks for the defaults.
func (g *Game) Configure(config proto.Message, table Table) (proto.Message, error) {
	filled := g.NewConfig()
	if config != nil {
		if !sameType(config, g.config) {
			return nil, InvalidConfig("", "%s is not a config of %s", proto.MessageName(config), g.info.Title)
		}
		proto.Merge(filled, config)
	}
	if err := g.rules.Configure(filled, table); err != nil {
		return nil, err
	}
	return filled, nil
}

// BotInfo describes a bot.
type BotInfo struct {
	Name        string
	Description string
}

// Bots lists the bots that can play under a config from [Game.Configure];
// under any other, none.
func (g *Game) Bots(config proto.Message) []BotInfo {
	if !sameType(config, g.config) {
		return nil
	}
	var infos []BotInfo
	for _, bot := range g.rules.Bots(config) {
		infos = append(infos, BotInfo{Name: bot.Name, Description: bot.Description})
	}
	return infos
}

// FindBot returns the bot that name means, in any letter case, under a config
// from [Game.Configure]. Its error lists the bots there are.
func (g *Game) FindBot(config proto.Message, name string) (BotInfo, error) {
	var names []string
	for _, bot := range g.Bots(config) {
		if strings.EqualFold(bot.Name, strings.TrimSpace(name)) {
			return bot, nil
		}
		names = append(names, bot.Name)
	}
	return BotInfo{}, fmt.Errorf("%s has no bot %.64q; its bots are %s", g.info.Title, name, strings.Join(names, ", "))
}

// Setup is what is fixed for the whole of a match.
type Setup struct {
	// Config comes from [Game.Configure].
	Config proto.Message
	// Seats is the number of seats.
	Seats int
	// Seed decides all chance.
	Seed string
}

// Start begins a match. A setup that the game does not allow gets a [Refusal].
func (g *Game) Start(setup Setup) (Match, error) {
	m, err := g.match(setup)
	if err != nil {
		return Match{}, err
	}
	m.state = g.rules.Start(m.config, setup.Seats, m.chance)
	if !m.state.ProtoReflect().IsValid() {
		return Match{}, m.fault("Start returned no state")
	}
	m.toAct = g.rules.ToAct(m.config, m.state)
	if err := m.checkStart(); err != nil {
		return Match{}, err
	}
	return m, nil
}

// Resume continues a match from a [Match.Snapshot].
func (g *Game) Resume(setup Setup, snapshot Snapshot) (Match, error) {
	m, err := g.match(setup)
	if err != nil {
		return Match{}, err
	}
	m.state = g.state.ProtoReflect().New().Interface()
	if err := proto.Unmarshal(snapshot.State, m.state); err != nil {
		return Match{}, fmt.Errorf("decode the state of %s: %w", g.info.Title, err)
	}
	m.toAct = g.rules.ToAct(m.config, m.state)
	m.moves, m.resigned, m.calledOff = snapshot.Moves, slices.Clone(snapshot.Resigned), snapshot.CalledOff
	return m, nil
}

func (g *Game) match(setup Setup) (Match, error) {
	switch {
	case !sameType(setup.Config, g.config):
		return Match{}, InvalidConfig("", "a match of %s needs a config from its Configure", g.info.Title)
	case setup.Seats < g.info.MinSeats || setup.Seats > g.info.MaxSeats:
		return Match{}, InvalidConfig("", "%s takes %s, not %d", g.info.Title, g.info.seatRange(), setup.Seats)
	}
	return Match{game: g, config: clone(setup.Config), seats: setup.Seats, chance: NewChance(setup.Seed)}, nil
}

func (i Info) seatRange() string {
	switch {
	case i.MaxSeats == 1:
		return "1 seat"
	case i.MinSeats == i.MaxSeats:
		return fmt.Sprintf("%d seats", i.MaxSeats)
	default:
		return fmt.Sprintf("%d to %d seats", i.MinSeats, i.MaxSeats)
	}
}

func sameType(a, b proto.Message) bool {
	return a != nil && a.ProtoReflect().Type() == b.ProtoReflect().Type()
}

// clone is proto.Clone, but gives an empty message for a nil pointer.
func clone(m proto.Message) proto.Message {
	copied := m.ProtoReflect().New().Interface()
	proto.Merge(copied, m)
	return copied
}
