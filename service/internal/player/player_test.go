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
		issued, err := tokens.Issue(ann, new(parlorv1.IssueTokenRequest))
		if err != nil {
			t.Fatal(err)
		}
		for range 2 {
			if got, err := tokens.Verify(issued.Token); got != ann {
				t.Errorf("got %v, %v", got, err)
			}
			time.Sleep(defaultTTL / 2)
		}
		if _, err := tokens.Verify(issued.Token); err == nil || !strings.Contains(err.Error(), "expired") {
			t.Errorf("at its expiry: %v", err)
		}
	})
}
