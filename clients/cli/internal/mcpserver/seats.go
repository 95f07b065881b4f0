package mcpserver

import (
	"cmp"
	"context"
	"fmt"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// seats keeps a model's seats in the wallet, so that they outlast the process.
type seats struct{ server *remote.Server }

// create starts a session in which the model has one seat.
func (s seats) create(ctx context.Context, request *parlorv1.CreateSessionRequest) (*parlorv1.Session, error) {
	created, err := s.server.CreateSession(ctx, request, goclient.Token(s.server.Player.Token))
	if err != nil {
		return nil, err
	}
	return s.hold(created.GetSession(), ordinal.At(created.GetTokens(), 1).GetToken())
}

// join takes a seat of the session with an id, or with that id in a link.
func (s seats) join(ctx context.Context, id, name string) (*parlorv1.Session, error) {
	id = parse.ID(id)
	if held, ok := s.ticket(id); ok && !held.Over { // a model that asks twice must not take two seats
		return s.server.Session(ctx, id, s.token(id))
	}
	if err := s.server.CheckPlayable(ctx, id); err != nil {
		return nil, err
	}
	joined, err := s.server.Join(ctx, id, name, 0)
	if err != nil {
		return nil, err
	}
	return s.hold(joined.GetSession(), joined.GetToken())
}

// hold keeps the token of the seat that a session was shown to. A player's seat has none of its own.
func (s seats) hold(session *parlorv1.Session, token string) (*parlorv1.Session, error) {
	held := wallet.Ticket{Endpoint: s.server.Endpoint, ID: session.GetId(), Tokens: map[int32]string{session.GetYou(): cmp.Or(token, s.server.Player.Token)}, Model: true}
	if err := s.server.Wallet.Keep(held, session); err != nil {
		return nil, fmt.Errorf("the seat could not be saved; ask the user to check parlor's config folder: %w", err)
	}
	return session, nil
}

// ticket returns the model's own. It gets no other, or a model that plays the user
// could look at the user's secrets.
func (s seats) ticket(id string) (wallet.Ticket, bool) {
	for _, held := range s.server.Tickets(id) {
		if held.Model && held.ID == id {
			return held, true
		}
	}
	return wallet.Ticket{}, false
}

// token returns the one to send for a session; "" makes a spectator.
func (s seats) token(id string) string {
	held, ok := s.ticket(id)
	// A player's kept token may have expired, and the user have given a fresh one.
	if !ok || s.server.Player.ID != "" && remote.PlayerOf(held.FirstToken()).ID == s.server.Player.ID {
		return s.server.Player.Token
	}
	return held.FirstToken()
}

// ended notes that a session is over.
func (s seats) ended(id string) {
	if held, ok := s.ticket(id); ok && !held.Over {
		_ = s.server.Wallet.Keep(held, &parlorv1.Session{Status: parlorv1.Session_FINISHED}) // a failure only leaves it listed as unfinished
	}
}
