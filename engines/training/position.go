package training

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/parlor-games/parlor/engines"
)

// A position is a seed and the moves since, and never a state. Reading one plays those moves by
// the rules, so forged bytes are either refused or a game that anyone could have played. That is
// why positions need no signature, and work on any server.
//
// The bytes are: positionFormat; the spec's fingerprint; as varints the number of the match, the
// steps of the episode and the length of the seed; the seed; a varint for each move; and a CRC-32.
const (
	positionFormat = 1
	headerBytes    = 1 + crc32.Size
)

// PositionError says why a position was refused, as a phrase that follows its name.
type PositionError string

func (e PositionError) Error() string { return "the position " + string(e) }

const errDamaged PositionError = "is damaged, or is not a position"

// IllegalMoveError is a move that could not be played.
type IllegalMoveError struct{ Action int }

func (e IllegalMoveError) Error() string { return fmt.Sprintf("action %d is not legal", e.Action) }

// move is one entry of a position.
type move struct {
	seat engines.Seat
	// action is its number, or [Spec.nextRound].
	action int
	// noted says that a bot took notes as it weighed the move. It must think again to get them back.
	noted bool
}

// nextRound returns the number that stands for the start of an episode within a match.
func (s *Spec) nextRound() int { return len(s.Actions) }

func (s *Spec) appendMove(moves []byte, m move) []byte {
	code := 2 * (m.action*s.Seats + int(m.seat) - 1)
	if m.noted {
		code++
	}
	return binary.AppendUvarint(moves, uint64(code))
}

func (s *Spec) decodeMove(code int) move {
	return move{seat: engines.Seat(code/2%s.Seats + 1), action: code / 2 / s.Seats, noted: code%2 == 1}
}

// position is what the bytes of a position say.
type position struct {
	match, steps int
	seed         string
	moves        []byte
}

func (s *Spec) encode(p position) []byte {
	data := append(make([]byte, 0, 16+len(p.seed)+len(p.moves)), positionFormat)
	data = binary.BigEndian.AppendUint32(data, s.fingerprint)
	for _, n := range [...]int{p.match, p.steps, len(p.seed)} {
		data = binary.AppendUvarint(data, uint64(n))
	}
	data = append(append(data, p.seed...), p.moves...)
	return binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func (s *Spec) decode(data []byte) (p position, err error) {
	end := len(data) - crc32.Size
	switch {
	case end < headerBytes || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]):
		return p, errDamaged
	case data[0] != positionFormat:
		return p, PositionError("is of a format that this server does not know")
	case binary.BigEndian.Uint32(data[1:]) != s.fingerprint:
		return p, PositionError("is of another game, config, number of seats or version of the rules")
	}
	data = data[headerBytes:end]
	var seedBytes int
	for _, n := range [...]*int{&p.match, &p.steps, &seedBytes} {
		if *n, data, err = cutNumber(data); err != nil {
			return p, err
		}
	}
	if seedBytes > len(data) {
		return p, errDamaged
	}
	p.seed, p.moves = string(data[:seedBytes]), data[seedBytes:]
	return p, nil
}

func cutNumber(data []byte) (n int, rest []byte, err error) {
	number, length := binary.Uvarint(data)
	if length <= 0 || number >= 1<<31 {
		return 0, nil, errDamaged
	}
	return int(number), data[length:], nil
}

// Position returns bytes from which [Env.Restart] continues the game. They hold its secrets.
// The environment must have [Options.Positions].
func (e *Env) Position() []byte {
	return e.spec.encode(position{match: e.matches - 1, steps: e.steps, seed: e.options.Seed, moves: e.moves})
}

// Origin is where a game starts.
type Origin struct {
	// Seed replaces [Options.Seed]. With a Position it does so only in a game without secrets.
	Seed string
	// Position is from [Env.Position], or empty for the beginning.
	Position []byte
	// Moves are action numbers to play from there, for whichever seat is to act.
	Moves []int32
}

// Restart drops the game for one that starts at an origin, and lets bots move until the caller
// is to act. A bad origin gets a [PositionError] or an [IllegalMoveError], after which the
// environment must be restarted again.
func (e *Env) Restart(ctx context.Context, origin Origin) (err error) {
	var p position
	if len(origin.Position) > 0 {
		if p, err = e.spec.decode(origin.Position); err != nil {
			return err
		}
	}
	if len(origin.Position) == 0 || origin.Seed != "" && e.spec.game.Info().PerfectInformation {
		p.seed = origin.Seed
	}
	e.options.Seed, e.matches = p.seed, p.match
	e.startMatch()
	if err := e.startEpisode(); err != nil {
		return err
	}
	if err := e.replay(ctx, p.moves); err != nil {
		return err
	}
	for _, action := range origin.Moves {
		if err := ctx.Err(); err != nil {
			return err
		}
		seat, running := e.next()
		if !running {
			return IllegalMoveError{int(action)}
		}
		if err := e.playChecked(seat, int(action)); err != nil {
			return err
		}
	}
	e.steps = p.steps
	return e.advance(ctx)
}

func (e *Env) replay(ctx context.Context, moves []byte) (err error) {
	for len(moves) > 0 {
		var code int
		if code, moves, err = cutNumber(moves); err != nil {
			return err
		}
		err = e.replayMove(ctx, e.spec.decodeMove(code))
		if _, illegal := errors.AsType[IllegalMoveError](err); illegal {
			return PositionError("has a move that the rules do not allow")
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (e *Env) replayMove(ctx context.Context, m move) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if e.match.CheckTurn(m.seat) != nil {
		return IllegalMoveError{m.action}
	}
	if m.action == e.spec.nextRound() && e.spec.Round != nil {
		if e.record(m.seat, m.action); e.startEpisode() != nil {
			return IllegalMoveError{m.action}
		}
		return nil
	}
	if m.noted && e.bots != nil && e.bots[m.seat-1].Bot != "" {
		if _, err := e.think(ctx, m.seat); err != nil {
			return err
		}
	}
	e.noted = m.noted
	return e.playChecked(m.seat, m.action)
}

// playChecked plays any number for a seat that can act. It returns an [IllegalMoveError] if
// that is not a legal action, and the match may then be half changed.
func (e *Env) playChecked(seat engines.Seat, action int) error {
	if action < 0 || action >= len(e.spec.Actions) {
		return IllegalMoveError{action}
	}
	if e.spec.Actions[action] == nil {
		if asked, _ := e.next(); asked != seat || !e.mayWait {
			return IllegalMoveError{action}
		}
	}
	if err := e.play(seat, e.spec.Actions[action]); err != nil {
		if _, refused := errors.AsType[*engines.Refusal](err); refused {
			return IllegalMoveError{action}
		}
		return err
	}
	if e.record(seat, action); e.plays(seat) {
		e.seat = seat
	}
	return nil
}

// record adds a move to the position.
func (e *Env) record(seat engines.Seat, action int) {
	if e.options.Positions {
		e.moves = e.spec.appendMove(e.moves, move{seat, action, e.noted})
	}
	e.noted = false
}
