package script

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

const (
	// isolationGames is above 1, since what one game leaves behind may show only in the next.
	isolationGames = 3
	isolationMoves = 150
)

// CheckIsolation fails if a script keeps state outside its state, such as in a variable at its top level.
//
// Such state cannot make replicas differ, since each call starts without it. But the game then
// does not do what its author meant. So this plays random games twice, once as a server does and
// once with a top level that lasts, and compares them. A cache that changes no result passes.
func (p *Pool) CheckIsolation(ctx context.Context, code []byte) error {
	lasting := &program{code: string(code), digest: sha256.Sum256(slices.Concat(code, []byte("lasting"))), keepsTopLevel: true}
	twin, err := p.load(lasting)
	if err != nil {
		return err
	}
	game, err := p.Load(code)
	if err != nil {
		return err
	}
	for i := range isolationGames {
		a, b := &trial{game: game}, &trial{game: twin}
		seed := fmt.Sprint("isolation ", i)
		for move := range isolationMoves {
			seen, err := a.next(seed)
			twinSeen, twinErr := b.next(seed)
			switch {
			case errors.Is(err, engines.ErrBusy) || errors.Is(twinErr, engines.ErrBusy) || err != nil && twinErr != nil || ctx.Err() != nil:
				return cmp.Or(ctx.Err(), err, twinErr)
			case err != nil || twinErr != nil || !bytes.Equal(seen, twinSeen):
				return errors.Join(fmt.Errorf(
					"%s keeps state outside `state`: after %d moves of game %d, what happens depends on earlier calls. "+
						"A server forgets the file's own variables after each call. Move what changes into the state, "+
						"and copy a constant list before you shuffle, sort or change it", lasting.file(), move, i+1), err, twinErr)
			}
			if a.match.Over() {
				break
			}
		}
	}
	return nil
}

// trial is a game of random moves.
type trial struct {
	game  *engines.Game
	match engines.Match
	steps int
}

// next starts the game or plays a move, and returns the state, the views and the events.
func (t *trial) next(seed string) (seen []byte, err error) {
	defer func() {
		// Start and Actions pass a fault on as a panic.
		if cause := recover(); cause != nil {
			if err, _ = cause.(error); err == nil {
				panic(cause)
			}
		}
	}()
	var effect engines.Effect[proto.Message]
	if t.steps++; t.steps == 1 {
		var config proto.Message
		if config, err = t.game.Configure(nil, engines.Table{}); err == nil {
			t.match, err = t.game.Start(engines.Setup{Config: config, Seats: t.game.Info().MinSeats, Seed: seed})
		}
	} else {
		random := engines.NewChance(seed).Stream("trial", t.steps)
		seats := slices.Concat(t.match.ToAct(), t.match.MayAct())
		seat := seats[random.IntN(len(seats))]
		actions := t.match.Actions(seat)
		t.match, effect, err = t.match.Act(seat, actions[random.IntN(len(actions))])
	}
	if err != nil {
		return nil, err
	}
	snapshot, err := t.match.Snapshot()
	seen = snapshot.State
	for i := 0; i < len(effect.Events) && err == nil; i++ {
		seen, err = proto.MarshalOptions{Deterministic: true}.MarshalAppend(seen, effect.Events[i].Payload)
	}
	return seen, err
}
