package goclient

import (
	"context"
	"fmt"
	"log"
	"runtime/debug"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// An Agent chooses the action of the seat session.You, whose turn it is. The session
// has that seat's view. A nil action leaves the session alone until it next changes.
type Agent func(ctx context.Context, session *parlorv1.Session) (*parlorv1.Action, error)

// RunAgent plays for the player that the options speak for, and asks the agent for one move
// at a time. It accepts invitations, and plays those games and the ranked ones that were
// arranged for the player, as in a tournament. It leaves the games that the player started or
// was matched into. A filter with a Label or a PlayerId chooses instead: all that it matches
// are played.
//
// If the agent fails, panics or gives an illegal move, RunAgent logs that with [log.Printf], resigns
// that game and plays on. A move that comes too late for its position is dropped. RunAgent
// returns when ctx ends, or when the server refuses the player or stays away.
func (c *Client) RunAgent(ctx context.Context, filter *parlorv1.WatchSessionsRequest, agent Agent, options ...grpc.CallOption) error {
	// The feed of a caller who is no player would stay empty for ever, but this list refuses one.
	_, err := c.ListSessions(ctx, &parlorv1.ListSessionsRequest{ToAct: true, PageSize: 1}, options...)
	if status.Code(err) == codes.InvalidArgument {
		return fmt.Errorf("an agent is a player, so give it a player's token: %w", err)
	} else if err != nil {
		return err
	}
	request := &parlorv1.WatchSessionsRequest{Views: true}
	proto.Merge(request, filter)
	playsAll := len(request.GetLabel()) > 0 || request.GetPlayerId() != ""
	accepted := map[string]bool{}
	for frame, err := range c.Feed(ctx, request, options...) {
		if err != nil {
			return err
		}
		for _, session := range frame.GetSessions() {
			id, you := session.GetId(), session.GetYou()
			arranged := session.GetRanked() && session.GetLabels()["pool"] == ""
			var err error
			switch {
			case you == 0: // someone else's listed session
			case session.GetStatus() == parlorv1.Session_FINISHED:
				delete(accepted, id)
			case session.GetStatus() == parlorv1.Session_WAITING && !session.GetSeats()[you-1].GetReady():
				_, err = c.JoinSession(ctx, &parlorv1.JoinSessionRequest{Id: id}, options...)
				accepted[id] = true
			case slices.Contains(session.GetToAct(), you) && !session.GetSeats()[you-1].GetResigned() && (playsAll || arranged || accepted[id]):
				err = c.takeTurn(ctx, session, agent, options)
			}
			if err != nil && !overtaken(err) {
				return fmt.Errorf("session %s: %w", id, err)
			}
		}
	}
	return nil
}

// takeTurn plays the agent's move, or resigns if it has no legal one.
func (c *Client) takeTurn(ctx context.Context, session *parlorv1.Session, agent Agent, options []grpc.CallOption) error {
	action, err := ask(ctx, session, agent)
	if err == nil && action != nil {
		// The version keeps a session that the feed repeats from being played twice.
		_, err = c.Act(ctx, &parlorv1.ActRequest{Id: session.GetId(), Action: action, IfVersion: new(session.GetVersion())}, options...)
		if code := status.Code(err); overtaken(err) || code != codes.InvalidArgument && code != codes.FailedPrecondition {
			return err
		}
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	log.Printf("The agent failed, and resigns game %s: %v", session.GetId(), err)
	_, err = c.ResignSession(ctx, &parlorv1.ResignSessionRequest{Id: session.GetId()}, options...)
	return err
}

// ask calls an agent, and returns its panic as an error.
func ask(ctx context.Context, session *parlorv1.Session, agent Agent) (action *parlorv1.Action, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return agent(ctx, session)
}

// overtaken reports whether a call failed only because its session had moved on.
func overtaken(err error) bool {
	switch parlorv1.Error_Reason(parlorv1.Error_Reason_value[Reason(err)]) {
	case parlorv1.Error_VERSION_MISMATCH, parlorv1.Error_NOT_YOUR_TURN, parlorv1.Error_GAME_OVER, parlorv1.Error_SESSION_NOT_FOUND:
		return true
	default:
		return false
	}
}
