package player

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/golang-jwt/jwt/v5"
	lru "github.com/hashicorp/golang-lru/v2"
	"google.golang.org/protobuf/types/known/timestamppb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
)

const (
	defaultTTL = 30 * 24 * time.Hour
	maxTTL     = 365 * 24 * time.Hour
	// clockSkew allows for a back end whose clock is ahead of ours.
	clockSkew = 5 * time.Minute
	// audience is our name in a token's aud.
	audience = "parlor"
	// recentTokens is how many verified tokens are remembered: about 2 MB.
	recentTokens = 8192
)

// ErrExpired refuses a token that has expired, and ends the streams that it opened.
var ErrExpired = invalid("has expired; get a new one")

func invalid(why string) error {
	return refusal.New(parlorv1.Error_TOKEN_INVALID, "the player's token %s", why)
}

// Grant is what a token says: whom it vouches for, and until when.
type Grant struct {
	Player Player
	Expiry time.Time
}

// Tokens issues and checks players' tokens.
type Tokens struct {
	signing []byte
	// further secrets only verify.
	further atomic.Pointer[[][]byte]
	parser  *jwt.Parser
	// verified spares each of a player's calls the parsing of their token. Its key is the token's hash.
	verified *lru.Cache[[sha256.Size]byte, Grant]
}

// NewTokens returns the tokens that signing signs. The further secrets only verify.
func NewTokens(signing []byte, further ...[]byte) *Tokens {
	cache, _ := lru.New[[sha256.Size]byte, Grant](recentTokens) // only a size below 1 fails
	t := &Tokens{signing: signing, parser: jwt.NewParser(), verified: cache}
	t.SetFurther(further)
	return t
}

// SetFurther replaces the further secrets. A token that was verified lately stays good.
func (t *Tokens) SetFurther(secrets [][]byte) { t.further.Store(&secrets) }

type claims struct {
	jwt.RegisteredClaims
	Name string `json:"name,omitempty"`
}

// Issue signs a token for p, with the name and the lifetime that request asks for.
// Unless latest is zero, the token expires by then.
func (t *Tokens) Issue(p Player, request *parlorv1.IssueTokenRequest, latest time.Time) (*parlorv1.IssueTokenResponse, error) {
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
	if !latest.IsZero() && expiry.After(latest) {
		expiry = jwt.NewNumericDate(latest)
	}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		RegisteredClaims: jwt.RegisteredClaims{Subject: p.ID, ExpiresAt: expiry},
		Name:             cmp.Or(name, p.Name),
	}).SignedString(t.signing)
	return &parlorv1.IssueTokenResponse{PlayerId: p.ID, Token: token, ExpireTime: timestamppb.New(expiry.Time)}, err
}

// Verify returns what a token grants, if it is good now.
func (t *Tokens) Verify(token string) (Grant, error) {
	hash := sha256.Sum256([]byte(token))
	if known, ok := t.verified.Get(hash); ok && time.Now().Before(known.Expiry) {
		return known, nil
	}
	c, err := t.parse(token)
	if err != nil {
		return Grant{}, err
	}
	grant, err := c.grant()
	if err == nil {
		t.verified.Add(hash, grant)
	}
	return grant, err
}

// parse checks the signature first, unlike [jwt.Parser.Parse], so that a stranger's JSON
// is never decoded. Deeply nested, it would cost megabytes.
func (t *Tokens) parse(token string) (*claims, error) {
	dot := strings.LastIndexByte(token, '.')
	signature, err := t.parser.DecodeSegment(token[dot+1:])
	if err != nil || strings.Count(token, ".") != 2 {
		return nil, invalid("is not a JWT; send it whole")
	}
	signedIt := func(secret []byte) bool { return jwt.SigningMethodHS256.Verify(token[:dot], signature, secret) == nil }
	if !signedIt(t.signing) && !slices.ContainsFunc(*t.further.Load(), signedIt) {
		return nil, invalid("is not signed as HS256 with this server's player secret")
	}

	c := new(claims)
	parsed, _, err := t.parser.ParseUnverified(token, c)
	if err != nil || parsed.Method != jwt.SigningMethodHS256 {
		return nil, invalid("is not an HS256 JWT whose sub and name are strings")
	}
	if _, ok := parsed.Header["crit"]; ok {
		return nil, invalid("has a crit header, and this server knows no extension; sign it without one")
	}
	return c, nil
}

func (c *claims) grant() (Grant, error) {
	switch {
	case c.ExpiresAt == nil || time.Until(c.ExpiresAt.Time) > maxTTL+clockSkew:
		return Grant{}, invalid("needs an exp, in seconds, that is at most 365 days ahead")
	case !time.Now().Before(c.ExpiresAt.Time):
		return Grant{}, ErrExpired
	case c.NotBefore != nil && time.Until(c.NotBefore.Time) > clockSkew:
		return Grant{}, invalid("is not valid yet; check the clock of whoever signed it")
	case len(c.Audience) > 0 && !slices.Contains(c.Audience, audience):
		return Grant{}, invalid(`is meant for another service; sign it with "` + audience + `" in its aud, or with no aud`)
	}
	name, err := usertext.Name("name", c.Name)
	if err := cmp.Or(CheckID("sub", c.Subject), err); err != nil {
		return Grant{}, invalid("has a bad " + err.Error())
	}
	return Grant{Player{ID: c.Subject, Name: name}, c.ExpiresAt.Time}, nil
}
