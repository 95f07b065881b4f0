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
)

// This file is the one place where stored records become what a viewer gets. Its
// results share memory with the session and with each other: never change one.

// Show returns the session as viewer may know it.
func (s *Session) Show(viewer engines.Seat) *parlorv1.Session {
	if shown := s.shown[viewer].session.Load(); shown != nil {
		return shown
	}
	shown := s.show(viewer)
	s.shown[viewer].session.Store(shown)
	return shown
}

func (s *Session) show(viewer engines.Seat) *parlorv1.Session {
	shown := s.Summary()
	shown.You = int32(viewer)
	if s.match.Game().Info().PerfectInformation {
		for i := range s.shown {
			shown.View = cmp.Or(shown.View, s.shown[i].session.Load().GetView())
		}
	}
	if shown.View == nil {
		shown.View = s.view(viewer)
	}
	return shown
}

// showEncoded returns a message that is encoded to the same session as [Session.Show], but
// whose fields cannot be read. The work is done once for all who may know the same, and kept
// as unknown fields, which protobuf's encoder copies as they are.
func (s *Session) showEncoded(viewer engines.Seat) (*parlorv1.Session, error) {
	shown := new(parlorv1.Session)
	if s.match.Game().Info().PerfectInformation {
		shown.You, viewer = int32(viewer), engines.Spectator
	}
	encoded := s.shown[viewer].encoded.Load()
	if encoded == nil {
		data, err := proto.Marshal(s.show(viewer))
		if err != nil {
			return nil, err
		}
		encoded = &data
		s.shown[viewer].encoded.Store(encoded)
	}
	shown.ProtoReflect().SetUnknown(*encoded)
	return shown, nil
}

func (s *Session) view(viewer engines.Seat) *parlorv1.View {
	return wire.Wrap[*parlorv1.View](s.GameID(), s.match.View(viewer))
}

// Summary returns what everyone may know of the session, without a view.
func (s *Session) Summary() *parlorv1.Session {
	summary := s.summaryWithoutGame()
	summary.Game, summary.ToAct, summary.MayAct = s.GameID(), wire.Seats[int32](s.toAct()), wire.Seats[int32](s.mayAct())
	for i, seat := range summary.Seats {
		seat.Resigned = s.match.HasResigned(engines.Seat(i + 1))
	}
	return summary
}

func (s *Session) summaryWithoutGame() *parlorv1.Session {
	record, terms, derived := s.record, s.record.Terms, s.fromTerms()
	summary := &parlorv1.Session{
		Id:             s.id,
		RulesVersion:   terms.RulesVersion,
		Status:         record.Status,
		Version:        record.Version,
		Config:         terms.Config,
		Seats:          make([]*parlorv1.Seat, len(record.Seats)),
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
		TimeBank:       derived.timeBank,
		Increment:      derived.increment,
		BotPause:       derived.botPause,
		Presence:       terms.Presence,
		FillBot:        terms.FillBot,
		RulesDigest:    terms.RulesDigest,
	}
	for i, seat := range record.Seats {
		summary.Seats[i] = &parlorv1.Seat{
			Number:     int32(i + 1),
			Name:       seat.Name,
			Bot:        seat.Bot,
			PlayerId:   seat.PlayerId,
			Open:       isOpen(seat) && !s.matched(),
			Ready:      seat.Ready,
			Autoplayed: seat.Autoplayed,
			Deadline:   timestamp(seat.Deadline),
		}
		switch {
		case terms.TimeBank == 0 || seat.Bot != "" || s.past:
		case s.waiting():
			summary.Seats[i].TimeLeft = derived.timeBank
		default:
			summary.Seats[i].TimeLeft = durationpb.New(timeLeft(seat, record.UpdateTime))
		}
	}
	if s.Finished() {
		summary.Seed, summary.SeedSalt = terms.Seed, terms.SeedSalt
	}
	return summary
}

// ShowSteps returns steps as viewer may know them at the session's version.
func (s *Session) ShowSteps(steps []*storagev1.Step, viewer engines.Seat) []*parlorv1.Step {
	shown := make([]*parlorv1.Step, len(steps))
	for i, step := range steps {
		shown[i] = ShowStep(step, engines.Viewer{Seat: viewer, Over: s.Finished()})
	}
	return shown
}

// ShowStep returns a step as viewer may know it.
func ShowStep(step *storagev1.Step, viewer engines.Viewer) *parlorv1.Step {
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
