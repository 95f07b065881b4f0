// Package player issues and checks players' tokens. Parlor keeps no accounts: a
// player is an id that a signed token vouches for.
package player

import (
	"crypto/rand"
	"strings"

	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	guestPrefix = "guest-"
	maxIDLength = 128
)

// Player is who a token vouches for. The zero Player is nobody.
type Player struct {
	ID string
	// Name may be empty.
	Name string
}

// IsGuest reports whether the server generated an id, rather than a back end.
func IsGuest(id string) bool { return strings.HasPrefix(id, guestPrefix) }

// GuestName returns the name of a guest who has given none, such as "Guest 7K2Q".
func GuestName(id string) string { return "Guest " + strings.ToUpper(id[max(0, len(id)-4):]) }

// NewGuest returns the id of a new guest.
func NewGuest() string { return guestPrefix + strings.ToLower(rand.Text()) }

// CheckID validates a player's id. Its refusal names the given field.
func CheckID(field, id string) error {
	if id == "" || len(id) > maxIDLength || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return refusal.Invalid(field, "must be 1 to %d printable ASCII characters without spaces", maxIDLength)
	}
	return nil
}

// IsToken tells a player's token from a seat's, which has no dot.
func IsToken(token string) bool { return strings.Contains(token, ".") }
