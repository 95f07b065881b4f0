package session

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/panics"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
	"github.com/parlor-games/parlor/service/internal/referee/scheduler"
)

var errAutoplayed error = refusal.New(parlorv1.Error_VERSION_MISMATCH,
	"time ran out, and the clock made your last move; look at the session again, and send its version as ifVersion with your next action")

// Act plays an action, and returns its step and those that follow. It ignores the
// request's wait field, which [Referee.Wait] serves.
func (r *Referee) Act(ctx context.Context, caller Caller, request *parlorv1.ActRequest) (*parlorv1.ActResponse, error) {
	arrival := r.Arrive(request.Id)
	answer, err := r.act(ctx, arrival.Time, caller, request.Id, &parlorv1.PlayAction{
		Action: request.Action, Text: request.Text, RequestId: request.RequestId, IfVersion: request.IfVersion,
	})
	arrival.Done()
	if err != nil {
		return nil, err
	}
	s, steps := answer.session, []*storagev1.Step{answer.step}
	if answer.step.Version < s.record.Version {
		if steps, err = r.ReadSteps(ctx, s.id, int(answer.step.Version)-1, s.Version()); err != nil {
			return nil, err
		}
	}
	return &parlorv1.ActResponse{Session: s.Show(answer.seat), Steps: s.ShowSteps(steps, answer.seat), More: !s.EndsWith(steps)}, nil
}

// Play plays an action and returns only the version of its step. The caller gets the steps
// from a [Watcher].
func (r *Referee) Play(ctx context.Context, caller Caller, id string, action *parlorv1.PlayAction) (version int32, err error) {
	arrival := r.Arrive(id)
	defer arrival.Done()
	return r.PlayArrived(ctx, arrival.Time, caller, id, action)
}

// Arrive notes that a move for a session has reached the server, so that no timeout overtakes it.
func (r *Referee) Arrive(id string) scheduler.Arrival { return r.uptime.Arrive(id) }

// PlayArrived is [Referee.Play] for an action that has waited since [Referee.Arrive].
func (r *Referee) PlayArrived(ctx context.Context, arrival time.Time, caller Caller, id string, action *parlorv1.PlayAction) (version int32, err error) {
	answer, err := r.act(ctx, arrival, caller, id, action)
	if err != nil {
		return 0, err
	}
	return answer.step.Version, nil
}

func (r *Referee) act(ctx context.Context, arrival time.Time, caller Caller, id string, request *parlorv1.PlayAction) (answer receipt, err error) {
	if err := usertext.Check("requestId", request.RequestId, MaxRequestIDLength); err != nil {
		return receipt{}, err
	}
	if request.Action != nil && request.Text != "" {
		return receipt{}, refusal.Invalid("text", "takes the place of action; give one of the two")
	}
	err = panics.Catch(func() (err error) {
		answer, err = r.submit(ctx, actChange(caller, id, request, arrival))
		return err
	})
	if isFailure(err) && isFault(ctx, err) || lacksGame(err) {
		r.markFailing(ctx, id) // so that the player does not lose on time by it
	}
	return answer, err
}

func actChange(caller Caller, id string, request *parlorv1.PlayAction, arrival time.Time) change {
	return change{
		id: id, caller: caller, arrival: arrival, requestID: request.RequestId, ifVersion: request.IfVersion, seated: true,
		repeat: func(s *Session, first *storagev1.Step) error {
			action, err := s.readAction(request)
			if _, played := wire.Unwrap(first.Action); err != nil || !s.sameMove(action, played, first.Spelling) {
				return refusal.New(parlorv1.Error_REQUEST_ID_REUSED,
					"this requestId made step %d, with another action; give each action a new one", first.Version)
			}
			return nil
		},
		decide: func(d *draft, seat engines.Seat) error {
			if err := d.CheckPlaying(seat); err != nil {
				return err
			}
			if d.seat(seat).Autoplayed {
				if request.IfVersion == nil {
					return cmp.Or(blame(d.match.CheckTurn(seat), request, d.GameID()), errAutoplayed)
				}
				d.editSeat(seat).Autoplayed = false
			}
			action, err := d.readAction(request)
			if err != nil {
				err = cmp.Or(d.match.CheckTurn(seat), err)
			} else if err = d.play(seat, action); err == nil {
				if _, played := wire.Unwrap(d.step.Action); played != action {
					d.step.Spelling = d.spelling(action)
				}
			}
			return blame(err, request, d.GameID())
		},
	}
}

// readAction returns the action of a request, in the game's own type.
func (s *Session) readAction(request *parlorv1.PlayAction) (proto.Message, error) {
	if request.Text != "" {
		text, err := s.Notation()
		if err != nil {
			return nil, err
		}
		return text.Parse(request.Text)
	}
	gameID, action := wire.Unwrap(request.Action)
	if gameID != s.GameID() {
		return nil, engines.InvalidAction("", `this is a game of %s; send {"action": %s}, or a move as {"text": "..."}`, s.match.Game().Info().Title, example(s.GameID(), "{...}"))
	}
	return action, nil
}

// sameMove reports whether an action repeats a recorded one, which was asked for with firstSpelling.
func (s *Session) sameMove(action, recorded proto.Message, firstSpelling []byte) bool {
	text, err := s.Notation()
	if err != nil {
		return proto.Equal(action, recorded)
	}
	if !text.SameMove(action, recorded) {
		return false
	}
	// "bxc4" may have been a way to write Bxc4, or another move. Steps of format 2 have no spelling to tell by.
	typed := text.Format(action)
	return firstSpelling == nil || typed == "" || typed == text.Format(recorded) || bytes.Equal(s.spelling(action), firstSpelling)
}

// spelling returns a digest of an action's text, or nil if the game has no notation.
func (s *Session) spelling(action proto.Message) []byte {
	text, err := s.Notation()
	if err != nil {
		return nil
	}
	digest := sha256.Sum256([]byte(text.Format(action)))
	return digest[:8]
}

// blame converts a game's refusal of an action, so that it names the request's field: action or text.
func blame(err error, request *parlorv1.PlayAction, gameID string) error {
	if err == nil {
		return nil
	}
	err = refusalIn("action", gameID, err)
	if refused, ok := errors.AsType[*refusal.Error](err); ok && request.Text != "" && refused.Field != "" {
		refused.Field = "text"
	}
	return err
}
