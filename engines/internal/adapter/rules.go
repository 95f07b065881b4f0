package adapter

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

const maxStateBytes = 256 << 10

// rules adapts a front end to [engines.Rules].
//
// The front end runs only under a guard. ToAct, View, Standings and the like, which serve lists,
// feeds and the scheduler, do not call it: they read what Start and Apply have stored.
type rules struct {
	front  FrontEnd
	has    Features
	info   engines.Info
	syntax string

	// Play and search have separate guards. A search reaches faults that play does not, and
	// its hangs must not use up the slots for play.
	calls, searches *guard
}

// blame wraps an error with the game's name, unless it is nil or a refusal.
func (r *rules) blame(err error) error {
	switch _, refused := errors.AsType[*engines.Refusal](err); {
	case err == nil || refused:
		return err
	case errors.Is(err, engines.ErrBusy):
		return fmt.Errorf("the rules of %s could not run: %w", r.info.Title, err)
	}
	return fmt.Errorf("the rules of %s are at fault: %w", r.info.Title, err)
}

// ask makes a few calls of the front end under the guard for play.
func ask[T any](r *rules, in input, work func() (T, error)) (T, error) {
	result, err := guarded(r.calls, in, func(func()) (T, error) { return work() })
	return result, r.blame(err)
}

func (r *rules) Info() engines.Info { return r.info }

func (r *rules) Configure(config object, _ engines.Table) error {
	if err := checkConfig(config); err != nil {
		return err
	}
	given := fromObject(config)
	filled, err := ask(r, input{method: "configure", data: string(given)}, func() (object, error) {
		filled, err := r.front.Configure(given)
		if err != nil {
			return nil, err
		}
		return toObject(filled)
	})
	if err != nil {
		return err
	}
	config.Fields = filled.Fields
	return checkConfig(config)
}

// Start has no error to return, so it passes a fault on as a panic, as Actions and Draw do.
// All three serve calls about one session.
func (r *rules) Start(config object, seats int, chance engines.Chance) *pb.State {
	settings := fromObject(config)
	return must(ask(r, input{method: "start", seat: seats, chance: r.secret(chance), data: string(settings)}, func() (*pb.State, error) {
		first, err := r.front.Start(settings, seats, chance.Stream("start"))
		if err != nil {
			return nil, err
		}
		return r.store(first, seats, 0)
	}))
}

// secret returns as much of a session's chance as its game can depend on.
func (r *rules) secret(chance engines.Chance) engines.Chance {
	if r.has.PerfectInformation {
		return engines.Chance{}
	}
	return chance
}

func (r *rules) Apply(_ object, stored *pb.State, seat engines.Seat, action object, chance engines.Chance) (engines.Effect[object], error) {
	wanted, err := readAction(action)
	if err != nil {
		return engines.Effect[object]{}, err
	}
	type result struct {
		next   *pb.State
		effect engines.Effect[object]
	}
	in := input{method: "apply", seat: int(seat), move: wanted.Name + string(wanted.Data), chance: r.secret(chance), data: string(stored.Json)}
	done, err := ask(r, in, func() (done result, err error) {
		move := Move{State: stored.Json, Seat: int(seat), Random: luckOf(chance, int(stored.Moves))}
		name, played, err := r.play(move, viewIn(stored, engines.Viewer{Seat: seat}), wanted)
		if err != nil {
			return done, err
		}
		if done.effect, err = r.tell(int(seat), toAction(Action{name, played.Data}), played.Events); err != nil {
			return done, err
		}
		done.next, err = r.store(played.Position, len(stored.Scores), int(stored.Moves)+1)
		return done, err
	})
	if err == nil {
		replace(stored, done.next)
	}
	return done.effect, err
}

// replace moves all of one state into another, without the copies of proto.Merge.
func replace(stored, with *pb.State) {
	*stored = pb.State{
		Json: with.Json, Moves: with.Moves, Views: with.Views,
		ToAct: with.ToAct, MayAct: with.MayAct, Scores: with.Scores, Places: with.Places, Teams: with.Teams,
	}
}

// luckOf returns the generator of a move. Most moves draw nothing, so it is made at the first draw.
func luckOf(chance engines.Chance, move int) *rand.Rand {
	return rand.New(&lazyLuck{chance: chance, move: move})
}

type lazyLuck struct {
	chance engines.Chance
	move   int
	stream *rand.Rand
}

func (l *lazyLuck) Uint64() uint64 {
	if l.stream == nil {
		l.stream = l.chance.Stream("move", l.move)
	}
	return l.stream.Uint64()
}

