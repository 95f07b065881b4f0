package mcpserver

import (
	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// ticket returns the model's own. It gets no other, or a model that plays the user
// could look at the user's secrets.
func (s *server) ticket(id string) (wallet.Ticket, bool) {
	for _, held := range s.Tickets(id) {
		if held.Model && held.ID == id {
			return held, true
		}
	}
	return wallet.Ticket{}, false
}

// token returns the one to send for a session; "" makes a spectator.
func (s *server) token(id string) string {
	held, ok := s.ticket(id)
	// A player's kept token may have expired, and the user have given a fresh one.
	if !ok || s.Player.ID != "" && remote.PlayerOf(held.FirstToken()).ID == s.Player.ID {
		return s.Player.Token
	}
	return held.FirstToken()
}

// ended notes that a session is over.
func (s *server) ended(id string) {
	if held, ok := s.ticket(id); ok && !held.Over {
		_ = s.Wallet.Keep(held, &parlorv1.Session{Status: parlorv1.Session_FINISHED}) // a failure only leaves it listed as unfinished
	}
}
