package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// maxForkBytes bounds a fork's steps. They are stored in one write, which other sessions' moves wait for.
const maxForkBytes = 1 << 20

// Fork is a session, not stored yet, that continues from a past version of another.
type Fork struct {
	id            string
	requestDigest []byte
	// draft is nil if an earlier call with the same request id has stored the session.
	draft *draft
}

// DraftFork checks a request and plays the parent's moves again. It has no effect until
// [Referee.StoreFork].
func (r *Referee) DraftFork(ctx context.Context, caller Caller, request *parlorv1.ForkSessionRequest) (*Fork, error) {
	requestID, err := secretRequestID(request.RequestId)
	if err != nil {
		return nil, err
	}
	s, own, err := r.Load(ctx, caller, request.Id)
	if err != nil {
		return nil, err
	}
	fork := &Fork{id: DeriveID("fork", cmp.Or(requestID, rand.Text()))}
	if fork.requestDigest, err = requestDigest(caller, request); err != nil {
		return nil, err
	}
	// A repeat must succeed even if the parent could no longer be forked.
	if _, err := r.load(ctx, fork.id); !errors.Is(err, errNoSession) {
		return fork, err
	}

	version := s.Version()
	if request.Version != nil {
		version = int(*request.Version)
	}
	if err := cmp.Or(s.checkFork(), s.CheckVersion(version)); err != nil {
		return nil, err
	}
	wanted := request.Seats
	if len(wanted) == 0 {
		wanted = s.forkSeats(cmp.Or(own, 1))
	}
	if fork.draft, err = s.startFork(fork, caller, wanted); err != nil {
		return nil, err
	}
	return fork, fork.draft.repeatMoves(r.AllSteps(ctx, s.id, 0, version))
}

// repeatMoves plays the actions of another session's steps, each as a step.
func (d *draft) repeatMoves(steps iter.Seq2[*storagev1.Step, error]) error {
	size := 0
	for step, err := range steps {
		if err != nil {
			return err
		}
		_, action := wire.Unwrap(step.Action)
		if action == nil {
			continue
		}
		d.nextStep()
		if err := d.play(engines.Seat(step.Seat), action); err != nil {
			return err
		}
		if d.Finished() {
			return refusal.New(parlorv1.Error_GAME_OVER, "the game is over by version %d; fork from an earlier one", step.Version)
		}
		if size += proto.Size(d.step); size > maxForkBytes {
			return refusal.New(parlorv1.Error_TOO_LARGE, "a fork's history may take %d MiB; fork from a version before %d", maxForkBytes>>20, step.Version)
		}
	}
	return nil
}

// StoreFork stores a fork with all its steps at once, and answers as [Referee.Create] does.
func (r *Referee) StoreFork(ctx context.Context, caller Caller, fork *Fork) (*parlorv1.CreateSessionResponse, error) {
	var s *Session
	var err error
	if fork.draft == nil {
		s, err = r.load(ctx, fork.id)
	} else {
		s, err = r.insert(ctx, fork.draft)
	}
	if err != nil {
		return nil, err
	}
	return s.showToCreator(caller, fork.requestDigest)
}

func (s *Session) checkFork() error {
	switch {
	case s.Finished():
		return nil
	case s.record.Terms.Ranked:
		return refusal.New(parlorv1.Error_RANKED, "a ranked game can be forked only once it is over")
	case !s.match.Game().Info().PerfectInformation:
		return refusal.New(parlorv1.Error_GAME_RUNNING, "%s has secrets that a fork would give away; fork it once it is over", s.match.Game().Info().Title)
	case s.record.Terms.Hints != parlorv1.Session_ALLOWED:
		return refusal.New(parlorv1.Error_HINTS_FORBIDDEN, "this session allows no hints, so it can be forked only once it is over")
	}
	return nil
}

// forkSeats gives the caller one seat, keeps the bots, and puts the default bot in the rest.
func (s *Session) forkSeats(own engines.Seat) (wanted []*parlorv1.SeatRequest) {
	for _, seat := range s.record.Seats {
		wanted = append(wanted, &parlorv1.SeatRequest{Bot: cmp.Or(seat.Bot, s.match.Game().Info().DefaultBot)})
	}
	wanted[own-1] = new(parlorv1.SeatRequest)
	return wanted
}

// startFork drafts step 1 of a fork of s.
func (s *Session) startFork(fork *Fork, caller Caller, wanted []*parlorv1.SeatRequest) (*draft, error) {
	if len(wanted) != len(s.record.Seats) {
		return nil, refusal.Invalid("seats", "must have %d entries, as the session has", len(s.record.Seats))
	}
	if i := slices.IndexFunc(wanted, func(seat *parlorv1.SeatRequest) bool { return seat.Open || seat.Invited }); i >= 0 {
		return nil, refusal.Invalid(fmt.Sprintf("seats[%d]", i), "cannot be open or invited, since a fork starts at once")
	}
	game := s.match.Game()
	_, config := wire.Unwrap(s.record.Terms.Config)
	config, seats, err := readConfigAndSeats(caller, game, config, wanted)
	if err != nil {
		return nil, err
	}
	return newSessionDraft(fork.id, game, &storagev1.Terms{
		Config: wire.Wrap[*parlorv1.Config](s.GameID(), config), Seed: s.record.Terms.Seed, SeedChosen: true,
		RulesDigest: s.record.Terms.RulesDigest,
		Hints:       parlorv1.Session_ALLOWED, RequestDigest: fork.requestDigest,
	}, seats)
}
