package training

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

const (
	// MaxSteps cuts off a game that could go on for ever, such as Memory.
	MaxSteps = 10_000
	bestBot  = "best"
)

// Options say who plays in an [Env], and where it writes.
type Options struct {
	// Seed decides all chance: match M, from 0, has the seed "SEED/M".
	Seed string
	// Bots has a name from [engines.Game.Bots] for each seat that the caller does not play.
	Bots map[engines.Seat]string
	// Learner, if set, is the seat whose episodes these are, although the caller moves for the
	// others too. Only its steps count, an episode ends only after its first, and it sees the end.
	Learner engines.Seat
	// MaxSteps truncates an episode; by default it is [MaxSteps].
	MaxSteps int
	// Positions allows [Env.Position], for which the environment keeps the moves of its match.
	Positions bool
	// Hints allows [Env.Hint].
	Hints bool
	// Observation and Mask are overwritten by each reset and each legal step, with what
	// [Env.Seat] observes and which of its actions are legal. They have an entry for each
	// of the spec's High and Actions. In an episode that was decided before its first
	// step, only action 0 is legal.
	Observation, Mask []byte
}

// Env plays one episode after another, with actions and observations as numbers. It runs
// the same rules as an [engines.Match], but changes the state in place. It is not safe for
// concurrent use.
//
// Call Reset, then Step until the episode ends, then Reset again.
type Env struct {
	spec    *Spec
	options Options

	// match is nil before the first episode, and after an illegal action.
	match   *engines.MutableMatch
	matches int
	// bots has an entry for each seat if any bot plays or gives hints. For a seat that the
	// caller plays, the entry is the bot that gives hints, or empty.
	bots []engines.BotSeat
	// remembered has an observation for each seat, if the encoding remembers events.
	remembered [][]byte

	// moves are those of the match, as in a position. noted is [move.noted] of the next.
	moves []byte
	noted bool

	// seat is the one that the caller plays now.
	seat  engines.Seat
	steps int
	// waited counts the seats that have let their chance to act out of turn pass since the last
	// move, and mayWait says that the caller's seat has such a chance now.
	waited  int
	mayWait bool
	// over is set once the episode is decided, which may be before its first step.
	over        bool
	roundReward float64
	// stake is what an illegal action would cost now.
	stake float64
}

// Ending says whether a step ended its episode, and how.
type Ending int

// The endings.
const (
	NotEnded Ending = iota
	// Terminated is the end that the rules give.
	Terminated
	// Truncated is the end of an episode that had too many steps.
	Truncated
	// Illegal is the end after an action that was not legal, which loses its seat's whole stake.
	Illegal
)

// NewEnv returns an environment that has yet to be reset.
func (s *Spec) NewEnv(options Options) *Env {
	e := &Env{spec: s, options: options, stake: 1}
	if len(options.Bots) > 0 || options.Hints {
		e.bots = make([]engines.BotSeat, s.Seats)
	}
	if s.Remember != nil {
		for range s.Seats {
			e.remembered = append(e.remembered, make([]byte, len(s.High)))
		}
	}
	return e
}

// Reset begins the next episode, and lets bots move until the caller is to act.
func (e *Env) Reset(ctx context.Context) error {
	if e.hasNextRound() {
		e.record(1, e.spec.nextRound())
	} else {
		e.startMatch()
	}
	if err := e.startEpisode(); err != nil {
		return err
	}
	return e.advance(ctx)
}

// plays reports whether a seat is the caller's own.
func (e *Env) plays(seat engines.Seat) bool {
	return e.options.Bots[seat] == "" && (e.options.Learner == 0 || e.options.Learner == seat)
}

func (e *Env) startEpisode() error {
	e.steps, e.waited, e.seat = 0, 0, 1
	for !e.plays(e.seat) {
		e.seat++
	}
	for _, observation := range e.remembered {
		clear(observation)
	}
	if e.spec.Prelude != nil {
		for seat := range engines.Seat(e.spec.Seats) {
			if err := e.play(seat+1, e.spec.Prelude); err != nil {
				return e.spec.fault("the prelude is refused: %v", err)
			}
		}
	}
	return nil
}

// hasNextRound reports whether the episode has ended and its match has not.
func (e *Env) hasNextRound() bool {
	if !e.over || e.match == nil {
		return false
	}
	_, running := e.match.Next()
	return running
}

func (e *Env) startMatch() {
	s := e.spec
	e.match = s.game.StartMutable(engines.Setup{Config: s.Config, Seats: s.Seats, Seed: e.options.Seed + "/" + strconv.Itoa(e.matches)})
	e.matches++
	e.moves, e.noted = e.moves[:0], false
	for i := range e.bots {
		e.bots[i] = engines.BotSeat{Seat: engines.Seat(i + 1), Bot: e.options.Bots[engines.Seat(i+1)]}
		if e.bots[i].Bot == "" && e.options.Hints {
			e.bots[i].Bot = bestBot
		}
	}
}

