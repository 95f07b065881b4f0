package script

import (
	"encoding/json"
	"time"

	"github.com/parlor-games/parlor/engines/internal/adapter"
)

// These reckon a simulation's work, in units of about a microsecond. The engine does not count
// its own steps.
const (
	workPerCall   = 30
	workPerMove   = 15
	workPerAction = 1
	bytesPerWork  = 6
	// A large bundle usually has a framework, which every move passes through.
	bundleBytesPerMoveWork = 400
	// slowFactor bounds by how much the CPU time may exceed the reckoned work. Past it the time
	// counts, or the bots of a game with very slow moves would never answer.
	slowFactor = 8
)

const (
	// leaseWork is how much a simulation does before it lets others have its VM.
	leaseWork = 25_000
	// movesPerCall keeps a playout within the time limit, which is for one call.
	movesPerCall = 30
)

// simulation is an [adapter.Simulation] whose game lives in a VM, in driver/simulation.ts.
type simulation struct {
	front  *frontEnd
	origin adapter.Origin

	// lease is nil between two leases. leased is the work at which it began.
	lease  *lease
	leased int
	// line has the calls since the last restart, which bring a new VM to the same position.
	line  []step
	moves int

	work int
	cpu  time.Duration
}

// step is a call of the simulation in the VM. move counts the moves before it.
type step struct {
	move int
	args []any
}

func (f *frontEnd) Simulate(origin adapter.Origin) (adapter.Simulation, error) {
	return &simulation{front: f, origin: origin}, nil
}

// open makes sure that the simulation has a VM.
func (s *simulation) open() (err error) {
	if s.lease != nil {
		return nil
	}
	if s.lease, err = s.front.pool.lease(s.front.program, search); err != nil {
		return err
	}
	s.leased = s.work
	_, err = s.lease.call(nil, "simulate", string(s.origin.View), s.origin.Seat, adapter.Greed, s.origin.Luck != nil)
	for _, step := range s.line {
		if err == nil {
			_, err = s.run(step)
		}
	}
	return err
}

func (s *simulation) run(step step) (string, error) {
	var luck func() uint32
	if s.origin.Luck != nil {
		luck = s.origin.Luck(step.move).Uint32
	}
	return s.lease.call(luck, append([]any{"simulation"}, step.args...)...)
}

// ask calls a method of the simulation in the VM, whose name is the first argument.
func ask[T any](s *simulation, args ...any) (T, error) {
	var answer struct {
		Count  struct{ Moves, Actions, Bytes int }
		Result T
	}
	if err := s.open(); err != nil {
		return answer.Result, err
	}
	text, err := s.run(step{s.moves, args})
	if err == nil {
		err = json.Unmarshal([]byte(text), &answer)
	}
	count := answer.Count
	perMove := workPerMove + len(s.front.program.code)/bundleBytesPerMoveWork
	s.work += workPerCall + count.Moves*perMove + count.Actions*workPerAction + count.Bytes/bytesPerWork
	s.cpu += s.lease.vm.lastCPU
	return answer.Result, err
}

// advance is ask for a method that changes the position, by at most this many moves.
func advance[T any](s *simulation, moves int, args ...any) (T, error) {
	result, err := ask[T](s, args...)
	s.line = append(s.line, step{s.moves, args})
	s.moves += moves
	return result, err
}

// yield gives up the VM if the simulation has had it for long.
func (s *simulation) yield() {
	if s.work-s.leased > leaseWork {
		s.Close()
	}
}

func (s *simulation) Restart(seed uint64) (adapter.Turn, error) {
	s.line, s.moves = nil, 0
	s.yield()
	return advance[adapter.Turn](s, 0, "restart", int32(seed^seed>>32))
}

func (s *simulation) Names(seat int) ([]string, error) { return ask[[]string](s, "names", seat) }

func (s *simulation) Play(seat, action int) (adapter.Turn, error) {
	return advance[adapter.Turn](s, 1, "play", seat, action)
}

func (s *simulation) PlayOut(moves int) (adapter.Status, error) {
	stride := movesPerCall
	if s.origin.Luck != nil {
		stride = 1 // a call has one generator
	}
	for {
		now := min(moves, stride)
		status, err := advance[adapter.Status](s, now, "playOut", now)
		if moves -= now; err != nil || moves <= 0 || len(status.ToAct) == 0 {
			return status, err
		}
	}
}

func (s *simulation) Position() (adapter.Position, error) {
	answer, err := ask[string](s, "position")
	if err != nil {
		return adapter.Position{}, err
	}
	return readPosition(linesOf(answer))
}

func (s *simulation) Successors(state []byte) ([]adapter.Position, error) {
	s.yield()
	answers, err := ask[[]string](s, "successors", string(state))
	positions := make([]adapter.Position, len(answers))
	for i := 0; i < len(answers) && err == nil; i++ {
		positions[i], err = readPosition(linesOf(answers[i]))
	}
	return positions, err
}

func (s *simulation) Work() int { return max(s.work, int(s.cpu.Microseconds())/slowFactor) }

func (s *simulation) Close() {
	if s.lease != nil {
		s.lease.end()
		s.lease = nil
	}
}
