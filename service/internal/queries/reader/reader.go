// Package reader answers what one viewer asks about one session: its past, its steps, its
// text, its legal actions and hints. It changes nothing.
package reader

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/paging"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// Readers makes the readers of a store's sessions. It is safe for concurrent use.
type Readers struct {
	store       store.Store
	referee     *session.Referee
	checkpoints checkpoints
}

// New returns the readers of a store.
func New(s store.Store, referee *session.Referee) *Readers {
	return &Readers{s, referee, newCheckpoints()}
}

// Reader is one viewer's access to one version of a session and its history. Creating one
// is cheap and does all the authorization. Its methods that replay or think should run on
// a worker, and have no side effects.
type Reader struct {
	*Readers
	session *session.Session
	viewer  engines.Seat
	// asThen hides what the viewer came to know only when the game ended.
	asThen bool
}

// Read returns a reader for the caller or, unless seat is nil, for that seat.
func (r *Readers) Read(ctx context.Context, caller session.Caller, id string, seat *int32) (*Reader, error) {
	s, own, err := r.referee.Load(ctx, caller, id)
	switch {
	case err != nil:
		return nil, err
	case seat == nil:
		return &Reader{r, s, own, false}, nil
	case *seat < 0 || int(*seat) > len(s.Record().Seats):
		return nil, refusal.Invalid("seat", "must be from 1 to %d, or 0 for a spectator", len(s.Record().Seats))
	case engines.Seat(*seat) != own && *seat != 0 && !s.Finished() && !caller.Operator:
		return nil, refusal.New(parlorv1.Error_GAME_RUNNING, "what another seat knows is secret until the game is over, except to the API key alone")
	}
	return &Reader{r, s, engines.Seat(*seat), true}, nil
}

// Game returns the id of the game.
func (r *Reader) Game() string { return r.session.GameID() }

// Session returns the present session.
func (r *Reader) Session() *parlorv1.Session { return r.session.Show(r.viewer) }

// Board returns the present board.
func (r *Reader) Board() *parlorv1.Board { return r.session.Board(r.viewer) }

// At replays the session, and returns a reader of what the viewer knew at a version.
func (r *Reader) At(ctx context.Context, version int) (*Reader, error) {
	s := r.session
	if err := s.CheckVersion(version); err != nil {
		return nil, err
	}
	then, err := r.replayTo(ctx, version)
	if err != nil {
		return nil, err
	}
	r.checkpoints.add(s, then)

	past, viewer := r.sessionAt(&then), r.viewer
	if !then.Started() {
		if past.Record().Seats, err = r.seatsAt(ctx, version); err != nil {
			return nil, err
		}
		if viewer != engines.Spectator {
			if own := s.Record().Seats[viewer-1]; own.PlayerId != "" {
				viewer = past.SeatOf(own.PlayerId)
			} else if int(own.JoinVersion) > version {
				viewer = engines.Spectator
			}
		}
	}
	return &Reader{r.Readers, past, viewer, true}, nil
}

// sessionAt returns the session at a position of its replay.
func (r *Reader) sessionAt(at *position) *session.Session {
	present := r.session.Record()
	record := &storagev1.Session{
		Terms: present.Terms, Version: int32(at.Version()), Status: at.Status(),
		Outcome: at.Outcome(), UpdateTime: at.time, NextSessionId: at.NextSessionID(),
	}
	for _, seat := range present.Seats {
		record.Seats = append(record.Seats, &storagev1.Seat{
			Name: seat.Name, Bot: seat.Bot, Token: seat.Token, PlayerId: seat.PlayerId, Ready: seat.Ready,
		})
	}
	return r.session.At(record, at.Match())
}

// seatsAt returns the seats at a version before the game began. The record has only the
// newest seats, so this undoes every join and then redoes those up to that version.
func (r *Reader) seatsAt(ctx context.Context, version int) ([]*storagev1.Seat, error) {
	seats := make([]*storagev1.Seat, len(r.session.Record().Seats))
	for i, seat := range r.session.Record().Seats {
		if seats[i] = proto.CloneOf(seat); seat.JoinVersion != 0 {
			seats[i] = new(storagev1.Seat)
		}
	}
	for step, err := range r.referee.AllSteps(ctx, r.session.ID(), 0, r.session.Version()) {
		if err != nil {
			return nil, err
		}
		for _, event := range step.Events {
			joined, left, later := event.Event.GetJoined(), event.Event.GetLeft(), int(step.Version) > version
			switch {
			case event.Event.GetStarted() != nil:
				return seats, nil
			case joined != nil && later && r.session.Record().Seats[joined.Seat-1].JoinVersion == 0:
				seats[joined.Seat-1].Ready = false
			case joined != nil && !later:
				seats[joined.Seat-1] = session.NewPerson(engines.Seat(joined.Seat), joined.Name, player.Player{ID: joined.PlayerId})
			case left != nil && !later:
				seats[left.Seat-1] = new(storagev1.Seat)
			}
		}
	}
	return seats, nil
}

// Steps returns a page of history.
func (r *Reader) Steps(ctx context.Context, request *parlorv1.ListStepsRequest) (*parlorv1.ListStepsResponse, error) {
	s, after := r.session, int(request.After)
	size, err := paging.Read(request.PageSize, request.PageToken, "steps", &after)
	if err != nil {
		return nil, err
	}
	if err := s.CheckAfter(after); err != nil {
		return nil, err
	}
	steps, err := r.referee.ReadSteps(ctx, s.ID(), after, min(after+size, s.Version()))
	if err != nil {
		return nil, err
	}
	response := new(parlorv1.ListStepsResponse)
	for _, step := range steps {
		endsGame := slices.ContainsFunc(step.Events, func(e *storagev1.Event) bool { return e.Event.GetFinished() != nil })
		response.Steps = append(response.Steps, session.ShowStep(step, engines.Viewer{Seat: r.viewer, Over: endsGame || s.Finished() && !r.asThen}))
	}
	if (request.Views || request.Boards) && len(steps) > 0 {
		if response.Steps, err = r.addPositions(ctx, request, steps, response.Steps); err != nil {
			return nil, err
		}
	}
	if request.Story {
		s.AddStories(response.Steps)
	}
	if after += len(response.Steps); after < s.Version() {
		response.NextPageToken = paging.Token("steps", after)
	}
	return response, nil
}

// addPositions gives each of the shown steps its view or its board, and returns as many as fit a page.
func (r *Reader) addPositions(ctx context.Context, request *parlorv1.ListStepsRequest, steps []*storagev1.Step, shown []*parlorv1.Step) ([]*parlorv1.Step, error) {
	at, err := r.replayTo(ctx, int(steps[0].Version)-1)
	if err != nil {
		return nil, err
	}
	n := 0
	for size := 0; n < len(steps) && size < session.MaxListBytes; n++ {
		if err := at.advance(steps[n]); err != nil {
			return nil, err
		}
		if request.Views {
			shown[n].View = wire.Wrap[*parlorv1.View](r.Game(), at.Match().View(r.viewer))
		}
		if request.Boards {
			shown[n].Board = r.sessionAt(&at).Board(r.viewer)
		}
		size += proto.Size(shown[n])
	}
	r.checkpoints.add(r.session, at)
	return shown[:n], nil
}
