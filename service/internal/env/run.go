package env

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/training"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
)

const (
	// maxCount keeps a step's legal actions within the limit on a request.
	maxCount  = 16_384
	maxAnswer = 16 << 20
	// minMemory is what the smallest run counts as, which bounds the number of runs.
	minMemory = 1 << 20
	// quickChunk is the chunk size for games without bots. It is large enough to be worth
	// handing to a worker, and to keep two workers from writing to the same cache lines of the
	// answer.
	quickChunk = 128
	// positionBytes is what the moves of a long match take: 10,000 rounds of Blackjack.
	positionBytes = 48 << 10
	// rewardBytes is the size of a float32.
	rewardBytes = 4
)

// Run is the games of one stream. It is not safe for concurrent use.
type Run struct {
	host  *Host
	owner string
	lease *lease
	// game is its id, and helps says that hints or an opponent show what its bots would play.
	game  string
	helps bool
	spec  *training.Spec
	envs  []*training.Env
	chunk int
	// searches is set once the lease has room for a search.
	searches bool
	// text is nil unless answers have boards.
	text *engines.Text
	// answer is written in place, each game's part by the worker that has the game.
	answer *parlorv1.RunResponse
}

// Start begins a run, and returns its first answer. Its memory counts against the limit
// of owner, unless that is empty, until the run is closed. If the host takes the memory back
// from an idle run, it calls evict with the cause, and the caller must drop the run.
func (h *Host) Start(ctx context.Context, owner string, start *parlorv1.RunStart, evict func(cause error)) (*Run, *parlorv1.RunResponse, error) {
	if h.size == 0 {
		return nil, nil, refusal.New(parlorv1.Error_METHOD_NOT_ALLOWED, "this server runs no environments; start it with --env-workers 1 or more")
	}
	// This runs on a worker, because a stream may send many starts and the rate limit counts
	// only the first.
	var game *engines.Game
	var spec *training.Spec
	err := h.onWorker(ctx, owner, func() (err error) {
		game, spec, err = h.readSetup(start.Config, start.Seats, "start.")
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	bots, err := readOpponent(game, spec, start)
	if err != nil {
		return nil, nil, err
	}
	if err := cmp.Or(checkCount(spec, start), checkMaxSteps(start), usertext.CheckSeed(start.Seed)); err != nil {
		return nil, nil, err
	}
	count := int(start.Count)
	r := &Run{host: h, owner: owner, spec: spec, chunk: quickChunk, game: game.Info().ID, helps: start.Hints}
	for _, bot := range bots {
		r.helps = r.helps || bot != engines.RandomBot
	}
	if len(bots) > 0 || start.Hints {
		r.chunk = 1 // a bot may think for a second
	}
	if text, ok := game.Text(spec.Config); ok && start.Text {
		r.text = &text
	} else if start.Text {
		return nil, nil, refusal.Invalid("start.text", "is not available: %s has no text; leave it out", game.Info().Title)
	}
	if r.lease, err = h.memory.reserve(owner, max(minMemory, count*memoryOfGame(spec, start)), evict); err != nil {
		return nil, nil, err
	}
	defer r.lease.markIdle()

	r.envs, r.answer = make([]*training.Env, count), newAnswer(spec, start)
	var learner engines.Seat
	if start.OwnOpponent {
		learner = engines.Seat(max(start.Seat, 1))
	}
	seed := cmp.Or(start.Seed, rand.Text())
	err = h.runChunks(ctx, owner, count, r.chunk, func(ctx context.Context, from, to int) error {
		for i := from; i < to; i++ {
			r.envs[i] = spec.NewEnv(training.Options{
				Seed: seed + "/" + strconv.Itoa(i), Bots: bots, Hints: start.Hints,
				Learner: learner, MaxSteps: int(start.MaxSteps), Positions: start.Positions,
				Observation: part(r.answer.Observations, i, len(spec.High)), Mask: part(r.answer.Masks, i, len(spec.Actions)),
			})
			if err := r.envs[i].Reset(ctx); err != nil {
				return err
			}
			if err := r.show(ctx, i); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		r.Close()
		return nil, nil, err
	}
	return r, r.packFinals(), nil
}

// Helps returns the id of the game, and whether the run shows what its bots would play.
func (r *Run) Helps() (game string, helps bool) { return r.game, r.helps }

// Close gives the run's memory back.
func (r *Run) Close() { r.lease.release() }

// readOpponent returns the bot of each seat that has one.
func readOpponent(game *engines.Game, spec *training.Spec, start *parlorv1.RunStart) (map[engines.Seat]string, error) {
	switch alone := start.Opponent == "" && !start.OwnOpponent; {
	case start.Opponent != "" && start.OwnOpponent:
		return nil, refusal.Invalid("start.ownOpponent", "cannot go with an opponent; leave one of them out")
	case alone && start.Seat != 0:
		return nil, refusal.Invalid("start.seat", "needs an opponent; without one you play every seat")
	case alone:
		return nil, nil
	case spec.Seats == 1:
		return nil, refusal.Invalid("start.opponent", "is not available: %s is played alone; leave it out", game.Info().Title)
	case start.Seat < 0 || int(start.Seat) > spec.Seats:
		return nil, refusal.Invalid("start.seat", "must be from 1 to %d, not %d", spec.Seats, start.Seat)
	case start.OwnOpponent:
		return nil, nil
	}
	bot, err := game.FindBot(spec.Config, start.Opponent)
	if err != nil {
		return nil, refusal.Invalid("start.opponent", "is unknown: %v", err)
	}
	bots := make(map[engines.Seat]string)
	for seat := range engines.Seat(spec.Seats) {
		bots[seat+1] = bot.Name
	}
	delete(bots, engines.Seat(max(start.Seat, 1)))
	return bots, nil
}

func checkMaxSteps(start *parlorv1.RunStart) error {
	if start.MaxSteps < 0 || start.MaxSteps > training.MaxSteps {
		return refusal.Invalid("start.maxSteps", "must be from 1 to %d, not %d", training.MaxSteps, start.MaxSteps)
	}
	return nil
}

func checkCount(spec *training.Spec, start *parlorv1.RunStart) error {
	most := min(maxCount, maxAnswer/answerOfGame(spec, start))
	switch {
	case start.Count < 1:
		return refusal.Invalid("start.count", "must be from 1 to %d, not %d", most, start.Count)
	case int(start.Count) > most:
		return &refusal.Error{
			Reason: parlorv1.Error_TOO_LARGE.String(), Field: "start.count", Problem: fmt.Sprintf("must be at most %d", most),
			Message: fmt.Sprintf("a run of this config has at most %d games, not %d; open several runs", most, start.Count),
		}
	}
	return nil
}

// answerOfGame bounds the bytes that one game adds to an answer.
func answerOfGame(spec *training.Spec, start *parlorv1.RunStart) int {
	const flagsAndHint = 8
	bytes := 2*len(spec.High) + len(spec.Actions) + rewardBytes*spec.Seats + flagsAndHint
	if start.Text {
		bytes += 2 * (1024 + 8*len(spec.High)) // a legend, and a few characters for each entry
	}
	if start.Positions {
		bytes += positionBytes
	}
	return bytes
}

// memoryOfGame estimates what a game takes: its state and view, and its part of the
// answer both here and in gRPC's buffers.
func memoryOfGame(spec *training.Spec, start *parlorv1.RunStart) int {
	return 4096 + 3*answerOfGame(spec, start)
}

func newAnswer(spec *training.Spec, start *parlorv1.RunStart) *parlorv1.RunResponse {
	each := func(bytes int) []byte { return make([]byte, bytes*int(start.Count)) }
	answer := &parlorv1.RunResponse{
		Observations: each(len(spec.High)), FinalObservations: each(len(spec.High)), Masks: each(len(spec.Actions)),
		Seats: each(1), Rewards: each(rewardBytes * spec.Seats), Terminated: each(1), Truncated: each(1), Illegal: each(1),
	}
	if start.Hints {
		answer.Hints = make([]int32, start.Count)
	}
	if start.Text {
		answer.Boards, answer.FinalBoards = make([]string, start.Count), make([]string, start.Count)
	}
	if start.Positions {
		answer.Positions = make([][]byte, start.Count)
	}
	return answer
}

// Step plays an action in each game. The answer is valid until the next step.
func (r *Run) Step(ctx context.Context, step *parlorv1.RunStep) (*parlorv1.RunResponse, error) {
	actions, skip := step.GetActions(), step.GetSkip()
	if len(actions) != len(r.envs) {
		return nil, refusal.Invalid("step.actions", "must have one action for each of the %d games, and has %d", len(r.envs), len(actions))
	}
	if len(skip) > 0 && len(skip) != len(r.envs) {
		return nil, refusal.Invalid("step.skip", "must be empty or have one byte for each of the %d games, and has %d", len(r.envs), len(skip))
	}
	if err := r.lease.markBusy(); err != nil {
		return nil, err
	}
	defer r.lease.markIdle()

	r.clearEndings()
	err := r.host.runChunks(ctx, r.owner, len(r.envs), r.chunk, func(ctx context.Context, from, to int) error {
		rewards := make([]float64, r.spec.Seats)
		for i := from; i < to; i++ {
			if len(skip) > 0 && skip[i] != 0 {
				continue
			}
			ending, err := r.envs[i].Step(ctx, int(actions[i]), rewards)
			if err == nil && ending != training.NotEnded {
				r.showEnding(i, ending, rewards)
				err = r.envs[i].Reset(ctx)
			}
			if err != nil {
				return err
			}
			if err := r.show(ctx, i); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return r.packFinals(), nil
}

// clearEndings takes the last step's endings out of the answer, and makes room for the next.
func (r *Run) clearEndings() {
	a := r.answer
	a.FinalObservations, a.FinalBoards = a.FinalObservations[:len(a.Observations)], a.FinalBoards[:len(a.Boards)]
	for _, field := range [][]byte{a.Rewards, a.Terminated, a.Truncated, a.Illegal} {
		clear(field)
	}
}

// part returns game i's part of a field that has the same number of bytes for each game.
func part(field []byte, i, bytes int) []byte { return field[i*bytes : (i+1)*bytes] }

// show completes game i's part of the answer. The game has written its own observation and mask.
func (r *Run) show(ctx context.Context, i int) error {
	if err := ctx.Err(); err != nil {
		return err // even a game without bots may be slow, as when it lays a no-guess minefield
	}
	a, env := r.answer, r.envs[i]
	a.Seats[i] = byte(env.Seat())
	if r.text != nil {
		a.Boards[i] = r.text.Board(env.View(), env.Seat())
	}
	if a.Positions != nil {
		a.Positions[i] = env.Position()
	}
	if a.Hints == nil {
		return nil
	}
	hint, err := env.Hint(ctx)
	a.Hints[i] = int32(hint)
	return err
}

func (r *Run) showEnding(i int, ending training.Ending, rewards []float64) {
	a, env := r.answer, r.envs[i]
	copy(part(a.FinalObservations, i, len(r.spec.High)), part(a.Observations, i, len(r.spec.High)))
	if r.text != nil && ending == training.Illegal {
		a.FinalBoards[i] = a.Boards[i]
	} else if r.text != nil {
		a.FinalBoards[i] = r.text.Board(env.View(), env.Seat())
	}
	for seat, reward := range rewards {
		binary.LittleEndian.PutUint32(part(a.Rewards, i*len(rewards)+seat, rewardBytes), math.Float32bits(float32(reward)))
	}
	switch ending {
	case training.Truncated:
		a.Truncated[i] = 1
	case training.Illegal:
		a.Terminated[i], a.Illegal[i] = 1, 1
	default:
		a.Terminated[i] = 1
	}
}

// packFinals leaves the games that have not ended out of the final observations and boards.
func (r *Run) packFinals() *parlorv1.RunResponse {
	a := r.answer
	observations, boards := a.FinalObservations[:0], a.FinalBoards[:0]
	for i := range r.envs {
		if a.Terminated[i]|a.Truncated[i] == 0 {
			continue
		}
		observations = append(observations, part(a.FinalObservations, i, len(r.spec.High))...)
		if r.text != nil {
			boards = append(boards, a.FinalBoards[i])
		}
	}
	a.FinalObservations, a.FinalBoards = observations, boards
	return a
}
