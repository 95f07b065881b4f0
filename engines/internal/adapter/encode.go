package adapter

import (
	"bytes"
	"fmt"

	"github.com/parlor-games/parlor/engines"
)

// Encoding, like the functions that it returns, passes a fault on as a panic.
func (r *rules) Encoding(config object, seats int) (encoding engines.Encoding[object, object, object]) {
	if !r.has.Training {
		return encoding
	}
	settings := fromObject(config)
	all := must(ask(r, input{method: "all actions", seat: seats, data: string(settings)}, func() ([]Action, error) {
		all, err := r.front.AllActions(settings, seats)
		if err != nil {
			return nil, err
		}
		if err := checkActions(all); err != nil {
			return nil, fmt.Errorf("in AllActions, %w", err)
		}
		return all, nil
	}))
	number := make(map[string]int, len(all))
	for i, action := range all {
		encoding.Actions, number[action.Name] = append(encoding.Actions, toAction(action)), i
	}

	first := r.View(config, r.Start(config, seats, engines.NewChance("")), engines.Viewer{Seat: 1})
	size := len(r.observe(first, 1))
	encoding.Shape, encoding.High, encoding.OutOfTurn = []int{size}, bytes.Repeat([]byte{255}, size), r.has.MayAct
	encoding.Meaning = "The bytes that the game gives for the seat's view."
	encoding.Observe = func(seat engines.Seat, view object, observation, _ []byte) {
		observed := r.observe(view, seat)
		if len(observed) != size {
			panic(r.blame(fmt.Errorf("the method Observe returned %d bytes, but %d at the start", len(observed), size)))
		}
		copy(observation, observed)
	}
	encoding.Mask = func(seat engines.Seat, view object, mask []byte) {
		for _, action := range must(r.listFor(view, seat)) {
			i, ok := number[action.Name]
			if !ok {
				panic(r.blame(fmt.Errorf("the method AllActions lacks the legal move %.64q", action.Name)))
			}
			mask[i] = 1
		}
	}
	return encoding
}

func (r *rules) observe(view object, seat engines.Seat) []byte {
	data := fromObject(view)
	return must(ask(r, input{method: "observe", seat: int(seat), data: string(data)}, func() ([]byte, error) { return r.front.Observe(data, int(seat)) }))
}
