package player

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestTokenThatIsInUseStillExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens, ann := NewTokens([]byte("secret")), Player{ID: "ann", Name: "Ann"}
		issued, err := tokens.Issue(ann, new(parlorv1.IssueTokenRequest), time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if got, err := tokens.Verify(issued.Token); got.Player != ann {
				t.Errorf("got %v, %v", got, err)
			}
			time.Sleep(defaultTTL / 2)
		}
		if _, err := tokens.Verify(issued.Token); err == nil || !strings.Contains(err.Error(), "expired") {
			t.Errorf("at its expiry: %v", err)
		}
	})
}

func TestFurtherSecretsVerifyAndDoNotSign(t *testing.T) {
	older, newer := []byte("older"), []byte("newer")
	both := NewTokens(newer, older)
	for name, c := range map[string]struct {
		signer, verifier *Tokens
		good             bool
	}{
		"a further secret's token":           {NewTokens(older), both, true},
		"a new token, by the signing secret": {both, NewTokens(newer), true},
		"a new token, by the further secret": {both, NewTokens(older), false},
		"a stranger's token":                 {NewTokens([]byte("other")), both, false},
	} {
		issued, err := c.signer.Issue(Player{ID: "ann"}, new(parlorv1.IssueTokenRequest), time.Time{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := c.verifier.Verify(issued.Token); (err == nil) != c.good {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
