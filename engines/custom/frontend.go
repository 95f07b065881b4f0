package custom

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/internal/adapter"
	"github.com/parlor-games/parlor/internal/plaintext"
)

// frontEnd is the [adapter.FrontEnd] of an author's config, state, action and view.
type frontEnd[C, S, A any, V View[A]] struct {
	start  func(config C, seats int, random *rand.Rand) S
	toAct  func(state S) []int
	view   func(state S, seat int, over bool) V
	apply  func(state S, seat int, action A, move *Move)
	scores func(state S) []int

	has adapter.Features
	// hasData says that JSON shows all of an action.
	hasData bool
	// bracketed says that fmt.Sprint puts an action in brackets.
	bracketed bool
}

func (f *frontEnd[C, S, A, V]) define(info Info, open bool) *engines.Game {
	var (
		state S
		view  V
	)
	_, named := any(*new(A)).(fmt.Stringer)
	f.bracketed = !named && slices.Contains([]reflect.Kind{reflect.Struct, reflect.Array, reflect.Slice}, baseType[A]().Kind())
	f.hasData = checkStorable(reflect.TypeFor[A](), "", map[reflect.Type]bool{}) == nil
	f.has = adapter.Features{
		PerfectInformation: open,
		MayAct:             has[interrupter](&state) && !open,
		Places:             has[placer](&state),
		Parse:              has[parser[A]](&view),
		Rate:               has[rater[A]](&view),
		Board:              has[illustrator](&view),
		Guess:              has[guesser[S]](&view) && !open,
		Training:           has[observer](&view) && has[enumerator[A]](&state),
	}
	game, err := adapter.Define(adapter.Info(info), f.has, f)
	if err := errors.Join(err, checkTypes[C, S, A, V]()); err != nil {
		panic(fmt.Sprintf("the game %q cannot be defined: %v", info.ID, err))
	}
	return game
}

func (*frontEnd[C, S, A, V]) Configure(given []byte) ([]byte, error) {
	settings, err := readConfig[C](given)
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
	return encode(settings), nil
}

func (f *frontEnd[C, S, A, V]) Start(config []byte, seats int, random *rand.Rand) (adapter.Position, error) {
	return f.position(f.start(decode[C](config), seats, random)), nil
}

func (f *frontEnd[C, S, A, V]) position(state S) adapter.Position {
	p := adapter.Position{State: encode(state), Status: f.status(state)}
	if viewers := len(p.Scores) + 1; !f.has.PerfectInformation {
		p.Views = make([][]byte, 2*viewers)
		for i := range p.Views {
			p.Views[i] = encode(f.view(state, i%viewers, i >= viewers))
		}
	}
	return p
}

// status shares no memory with the state.
func (f *frontEnd[C, S, A, V]) status(state S) adapter.Status {
	s := adapter.Status{Scores: slices.Clone(f.scores(state))}
	s.ToAct, s.MayAct = f.canAct(state)
	if p, ok := any(state).(placer); ok {
		s.Places = slices.Clone(p.Places())
	}
	if t, ok := any(state).(teamer); ok {
		s.Teams = slices.Clone(t.Teams())
	}
	return s
}

func (f *frontEnd[C, S, A, V]) canAct(state S) (toAct, mayAct []int) {
	if toAct = inOrder(f.toAct(state)); f.has.MayAct && len(toAct) > 0 {
		mayAct = inOrder(any(state).(interrupter).MayAct())
	}
	return toAct, mayAct
}

func inOrder(seats []int) []int {
	seats = slices.Clone(seats)
	slices.Sort(seats)
	return slices.Compact(seats)
}

func (f *frontEnd[C, S, A, V]) Apply(m adapter.Move) (played adapter.Played, err error) {
	state := decode[S](m.State)
	action, err := f.find(f.view(state, m.Seat, false), m)
	if err != nil {
		return played, err
	}
	played.Data = f.data(action)
	move := &Move{Rand: m.Random}
	f.apply(state, m.Seat, action, move)
	played.Position, played.Events = f.position(state), move.events
	return played, nil
}

