package custom

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

const (
	maxStateBytes = 256 << 10
	maxStoryBytes = 16 << 10
)

// rules adapts an author's config, state, action and view to [engines.Rules].
//
// The author's code runs only under a guard. ToAct, View and Standings, which serve lists, feeds
// and the scheduler, run none of it: they read what Start and Apply have stored.
type rules[C, S, A any, V View[A]] struct {
	info   engines.Info
	syntax string

	start  func(config C, seats int, random *rand.Rand) S
	toAct  func(state S) []int
	view   func(state S, seat int, over bool) V
	apply  func(state S, seat int, action A, move *Move)
	scores func(state S) []int
	// rate values the listed actions of a view, given as JSON. If ctx ends it returns what it has.
	rate func(ctx context.Context, view []byte, random *rand.Rand, alive func()) ratings

	// Play and search have separate guards. A search reaches faults that play does not, and
	// its hangs must not use up the slots for play.
	calls, searches *guard
}

// blame wraps an error with the game's name, unless it is nil or a refusal.
func (r *rules[C, S, A, V]) blame(err error) error {
	if _, refused := errors.AsType[*engines.Refusal](err); err == nil || refused {
		return err
	}
	return fmt.Errorf("the rules of %s are at fault: %w", r.info.Title, err)
}

func (r *rules[C, S, A, V]) Info() engines.Info { return r.info }

func (r *rules[C, S, A, V]) Configure(config object, _ engines.Table) error {
	if err := checkConfig(config); err != nil {
		return err
	}
	filled, err := guarded(r.calls, fmt.Sprintf("configure %s", fromObject(config)), func(func()) (object, error) {
		settings, err := readConfig[C](config)
		if err != nil {
			return nil, err
		}
		if c, ok := optional[configurer](&settings); ok {
			if err := c.Configure(); err != nil {
				if _, refused := errors.AsType[*engines.Refusal](err); !refused {
					err = engines.InvalidConfig("", "%v", err)
				}
				return nil, err
			}
		}
		return toObject(encode(settings))
	})
	if err != nil {
		return r.blame(err)
	}
	replace(config, filled)
	return checkConfig(config)
}

// Start has no error to return, so it passes a fault on as a panic, as Actions and Draw do.
// All three serve calls about one session.
func (r *rules[C, S, A, V]) Start(config object, seats int, chance engines.Chance) *pb.State {
	settings := fromObject(config)
	state, err := guarded(r.calls, fmt.Sprintf("start %d %d %s", seats, r.chanceKey(chance), settings), func(func()) (*pb.State, error) {
		return r.store(r.start(decode[C](settings), seats, chance.Stream("start")), seats, 0)
	})
	return must(state, r.blame(err))
}

// chanceKey identifies a session's randomness in the input of a guarded call.
func (r *rules[C, S, A, V]) chanceKey(chance engines.Chance) uint64 {
	if r.info.PerfectInformation {
		return 0
	}
	return chance.Stream("guard").Uint64()
}

// store encodes a state with all that readers need of it.
func (r *rules[C, S, A, V]) store(state S, seats, moves int) (*pb.State, error) {
	stored := &pb.State{Json: encode(state), Moves: int32(moves)}
	for _, seat := range slices.Compact(slices.Sorted(slices.Values(r.toAct(state)))) {
		if seat < 1 || seat > seats {
			return nil, fmt.Errorf("ToAct returned seat %d, but the seats are 1 to %d", seat, seats)
		}
		stored.ToAct = append(stored.ToAct, int32(seat))
	}
	for _, score := range r.scores(state) {
		if int(int32(score)) != score {
			return nil, fmt.Errorf("the score %d does not fit in 32 bits", score)
		}
		stored.Scores = append(stored.Scores, int32(score))
	}
	if len(stored.Scores) != seats {
		return nil, fmt.Errorf("there are %d scores for %d seats", len(stored.Scores), seats)
	}

	size, shown := len(stored.Json), [][]byte{stored.Json}
	if !r.info.PerfectInformation {
		for i := range 2 * (seats + 1) {
			view := encode(r.view(state, i%(seats+1), i > seats))
			stored.Views, size = append(stored.Views, view), size+len(view)
		}
		shown = stored.Views
	}
	if size > maxStateBytes {
		return nil, fmt.Errorf("the state and its views have %d bytes of JSON, over the limit of %d", size, maxStateBytes)
	}
	for _, view := range shown {
		if _, err := toObject(view); err != nil {
			return nil, fmt.Errorf("in a view, %w", err)
		}
	}
	return stored, nil
}

func (r *rules[C, S, A, V]) Apply(_ object, stored *pb.State, seat engines.Seat, action object, chance engines.Chance) (engines.Effect[object], error) {
	var effect engines.Effect[object]
	typed, err := readMove(action)
	if err != nil {
		return effect, err
	}
	move := &Move{Rand: chance.Stream("move", int(stored.Moves))}
	input := fmt.Sprintf("apply %d %q %d %s", seat, typed, r.chanceKey(chance), stored.Json)
	next, err := guarded(r.calls, input, func(func()) (*pb.State, error) {
		state := decode[S](stored.Json)
		chosen, name, err := r.choose(r.view(state, int(seat), false), typed)
		if err != nil {
			return nil, err
		}
		if r.info.PerfectInformation {
			move.Tell(playsEvent, seat, name)
		}
		r.apply(state, int(seat), chosen, move)
		if !slices.ContainsFunc(move.story, func(s sentence) bool { return s.seat == 0 }) {
			move.story = slices.Insert(move.story, 0, sentence{text: fmt.Sprintf(movesEvent, seat)})
		}
		return r.store(state, len(stored.Scores), int(stored.Moves)+1)
	})
	if err != nil {
		return effect, r.blame(err)
	}

	size := 0
	for _, s := range move.story {
		effect.Whisper(engines.Seat(s.seat), textObject("text", printable(s.text, false)))
		if size += len(s.text) + 1; size > maxStoryBytes {
			return effect, r.blame(fmt.Errorf("the story of a move has more than %d bytes", maxStoryBytes))
		}
	}
	replace(stored, next)
	return effect, nil
}

func textObject(field, text string) object {
	return &structpb.Struct{Fields: map[string]*structpb.Value{field: structpb.NewStringValue(text)}}
}

func (*rules[C, S, A, V]) ToAct(_ object, stored *pb.State) (seats []engines.Seat) {
	for _, seat := range stored.ToAct {
		seats = append(seats, engines.Seat(seat))
	}
	return seats
}

func (*rules[C, S, A, V]) View(_ object, stored *pb.State, viewer engines.Viewer) object {
	view, index := stored.Json, int(viewer.Seat)
	if viewer.Over {
		index += len(stored.Views) / 2
	}
	if len(stored.Views) > 0 {
		view = stored.Views[index]
	}
	return must(toObject(view)) // store has checked that this succeeds
}

func (*rules[C, S, A, V]) Standings(_ object, stored *pb.State) []engines.Standing {
	standings := make([]engines.Standing, len(stored.Scores))
	for i, score := range stored.Scores {
		standings[i] = engines.Standing{Result: resultOf(stored.Scores, i), Score: int(score)}
	}
	return standings
}

// resultOf returns the result of the seat with the i-th score.
func resultOf[N int | int32](scores []N, i int) engines.Result {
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

func (*rules[C, S, A, V]) Pause(object, object) time.Duration { return 0 }

func (*rules[C, S, A, V]) HintNeedsEarlier(object, []object) bool { return false }