// store checks the position after a number of moves, and returns it as it is stored.
func (r *rules) store(p Position, seats, moves int) (*pb.State, error) {
	if err := r.checkPosition(p, seats); err != nil {
		return nil, fmt.Errorf("after %d moves, %w", moves, err)
	}
	return &pb.State{
		Json: p.State, Moves: int32(moves), Views: p.Views,
		ToAct: numbers[int32](p.ToAct), MayAct: numbers[int32](p.MayAct),
		Scores: numbers[int32](p.Scores), Places: numbers[int32](p.Places), Teams: numbers[int32](p.Teams),
	}, nil
}

func (r *rules) checkPosition(p Position, seats int) error {
	if err := checkStatus(p.Status, seats); err != nil {
		return err
	}
	size, shown := len(p.State), p.Views
	for _, view := range p.Views {
		size += len(view)
	}
	if size > maxStateBytes {
		return fmt.Errorf("the state and its views have %d bytes of JSON, over the limit of %d", size, maxStateBytes)
	}
	if r.has.PerfectInformation {
		shown = [][]byte{p.State}
	} else if len(shown) != 2*(seats+1) {
		return fmt.Errorf("there are %d views for %d seats", len(shown), seats)
	}
	for _, view := range shown {
		if err := checkObject(view); err != nil {
			return fmt.Errorf("in a view, %w", err)
		}
	}
	return nil
}

func checkStatus(s Status, seats int) error {
	if len(s.Scores) != seats {
		return fmt.Errorf("there are %d scores for %d seats", len(s.Scores), seats)
	}
	for _, score := range s.Scores {
		if int(int32(score)) != score {
			return fmt.Errorf("the score %d does not fit in 32 bits", score)
		}
	}
	for i, each := range [][]int{s.Places, s.Teams} {
		if each != nil && (len(each) != seats || slices.Min(each) < 1 || slices.Max(each) > maxSeats) {
			return fmt.Errorf("%s returned %v, but each of the %d seats needs a number from 1 to %d", [...]string{"Places", "Teams"}[i], each, seats, maxSeats)
		}
	}
	return checkTurn(s.ToAct, s.MayAct, seats)
}

func checkTurn(toAct, mayAct []int, seats int) error {
	for i, seat := range slices.Concat(toAct, mayAct) {
		method := "ToAct"
		if i >= len(toAct) {
			method = "MayAct"
		}
		if seat < 1 || seat > seats {
			return fmt.Errorf("%s returned seat %d, but the seats are 1 to %d", method, seat, seats)
		}
		if i >= len(toAct) && slices.Contains(toAct, seat) {
			return fmt.Errorf("MayAct returned seat %d, which ToAct returned too; a seat either must act or may", seat)
		}
	}
	return nil
}

// numbers converts a list from one type of integer to another. An empty list becomes nil.
func numbers[To, From ~int | ~int32](from []From) (to []To) {
	to = slices.Grow(to, len(from))
	for _, n := range from {
		to = append(to, To(n))
	}
	return to
}

func (*rules) ToAct(_ object, stored *pb.State) []engines.Seat {
	return numbers[engines.Seat](stored.ToAct)
}

func (*rules) MayAct(_ object, stored *pb.State) []engines.Seat {
	return numbers[engines.Seat](stored.MayAct)
}

func (*rules) Rank(_ object, stored *pb.State) (places, teams []int) {
	return numbers[int](stored.Places), numbers[int](stored.Teams)
}

func (*rules) View(_ object, stored *pb.State, viewer engines.Viewer) object {
	return decodeValue(viewIn(stored, viewer)).GetStructValue()
}

func viewIn(stored *pb.State, viewer engines.Viewer) []byte {
	switch {
	case len(stored.Views) == 0:
		return stored.Json
	case viewer.Over:
		return stored.Views[len(stored.Views)/2+int(viewer.Seat)]
	}
	return stored.Views[viewer.Seat]
}

// Standings has the results that follow from the scores alone. Places and teams overrule them.
func (*rules) Standings(_ object, stored *pb.State) []engines.Standing {
	standings := make([]engines.Standing, len(stored.Scores))
	for i, score := range stored.Scores {
		standings[i] = engines.Standing{Result: resultOf(stored.Scores, i), Score: int(score)}
	}
	return standings
}

// resultOf returns the result of the seat with the i-th score.
func resultOf(scores []int32, i int) engines.Result {
	if len(scores) == 1 && scores[0] <= 0 {
		return engines.Loss
	}
	result := engines.Win
	for j, other := range scores {
		if other > scores[i] {
			return engines.Loss
		} else if other == scores[i] && j != i {
			result = engines.Draw
		}
	}
	return result
}

func (*rules) Pause(object, object) time.Duration { return 0 }

func (*rules) HintNeedsEarlier(object, []object) bool { return false }