func (f *frontEnd[C, S, A, V]) find(view V, m adapter.Move) (action A, err error) {
	if m.Parse {
		p, _ := optional[parser[A]](&view)
		if action, err = p.Parse(plaintext.Move(m.Name)); err != nil {
			err = engines.InvalidAction("move", "%v", err)
		}
		return action, err
	}
	for _, listed := range view.Actions() {
		if f.name(listed) == m.Name {
			return listed, nil
		}
	}
	return action, adapter.ErrUnlisted
}

var brackets = strings.NewReplacer("{", " ", "}", " ", "[", " ", "]", " ")

func (f *frontEnd[C, S, A, V]) name(action A) string {
	if f.bracketed {
		return strings.TrimSpace(brackets.Replace(fmt.Sprint(action)))
	}
	return fmt.Sprint(action)
}

// data is nil for an action that JSON cannot show, which can still be played by its name.
func (f *frontEnd[C, S, A, V]) data(action A) []byte {
	if !f.hasData {
		return nil
	}
	data, _ := json.Marshal(action)
	return data
}

func (f *frontEnd[C, S, A, V]) describe(actions []A) []adapter.Action {
	listed := make([]adapter.Action, len(actions))
	for i, action := range actions {
		listed[i] = adapter.Action{Name: f.name(action), Data: f.data(action)}
	}
	return listed
}

func (f *frontEnd[C, S, A, V]) Actions(view []byte, _ int) ([]adapter.Action, error) {
	return f.describe(decode[V](view).Actions()), nil
}

func (f *frontEnd[C, S, A, V]) AllActions(config []byte, seats int) ([]adapter.Action, error) {
	first := f.start(decode[C](config), seats, engines.NewChance("").Stream("start"))
	return f.describe(any(first).(enumerator[A]).AllActions()), nil
}

func (*frontEnd[C, S, A, V]) Draw(view []byte, _ int) (string, bool, error) {
	if stringer, ok := decodeAs[fmt.Stringer, V](view); ok {
		return stringer.String(), true, nil
	}
	return "", false, nil
}

func (*frontEnd[C, S, A, V]) Rate(data []byte, _ int) (rates []float64, err error) {
	view := decode[V](data)
	r, _ := optional[rater[A]](&view)
	for _, action := range view.Actions() {
		rates = append(rates, r.Rate(action))
	}
	return rates, nil
}

func (*frontEnd[C, S, A, V]) Illustrate(data []byte, seat int, canAct bool) (drawn engines.Illustration, err error) {
	view := decode[V](data)
	source, _ := optional[illustrator](&view)
	drawn.Areas = source.Board(seat)
	if p, ok := optional[prompter](&view); ok && canAct {
		drawn.Prompt = p.Prompt()
	}
	if p, ok := optional[picker[A]](&view); ok && canAct {
		for _, action := range view.Actions() {
			picks := p.Picks(action)
			drawn.Picks = append(drawn.Picks, board.Picks{IDs: slices.Clone(picks.IDs), AnyOrder: picks.AnyOrder})
		}
	}
	return drawn, nil
}

func (f *frontEnd[C, S, A, V]) Guess(view []byte, seat int, random *rand.Rand) (adapter.Position, error) {
	g, _ := decodeAs[guesser[S], V](view)
	return f.position(g.Guess(seat, random)), nil
}

func (*frontEnd[C, S, A, V]) Observe(view []byte, seat int) ([]byte, error) {
	o, _ := decodeAs[observer, V](view)
	return o.Observe(seat), nil
}

// decodeAs reads a view, and returns it as an optional interface.
func decodeAs[I, V any](data []byte) (I, bool) {
	view := decode[V](data)
	return optional[I](&view)
}