// Step plays the action with the given number for [Env.Seat], and then the bots' moves.
// If that ends the episode, it sets each seat's entry of rewards, and the seat stays
// as it is. An error is a fault in the rules, or says that ctx ended.
func (e *Env) Step(ctx context.Context, action int, rewards []float64) (Ending, error) {
	if e.over && action != 0 {
		return e.forfeit(rewards), nil
	}
	if e.plays(e.seat) {
		e.steps++
	}
	if !e.over {
		if err := e.playChecked(e.seat, action); err != nil {
			if _, illegal := errors.AsType[IllegalMoveError](err); illegal {
				return e.forfeit(rewards), nil
			}
			return NotEnded, err
		}
		if err := e.advance(ctx); err != nil {
			return NotEnded, err
		}
	}

	switch {
	case e.steps == 0 || !e.plays(e.seat):
		return NotEnded, nil
	case e.Outcome(rewards):
		return Terminated, nil
	case e.steps >= cmp.Or(e.options.MaxSteps, MaxSteps):
		return Truncated, nil
	}
	return NotEnded, nil
}

// Outcome reports whether the episode is over, and sets each seat's reward, which is 0 until then.
func (e *Env) Outcome(rewards []float64) (over bool) {
	switch {
	case !e.over:
		clear(rewards)
	case e.spec.Round != nil:
		rewards[0] = e.roundReward
	default:
		for i, standing := range e.match.Standings() {
			rewards[i] = [...]float64{engines.Win: 1, engines.Loss: -1, engines.Draw: 0}[standing.Result]
		}
	}
	return e.over
}

// forfeit gives the match up, since a refusal may have left its state half changed.
func (e *Env) forfeit(rewards []float64) Ending {
	teams := e.match.Teams()
	for i := range rewards {
		if rewards[i] = 1; teams != nil && teams[i] == teams[e.seat-1] {
			rewards[i] = -1
		}
	}
	rewards[e.seat-1], e.match = -e.stake, nil
	return Illegal
}

// play plays an action, and tells its events to the bots and the encoding. A nil action waits.
func (e *Env) play(seat engines.Seat, action proto.Message) error {
	if action == nil {
		e.waited++
		return nil
	}
	e.waited = 0
	if e.bots == nil && e.remembered == nil {
		return e.match.ActQuietly(seat, action)
	}
	events, err := e.match.Act(seat, action)
	if err != nil {
		return err
	}
	for i := range e.bots {
		if bot := &e.bots[i]; bot.Bot != "" {
			bot.Unread = append(bot.Unread, events...)
		}
	}
	for i, observation := range e.remembered {
		e.spec.remember(engines.Seat(i+1), events, observation)
	}
	return nil
}

// advance lets bots move until the caller is to act or the episode is over.
func (e *Env) advance(ctx context.Context) error {
	seat, running := e.next()
	for ; running && e.options.Bots[seat] != ""; seat, running = e.next() {
		action, err := e.think(ctx, seat)
		if err != nil {
			return err
		}
		if err := e.play(seat, action); err != nil {
			return e.spec.fault("the bot %s played {%v}: %v", e.options.Bots[seat], action, err)
		}
		if e.options.Positions {
			number, err := e.spec.number(action, e.options.Bots[seat])
			if err != nil {
				return err
			}
			e.record(seat, number)
		}
	}
	if e.over = !running; running {
		e.seat = seat
	} else {
		e.seat = cmp.Or(e.options.Learner, e.seat)
	}
	e.observe()
	return nil
}

// next returns the seat to ask for a move. As in [engines.Match.PlayOut], those that may act out
// of turn are asked first.
func (e *Env) next() (seat engines.Seat, running bool) {
	if e.spec.OutOfTurn {
		seats := e.match.MayAct()
		if e.mayWait = e.waited < len(seats); e.mayWait {
			return seats[e.waited], true
		}
	}
	return e.match.Next()
}

func (e *Env) observe() {
	s, observation, mask := e.spec, e.options.Observation, e.options.Mask
	spare, _ := s.spareViews.Get().(proto.Message)
	view := e.match.View(e.seat, spare)
	if s.Round != nil {
		e.roundReward, e.over = s.Round(view)
	}
	if s.Stake != nil {
		e.stake = s.Stake(view)
	}
	clear(mask)
	if clear(observation); e.remembered != nil {
		copy(observation, e.remembered[e.seat-1])
	}
	s.Observe(e.seat, view, observation, mask)
	if e.over {
		clear(mask)
		mask[0] = 1
	} else if s.Mask != nil {
		s.Mask(e.seat, view, mask)
	}
	if e.mayWait {
		mask[s.waiting()] = 1
	}
	s.spareViews.Put(view)
}

func (e *Env) think(ctx context.Context, seat engines.Seat) (proto.Message, error) {
	bot := &e.bots[seat-1]
	action, notes, err := e.match.Think(ctx, *bot)
	if action != nil {
		bot.Notes, bot.Unread = notes, bot.Unread[:0]
		e.noted = len(notes) > 0
	}
	return action, err
}

// Seat returns the seat that the caller plays now.
func (e *Env) Seat() engines.Seat { return e.seat }

// View returns what [Env.Seat] may know. Do not call it after an illegal action.
func (e *Env) View() proto.Message { return e.match.View(e.seat, nil) }

// Hint returns the number of the action that the bot "best" would play. Ask once
// before each step, since the bot takes notes as if it played.
func (e *Env) Hint(ctx context.Context) (int, error) {
	if !e.options.Hints {
		return 0, errors.New("the environment was made without hints")
	}
	if e.over {
		return 0, nil
	}
	action, err := e.think(ctx, e.seat)
	if err != nil {
		return 0, err
	}
	return e.spec.number(action, bestBot)
}
