package goclient

import (
	"context"
	"fmt"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// An Agent chooses the action of the seat session.You, whose turn it is. The session
// has that seat's view. A nil action leaves the session alone until it next changes.
type Agent func(ctx context.Context, session *parlorv1.Session) (*parlorv1.Action, error)

// RunAgent plays for the player that the options speak for, in each of their sessions
// that the filter matches; a nil filter matches all. It accepts every invitation, and
// asks the agent for one move at a time. It keeps nothing, so a program that is started
// again goes on where it was.
//
// A move that comes too late for its position is dropped. RunAgent returns when ctx
// ends or with any other error, such as the agent's own or the refusal of an illegal move.
func (c *Client) RunAgent(ctx context.Context, filter *parlorv1.WatchSessionsRequest, agent Agent, options ...grpc.CallOption) error {
	request := &parlorv1.WatchSessionsRequest{Views: true}
	proto.Merge(request, filter)
	for frame, err := range c.Feed(ctx, request, options...) {
		if err != nil {
			return err
		}
		for _, session := range frame.GetSessions() {
			if err := c.respond(ctx, session, agent, options); err != nil && !overtaken(err) {
				return fmt.Errorf("session %s: %w", session.GetId(), err)
			}
		}
	}
	return nil
}

// respond does what the session is waiting for from the caller, if anything: it joins or moves.
func (c *Client) respond(ctx context.Context, session *parlorv1.Session, agent Agent, options []grpc.CallOption) error {
	if session.GetYou() == 0 {
		return nil // someone else's listed session
	}
	seat := session.GetSeats()[session.GetYou()-1]
	if session.GetStatus() == parlorv1.Session_WAITING && !seat.GetReady() {
		_, err := c.JoinSession(ctx, &parlorv1.JoinSessionRequest{Id: session.GetId()}, options...)
		return err
	}
	if !slices.Contains(session.GetToAct(), seat.GetNumber()) || seat.GetResigned() {
		return nil
	}
	action, err := agent(ctx, session)
	if err != nil || action == nil {
		return err
	}
	// The version keeps a session that the feed repeats from being played twice.
	_, err = c.Act(ctx, &parlorv1.ActRequest{Id: session.GetId(), Action: action, IfVersion: new(session.GetVersion())}, options...)
	return err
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
