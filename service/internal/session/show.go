package session

import (
	"cmp"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
)

// This file is the one place where stored records become what a viewer gets. Its
// results share memory with the session and with each other: never change one.

// Stored is one version of a session, as a query has read it from the store.
type Stored struct{ session *session }

// Decode reads a record of the store.
func (r *Referee) Decode(record store.Record) (*Stored, error) {
	s, err := r.decode(record)
	if err != nil {
		return nil, err
	}
	return &Stored{s}, nil
}

// Show returns the session as the caller may know it, with or without its view. A caller
// with another session's token is treated as a spectator.
func (s *Stored) Show(caller Caller, view bool) *parlorv1.Session {
	viewer, _ := s.session.authenticate(caller)
	if view {
		return s.session.show(viewer)
	}
	summary := s.session.summary()
	summary.You = int32(viewer)
	return summary
}

// show returns the session as viewer may know it.
func (s *session) show(viewer engines.Seat) *parlorv1.Session {
	if shown := s.shown[viewer].Load(); shown != nil {
		return shown
	}
	shown := s.summary()
	shown.You = int32(viewer)
	if s.match.Game().Info().PerfectInformation {
		for i := range s.shown {
			shown.View = cmp.Or(shown.View, s.shown[i].Load().GetView())
		}
	}
	if shown.View == nil {
		shown.View = s.view(viewer)
	}
	s.shown[viewer].Store(shown)
	return shown
}

func (s *session) view(viewer engines.Seat) *parlorv1.View {
	return wire.Wrap[*parlorv1.View](s.gameID(), s.match.View(viewer))
}

// summary returns what everyone may know of the session, without a view.
func (s *session) summary() *parlorv1.Session {
	record, terms, derived := s.record, s.record.Terms, s.fromTerms()
	summary := &parlorv1.Session{
		Id:             s.id,
		Game:           s.gameID(),
		RulesVersion:   terms.RulesVersion,
		Status:         record.Status,
		Version:        record.Version,
		Config:         terms.Config,
		Seats:          make([]*parlorv1.Seat, len(record.Seats)),
		ToAct:          wire.Seats[int32](s.toAct()),
		Outcome:        record.Outcome,
		SeedCommitment: derived.commitment,
		SeedChosen:     terms.SeedChosen,
		Listed:         terms.Listed,
		Hints:          terms.Hints,
		OnTimeout:      terms.OnTimeout,
		Deadline:       timestamp(record.Deadline),
		CreateTime:     derived.createTime,
		ExpireTime:     timestamp(record.ExpireTime),
		NextSessionId:  record.NextSessionId,
		UpdateTime:     timestamp(record.UpdateTime),
		Labels:         terms.Labels,
		Ranked:         terms.Ranked,
		RotateSeats:    terms.RotateSeats,
		TurnLimit:      derived.turnLimit,
		WaitLimit:      derived.waitLimit,
	}
	for i, seat := range record.Seats {
		summary.Seats[i] = &parlorv1.Seat{
			Number:   int32(i + 1),
			Name:     seat.Name,
			Bot:      seat.Bot,
			PlayerId: seat.PlayerId,
			Open:     isOpen(seat) && !s.matched(),
			Ready:    seat.Ready,
			Resigned: s.match.HasResigned(engines.Seat(i + 1)),
		}
	}
	if s.finished() {
		summary.Seed, summary.SeedSalt = terms.Seed, terms.SeedSalt
	}
	return summary
}

// showSteps returns steps as viewer may know them at the session's version.
func (s *session) showSteps(steps []*storagev1.Step, viewer engines.Seat) []*parlorv1.Step {
	shown := make([]*parlorv1.Step, len(steps))
	for i, step := range steps {
		shown[i] = showStep(step, engines.Viewer{Seat: viewer, Over: s.finished()})
	}
	return shown
}

func showStep(step *storagev1.Step, viewer engines.Viewer) *parlorv1.Step {
	knows := func(only int32) bool { return engines.Event[proto.Message]{Only: engines.Seat(only)}.VisibleTo(viewer) }
	shown := &parlorv1.Step{Version: step.Version, Seat: step.Seat, Time: timestamp(step.Time), Autoplayed: step.Autoplayed}
	if knows(step.Seat) {
		shown.Action = step.Action
	}
	for _, event := range step.Events {
		if knows(event.Only) {
			shown.Events = append(shown.Events, event.Event)
		}
	}
	return shown
}

func timestamp(micros int64) *timestamppb.Timestamp {
	if micros == 0 {
		return nil
	}
	return timestamppb.New(time.UnixMicro(micros))
}

func duration(micros int64) *durationpb.Duration {
	if micros == 0 {
		return nil
	}
	return durationpb.New(time.Duration(micros) * time.Microsecond)
}
