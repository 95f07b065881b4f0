package player

import (
	"encoding/base64"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
)

// FuzzVerify tries any text as a token, and any claims under a good signature.
func FuzzVerify(f *testing.F) {
	secret := []byte("thirty-two bytes or more of secret")
	tokens := NewTokens(secret)
	f.Add("a.b.c", `{"sub": "ann", "name": "Ann", "exp": 1}`)
	f.Add("eyJhbGciOiJub25lIn0.eyJzdWIiOiJhbm4ifQ.", fmt.Sprintf(`{"sub": "ann", "exp": %d, "nbf": 0, "aud": ["a"]}`, time.Now().Add(time.Hour).Unix()))
	f.Fuzz(func(t *testing.T, text, claims string) {
		if p, err := tokens.Verify(text); err == nil {
			t.Errorf("%q vouches for %v", text, p)
		}
		encode := base64.RawURLEncoding.EncodeToString
		signed := encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims))
		signature, _ := jwt.SigningMethodHS256.Sign(signed, secret)
		grant, err := tokens.Verify(signed + "." + encode(signature))
		p := grant.Player
		if _, refused := errors.AsType[*refusal.Error](err); !refused && errors.Join(err, CheckID("", p.ID), usertext.Check("", p.Name, usertext.MaxNameLength)) != nil {
			t.Errorf("%q gives %q, %v", claims, p, err)
		}
	})
}
