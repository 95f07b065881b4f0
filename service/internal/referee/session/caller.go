package session

import (
	"crypto/subtle"
	"slices"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

var (
	errNoSeat       = refusal.New(parlorv1.Error_TOKEN_MISSING, `this call is for a seat; send its token, or its player's, as "authorization: Bearer TOKEN"`)
	errTokenInvalid = refusal.New(parlorv1.Error_TOKEN_INVALID, "the token is not one of this session's; send a seat's token, or none to spectate")
)

// Caller is who makes a call. The zero Caller is a spectator everywhere.
type Caller struct {
	// Token is a seat's token, not checked yet. A caller has this or a Player, or neither.
	Token  string
	Player player.Player
	// Operator is set for the API key, unless it acts as a player.
	Operator bool
	// NoCreate is set for a caller who lacks the right to create sessions.
	NoCreate bool
}

// authenticate returns the caller's seat, or [engines.Spectator] if it has none.
func (s *Session) authenticate(caller Caller) (engines.Seat, error) {
	if caller.Token == "" {
		return s.SeatOf(caller.Player.ID), nil
	}
	for i, seat := range s.record.Seats {
		if sameSecret(seat.Token, caller.Token) {
			return engines.Seat(i + 1), nil
		}
	}
	return 0, errTokenInvalid
}

// SeatOf returns a player's seat, or [engines.Spectator].
func (s *Session) SeatOf(playerID string) engines.Seat {
	return engines.Seat(indexOfPlayer(s.record.Seats, playerID) + 1)
}

func indexOfPlayer(seats []*storagev1.Seat, playerID string) int {
	return slices.IndexFunc(seats, func(seat *storagev1.Seat) bool { return playerID != "" && seat.GetPlayerId() == playerID })
}

func sameSecret(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
