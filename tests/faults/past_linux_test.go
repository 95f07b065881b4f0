package faults

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// asText writes an action of a session in its game's notation.
func asText(session *parlorv1.Session, action *parlorv1.Action) string {
	game, _ := rulesOf(session)
	_, config := wire.Unwrap(session.Config)
	_, move := wire.Unwrap(action)
	text, _ := game.Text(config)
	return text.Format(move)
}

// lookBack makes the calls about a finished session that no move needs, each on any
// replica, and checks that their answers agree.
func (c *client) lookBack(ctx context.Context, game string) error {
	ctx, id := with(ctx, operator), c.history.id
	anywhere := func() *endpoint { return pick(c.chance, c.endpoints...) }
	steps, err := insist(ctx, func() (*parlorv1.ListStepsResponse, error) {
		return anywhere().grpc.ListSteps(ctx, &parlorv1.ListStepsRequest{Id: id, Views: true})
	})
	if err != nil {
		return err
	}
	step := pick(c.chance, steps.Steps...)
	past, pastErr := insist(ctx, func() (*parlorv1.GetSessionResponse, error) {
		return anywhere().grpc.GetSession(ctx, &parlorv1.GetSessionRequest{Id: id, Version: &step.Version})
	})
	request := &parlorv1.ForkSessionRequest{Id: id, Version: new(max(1, step.Version/2)), RequestId: uuid.NewString()}
	fork := func() (*parlorv1.ForkSessionResponse, error) { return anywhere().grpc.ForkSession(ctx, request) }
	first, firstErr := insist(ctx, fork)
	again, againErr := insist(ctx, fork)
	_, textErr := insist(ctx, func() (*parlorv1.GetTextResponse, error) {
		return anywhere().grpc.GetText(ctx, &parlorv1.GetTextRequest{Id: id})
	})
	_, standingsErr := insist(ctx, func() (*parlorv1.ListStandingsResponse, error) {
		return anywhere().standings.ListStandings(ctx, &parlorv1.ListStandingsRequest{Game: game, Label: []string{"room:blue"}})
	})
	var reviewErr error
	if game != "connect_four" { // whose solver needs longer than a server lives here
		_, reviewErr = insist(ctx, func() (*parlorv1.ReviewSessionResponse, error) {
			return anywhere().analysis.ReviewSession(ctx, &parlorv1.ReviewSessionRequest{Id: id})
		})
	}

	switch err := errors.Join(pastErr, firstErr, againErr, textErr, standingsErr, reviewErr); {
	case err != nil:
		return err
	case !proto.Equal(past.Session.View, step.View):
		return fmt.Errorf("two replays of version %d differ", step.Version)
	case first.Session.Id != again.Session.Id || first.Tokens[0].Token != again.Tokens[0].Token:
		return errors.New("a repeated fork got another session or token")
	}
	return nil
}

// insist is persist for a call with an answer. It also waits out BUSY, since replays,
// forks and reviews share a few workers.
func insist[T any](ctx context.Context, call func() (T, error)) (answer T, err error) {
	_, err = persist(ctx, func() (err error) {
		if answer, err = call(); goclient.Reason(err) == parlorv1.Error_BUSY.String() {
			return errors.New(err.Error()) // without its reason, it counts as unanswered
		}
		return err
	})
	return answer, err
}
