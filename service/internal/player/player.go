// Package player issues and checks players' tokens. Parlor keeps no accounts: a
// player is an id that a signed token vouches for.
package player

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
	lru "github.com/hashicorp/golang-lru/v2"
	"google.golang.org/protobuf/types/known/timestamppb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/usertext"
)

const (
	guestPrefix = "guest-"
	maxIDLength = 128
	defaultTTL  = 30 * 24 * time.Hour
	maxTTL      = 365 * 24 * time.Hour
	// clockSkew allows for a back end whose clock is ahead of ours.
	clockSkew = 5 * time.Minute
	// recentTokens is how many verified tokens are remembered: about 2 MB.
	recentTokens = 8192
)

// Player is who a token vouches for. The zero Player is nobody.
type Player struct {
	ID string
	// Name may be empty.
	Name string
}

// IsGuest reports whether the server generated an id, rather than a back end.
func IsGuest(id string) bool { return strings.HasPrefix(id, guestPrefix) }

// NewGuest returns the id of a new guest.
func NewGuest() string { return guestPrefix + strings.ToLower(rand.Text()) }

// CheckID validates a player's id. Its refusal names the given field.
func CheckID(field, id string) error {
	if id == "" || len(id) > maxIDLength || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return refusal.Invalid(field, "a player's id is 1 to %d printable ASCII characters without spaces", maxIDLength)
	}
	return nil
}

// IsToken tells a player's token from a seat's, which has no dot.
func IsToken(token string) bool { return strings.Contains(token, ".") }

// Tokens issues and checks the tokens of one secret.
type Tokens struct {
	secret []byte
	parser *jwt.Parser
	// verified spares each of a player's calls the parsing of their token. Its key is the token's hash.
	verified *lru.Cache[[sha256.Size]byte, verified]
}

type verified struct {
	player Player
	expiry time.Time
}

// NewTokens returns the tokens that secret signs.
func NewTokens(secret []byte) *Tokens {
	cache, _ := lru.New[[sha256.Size]byte, verified](recentTokens) // only a size below 1 fails
	return &Tokens{secret, jwt.NewParser(jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Alg()}), jwt.WithExpirationRequired()), cache}
}

type claims struct {
	jwt.RegisteredClaims
	Name string `json:"name,omitempty"`
}

// Issue signs a token for p, with the name and the lifetime that request asks for.
func (t *Tokens) Issue(p Player, request *parlorv1.IssueTokenRequest) (*parlorv1.IssueTokenResponse, error) {
	name, err := usertext.Name("name", request.Name)
	if err != nil {
		return nil, err
	}
	ttl := defaultTTL
	if request.Ttl != nil {
		ttl = request.Ttl.AsDuration()
	}
	if ttl < time.Second || ttl > maxTTL {
		return nil, refusal.Invalid("ttl", "must be from 1 s to 365 days; leave it out for 30 days")
	}
	expiry := jwt.NewNumericDate(time.Now().Add(ttl))
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{Subject: p.ID, ExpiresAt: expiry},
		Name:             cmp.Or(name, p.Name),
	}).SignedString(t.secret)
	return &parlorv1.IssueTokenResponse{PlayerId: p.ID, Token: token, ExpireTime: timestamppb.New(expiry.Time)}, err
}

// Verify returns the player that a token vouches for.
func (t *Tokens) Verify(token string) (Player, error) {
	hash := sha256.Sum256([]byte(token))
	if known, ok := t.verified.Get(hash); ok && time.Now().Before(known.expiry) {
		return known.player, nil
	}
	invalid := func(why string) (Player, error) {
		return Player{}, refusal.New(parlorv1.Error_TOKEN_INVALID, "the player's token %s", why)
	}
	var c claims
	switch _, err := t.parser.ParseWithClaims(token, &c, func(*jwt.Token) (any, error) { return t.secret, nil }); {
	case errors.Is(err, jwt.ErrTokenMalformed):
		return invalid("is not a JWT whose sub and name are strings; send it whole")
	case errors.Is(err, jwt.ErrTokenExpired):
		return invalid("has expired; get a new one")
	case errors.Is(err, jwt.ErrTokenNotValidYet):
		return invalid("is not valid yet; check the clock of whoever signed it")
	case err != nil && !errors.Is(err, jwt.ErrTokenInvalidClaims):
		return invalid("is not signed as HS256 with this server's player secret")
	case err != nil || time.Until(c.ExpiresAt.Time) > maxTTL+clockSkew:
		return invalid("needs an exp, in seconds, that is at most 365 days ahead")
	}
	name, err := usertext.Name("name", c.Name)
	if err := cmp.Or(CheckID("sub", c.Subject), err); err != nil {
		return invalid("has a bad " + err.Error())
	}
	p := Player{ID: c.Subject, Name: name}
	t.verified.Add(hash, verified{p, c.ExpiresAt.Time})
	return p, nil
}
