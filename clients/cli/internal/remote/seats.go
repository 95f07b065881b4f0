package remote

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Tickets returns those of [wallet.Wallet.Tickets] whose tokens may be sent to this server.
func (s *Server) Tickets(id string) []wallet.Ticket {
	return slices.DeleteFunc(s.Wallet.Tickets(id), func(t wallet.Ticket) bool { return !s.Endpoint.MayReceive(t.Endpoint) })
}

// OwnSeat returns a session and the user's token in it: --token, or else one from the
// wallet. The token is empty if the user has no seat.
func (s *Server) OwnSeat(ctx context.Context, id string) (session *parlorv1.Session, token string, err error) {
	if session, err = s.Session(ctx, id, s.Token); err != nil || session.GetYou() != 0 {
		return session, s.Token, err
	}
	for _, ticket := range s.Tickets(id) {
		seen, err := s.Session(ctx, id, ticket.FirstToken())
		if seen.GetYou() != 0 || err != nil && status.Code(err) != codes.Unauthenticated {
			return seen, ticket.FirstToken(), err
		}
	}
	return session, "", nil
}

// Decline abandons a session that waits, or the successor of one that was played, and
// returns the session that was abandoned.
func (s *Server) Decline(ctx context.Context, session *parlorv1.Session, token string) (*parlorv1.Session, error) {
	switch {
	case session.GetStatus() == parlorv1.Session_ACTIVE:
		return nil, errors.New("the game has begun, so it is too late to decline; abort it, or resign")
	case session.GetStatus() == parlorv1.Session_WAITING, !ordinal.At(session.GetSeats(), session.GetYou()).GetReady():
		aborted, err := s.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: session.GetId()}, goclient.Token(token))
		return aborted.GetSession(), err
	}
	next, err := s.RestartSession(ctx, &parlorv1.RestartSessionRequest{Id: session.GetId(), Decline: true}, goclient.Token(token))
	return next.GetSession(), err
}

// Join takes a seat or, if an earlier request for one got no answer, repeats that.
func (s *Server) Join(ctx context.Context, id, name string, seat int32) (*parlorv1.JoinSessionResponse, error) {
	join, repeat := s.Wallet.Join(id)
	if repeat = repeat && s.Endpoint.MayReceive(join.Endpoint) && s.Player.ID == ""; !repeat {
		join = wallet.Join{Endpoint: s.Endpoint, Name: name, Seat: seat, RequestID: uuid.NewString()}
	}
	request := &parlorv1.JoinSessionRequest{Id: id, Name: join.Name, Seat: join.Seat, RequestId: join.RequestID}
	joined, err := s.JoinSession(ctx, request, goclient.Token(s.Player.Token))
	switch {
	case Unanswered(err) && s.Player.ID == "": // a player who asks again gets the seat that they have
		if unsaved := s.Wallet.KeepJoin(id, join); unsaved != nil {
			return nil, errors.Join(err, unsaved)
		}
	case repeat:
		s.Wallet.DropJoin(id)
	}
	return joined, err
}

// CheckPlayable fails for a game that has no text. None of its moves can be typed, so a seat
// taken in it would be lost to everyone.
func (s *Server) CheckPlayable(ctx context.Context, id string) error {
	_, err := s.GetText(ctx, &parlorv1.GetTextRequest{Id: id})
	return err
}

// Unanswered reports whether a call failed in a way that leaves its effect unknown.
func Unanswered(err error) bool {
	code := status.Code(err)
	return code == codes.Canceled || code == codes.DeadlineExceeded || code == codes.Unavailable
}
