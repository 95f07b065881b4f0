package env

import (
	"context"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/parlor-games/parlor/engines/training"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	maxSearchAnswer = 8 << 20
	// searchMemory is for the parts of an answer, the whole, and gRPC's buffers.
	searchMemory = 3 * maxSearchAnswer
	maxPlayouts  = 64
	// searchChunk is the chunk size for origins without playouts.
	searchChunk = 32
)

var errSearchTooLarge = refusal.New(parlorv1.Error_TOO_LARGE, "the answer to this search would take over %d MiB; ask about fewer positions at once", maxSearchAnswer>>20)

// Search answers about positions. From its first search on, a run counts as searchMemory more.
func (r *Run) Search(ctx context.Context, search *parlorv1.RunSearch) (*parlorv1.RunResponse, error) {
	switch {
	case search.Playouts < 0 || search.Playouts > maxPlayouts:
		return nil, refusal.Invalid("search.playouts", "must be from 0 to %d, not %d", maxPlayouts, search.Playouts)
	case search.Playouts > 0 && search.Children:
		return nil, refusal.Invalid("search.playouts", "cannot go with children; ask for one of them")
	}
	if err := r.lease.markBusy(); err != nil {
		return nil, err
	}
	if !r.searches {
		r.lease.release()
		larger, err := r.host.memory.reserve(r.owner, r.lease.bytes+searchMemory, r.lease.evict)
		if err != nil {
			return nil, err
		}
		r.lease, r.searches = larger, true
	}
	defer r.lease.markIdle()

	chunk := searchChunk
	if search.Playouts > 0 {
		chunk = 1
	}
	var size atomic.Int64
	parts := make([]*parlorv1.RunResponse, (len(search.Origins)+chunk-1)/chunk)
	err := r.host.runChunks(ctx, r.owner, len(search.Origins), chunk, timed(func(ctx context.Context, from, to int) error {
		s := &searcher{spec: r.spec, parent: newNode(r.spec), child: newNode(r.spec), rows: new(parlorv1.RunResponse), size: &size}
		parts[from/chunk] = s.rows
		for i := from; i < to; i++ {
			if err := s.answer(ctx, search, i); err != nil {
				return err
			}
		}
		return nil
	}))
	if err != nil {
		return nil, err
	}
	a := new(parlorv1.RunResponse)
	for _, p := range parts {
		a.Observations, a.Masks = append(a.Observations, p.Observations...), append(a.Masks, p.Masks...)
		a.Seats, a.Terminated = append(a.Seats, p.Seats...), append(a.Terminated, p.Terminated...)
		a.Rewards, a.Positions = append(a.Rewards, p.Rewards...), append(a.Positions, p.Positions...)
	}
	a.Truncated = make([]byte, len(a.Terminated))
	return a, nil
}

// node is a game without bots, and what it writes to.
type node struct {
	*training.Env
	observation, mask []byte
	rewards           []float64
}

func newNode(spec *training.Spec) node {
	n := node{observation: make([]byte, len(spec.High)), mask: make([]byte, len(spec.Actions)), rewards: make([]float64, spec.Seats)}
	n.Env = spec.NewEnv(training.Options{Positions: true, Observation: n.observation, Mask: n.mask})
	return n
}

// searcher writes the rows of one chunk.
type searcher struct {
	spec          *training.Spec
	parent, child node
	rows          *parlorv1.RunResponse
	// size counts the bytes of all chunks.
	size *atomic.Int64
}

// answer adds the rows of the origin with index i.
func (s *searcher) answer(ctx context.Context, search *parlorv1.RunSearch, i int) error {
	if err := startAt(ctx, s.parent.Env, search.Origins[i], "search.origins"); err != nil {
		return err
	}
	switch {
	case search.Playouts > 0:
		return s.addPlayouts(ctx, int(search.Playouts), rand.New(rand.NewPCG(search.Seed, uint64(i))))
	case !search.Children:
		return s.addRow(s.parent)
	}
	for _, action := range s.parent.Legal(nil) {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.child.CopyFrom(s.parent.Env)
		if err := s.child.Play(ctx, action); err != nil {
			return err
		}
		if err := s.addRow(s.child); err != nil {
			return err
		}
	}
	return nil
}

func (s *searcher) addPlayouts(ctx context.Context, count int, random *rand.Rand) error {
	means := make([]float64, s.spec.Seats)
	for range count {
		s.child.CopyFrom(s.parent.Env)
		if err := s.child.PlayOut(ctx, random); err != nil {
			return err
		}
		s.child.Outcome(s.child.rewards)
		for seat, reward := range s.child.rewards {
			means[seat] += reward / float64(count)
		}
	}
	s.addRewards(means)
	return nil
}

func (s *searcher) addRow(n node) error {
	const flagsAndFraming = 8
	position := n.Position()
	if s.size.Add(int64(len(n.observation)+len(n.mask)+rewardBytes*len(n.rewards)+len(position)+flagsAndFraming)) > maxSearchAnswer {
		return errSearchTooLarge
	}
	a, over := s.rows, byte(0)
	a.Observations, a.Masks = append(a.Observations, n.observation...), append(a.Masks, n.mask...)
	if n.Outcome(n.rewards) {
		over = 1
		clear(a.Masks[len(a.Masks)-len(n.mask):])
	}
	a.Seats, a.Terminated, a.Positions = append(a.Seats, byte(n.Seat())), append(a.Terminated, over), append(a.Positions, position)
	s.addRewards(n.rewards)
	return nil
}

func (s *searcher) addRewards(rewards []float64) {
	for _, reward := range rewards {
		s.rows.Rewards = binary.LittleEndian.AppendUint32(s.rows.Rewards, math.Float32bits(float32(reward)))
	}
}
