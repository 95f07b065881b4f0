package session

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/store"
)

// Create starts a session, or returns the one that this request started before.
func (r *Referee) Create(ctx context.Context, caller Caller, request *parlorv1.CreateSessionRequest) (*parlorv1.CreateSessionResponse, error) {
	requestID, err := secretRequestID(request.RequestId)
	if err != nil {
		return nil, err
	}
	switch {
	case len(request.Labels) > 0 && !caller.Operator:
		return nil, refusal.NeedsKey("labels")
	case request.Ranked && !caller.Operator:
		return nil, refusal.NeedsKey("ranked")
	}
	game, terms, seats, err := r.ReadTerms(caller, request)
	if err != nil {
		return nil, err
	}
	if terms.RequestDigest, err = requestDigest(caller, request); err != nil {
		return nil, err
	}

	s, err := r.open(ctx, DeriveID("create", cmp.Or(requestID, rand.Text())), game, terms, seats)
	if err != nil {
		return nil, err
	}
	return s.showToCreator(caller, terms.RequestDigest)
}

// showToCreator answers the request that created the session, or a repeat of it.
func (s *Session) showToCreator(caller Caller, requestDigest []byte) (*parlorv1.CreateSessionResponse, error) {
	if !bytes.Equal(s.record.Terms.RequestDigest, requestDigest) {
		return nil, refusal.New(parlorv1.Error_REQUEST_ID_REUSED, "this requestId created a session with other settings, or for another player; use a new UUID")
	}

	response, viewer := new(parlorv1.CreateSessionResponse), s.SeatOf(caller.Player.ID)
	for i, seat := range s.record.Seats {
		// If someone has joined the seat since, only they may have its token.
		if seat.Token != "" && seat.JoinVersion == 0 {
			response.Tokens = append(response.Tokens, &parlorv1.SeatToken{Seat: int32(i + 1), Token: seat.Token})
			viewer = cmp.Or(viewer, engines.Seat(i+1))
		}
	}
	response.Session = s.Show(viewer)
	return response, nil
}

// open stores step 1 of a session. If the id is taken, it returns the session that has it.
func (r *Referee) open(ctx context.Context, id string, game *library.Game, terms *storagev1.Terms, seats []*storagev1.Seat) (*Session, error) {
	terms.RulesDigest = game.Digest
	d, err := newSessionDraft(id, game.Game, terms, seats)
	if err == nil {
		err = r.library.Keep(ctx, game)
	}
	if err != nil {
		return nil, err
	}
	return r.insert(ctx, d)
}

// newSessionDraft drafts step 1 of a session, with fresh secrets.
func newSessionDraft(id string, game *engines.Game, terms *storagev1.Terms, seats []*storagev1.Seat) (*draft, error) {
	if !terms.SeedChosen {
		terms.Seed = randomHex(32)
	}
	terms.SeedSalt, terms.Secret = randomHex(16), rand.Text()
	_, config := wire.Unwrap(terms.Config)
	terms.RulesVersion, terms.CreateTime = int32(game.RulesVersion(config)), time.Now().UnixMicro()

	match, err := game.Start(engines.Setup{Config: config, Seats: len(seats), Seed: terms.Seed})
	if refused, ok := errors.AsType[*engines.Refusal](err); ok {
		return nil, refusal.Invalid("seats", "must suit the game: %s", refused.Message)
	} else if err != nil {
		return nil, err
	}

	d := newDraft(id, new(termsCache), &storagev1.Session{Terms: terms, Status: parlorv1.Session_WAITING, Seats: seats}, match)
	d.announce(&parlorv1.Event{Kind: &parlorv1.Event_Created{Created: &parlorv1.Created{}}})
	if d.matched() {
		d.announceJoined(1)
	}
	d.startIfReady()
	return d, nil
}

// insert stores a new session. If the id is taken, it returns the session that has it.
func (r *Referee) insert(ctx context.Context, d *draft) (*Session, error) {
	if err := r.commit(d, nil); errors.Is(err, store.ErrConflict) {
		return r.load(ctx, d.id)
	} else if err != nil {
		return nil, err
	}
	return d.Session, nil
}

// repeatable is a request that creates a session.
type repeatable interface {
	proto.Message
	GetRequestId() string
}

func requestDigest(caller Caller, request repeatable) ([]byte, error) {
	if request.GetRequestId() == "" {
		return nil, nil
	}
	rest := proto.Clone(request).ProtoReflect()
	rest.Clear(rest.Descriptor().Fields().ByName("request_id"))
	data, err := proto.MarshalOptions{Deterministic: true}.Marshal(rest.Interface())
	return digest("request"+caller.Player.ID, string(data)), err
}
