package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/google/uuid"
	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (a *app) joinCommand() *cobra.Command {
	request := &parlorv1.JoinSessionRequest{}
	cmd := &cobra.Command{
		Use:   "join ID",
		Short: "Take an open seat, or accept an invitation",
		Args:  needsID,
		RunE: a.withID(func(ctx context.Context, id string) error {
			if err := a.checkWallet(); err != nil {
				return err
			}
			if err := a.checkPlayable(ctx, id); err != nil {
				return err
			}
			joined, err := a.join(ctx, id, joinAttempt{a.endpoint, request.GetName(), request.GetSeat(), uuid.NewString()})
			if err != nil {
				return err
			}
			return a.sitAlone(ctx, joined.GetSession(), cmp.Or(joined.GetToken(), a.player.token))
		}),
	}
	addSettings(cmd, request, [][2]string{
		{"name", "the `name` to play under"},
		{"seat", "the `number` of the seat (default: the first that is open)"},
	})
	return cmd
}

// checkPlayable fails for a game that has neither a drawing nor text, since a seat
// taken in it would be lost to everyone.
func (a *app) checkPlayable(ctx context.Context, id string) error {
	session, err := a.session(ctx, id, "")
	if err == nil && isTextGame(gameOf(session.GetGame())) {
		_, err = a.client.GetText(ctx, &parlorv1.GetTextRequest{Id: id})
	}
	return err
}

// joinAttempt is a request for a seat. The wallet keeps one that got no answer, since
// the seat may have been taken, and only the same request is given its token.
type joinAttempt struct {
	endpoint
	Name      string `json:"name"`
	Seat      int32  `json:"seat"`
	RequestID string `json:"requestId"`
}

// join makes an attempt or, if an earlier one got no answer, repeats that.
func (a *app) join(ctx context.Context, id string, attempt joinAttempt) (*parlorv1.JoinSessionResponse, error) {
	w, err := a.wallet()
	if err != nil {
		return nil, err
	}
	path, earlier := w.path(id, ".joining"), joinAttempt{}
	content, err := os.ReadFile(path)
	repeat := err == nil && json.Unmarshal(content, &earlier) == nil && a.mayReceive(earlier.endpoint) && a.player.id == ""
	if repeat {
		attempt = earlier
	}

	request := &parlorv1.JoinSessionRequest{Id: id, Name: attempt.Name, Seat: attempt.Seat, RequestId: attempt.RequestID}
	joined, err := a.client.JoinSession(ctx, request, goclient.Token(a.player.token))
	if code := status.Code(err); code != codes.Canceled && code != codes.DeadlineExceeded && code != codes.Unavailable {
		if repeat {
			_ = os.Remove(path) // if it stays, the next join gets this answer again
		}
		return joined, err
	}
	if !a.json {
		fmt.Fprintln(a.Stderr, "The server did not answer, so the seat may be yours. To find out, run the same command again.")
	}
	if a.player.id != "" { // a player who asks again gets the seat that they have
		return nil, err
	}
	content, _ = json.Marshal(attempt) // text and numbers always encode
	if unsaved := w.write(path, content); unsaved != nil {
		return nil, errors.Join(err, unsaved)
	}
	return nil, err
}

func (a *app) watchCommand() *cobra.Command {
	var follow bool
	cmd := &cobra.Command{
		Use:               "watch ID",
		Short:             "Watch a game as a spectator",
		Args:              needsID,
		ValidArgsFunction: a.completeIDs,
		RunE: a.withID(func(ctx context.Context, id string) error {
			session, err := a.session(ctx, id, "")
			if err != nil {
				return err
			}
			return a.sit(ctx, session, nil, follow)
		}),
	}
	cmd.Flags().BoolVar(&follow, "follow", false, "stay for the next game, if the table plays again")
	return cmd
}

func (a *app) session(ctx context.Context, id, token string) (*parlorv1.Session, error) {
	got, err := a.client.GetSession(ctx, &parlorv1.GetSessionRequest{Id: id}, goclient.Token(token))
	return got.GetSession(), err
}

// sitAlone plays the one seat that a session was shown to.
func (a *app) sitAlone(ctx context.Context, session *parlorv1.Session, token string) error {
	return a.sit(ctx, session, map[int32]string{session.GetYou(): token}, false)
}
