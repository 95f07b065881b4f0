package enginetest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// leaky is an auction that gives one secret away.
type leaky struct {
	testgames.AuctionState
	Leak string
}

func (l *leaky) View(seat int, over bool) testgames.AuctionView {
	return l.AuctionState.View(seat, over || l.Leak == "view")
}

func (l *leaky) Apply(seat, card int, move *custom.Move) {
	l.AuctionState.Apply(seat, card, move)
	switch l.Leak {
	case "action":
		move.Tell("It is %d.", card)
	case "hand":
		move.Tell("%v are left.", l.Hands[seat-1])
	case "luck":
		move.Tell("The next card is %d.", move.Rand.IntN(50))
	}
}

func (l *leaky) Scores() []int {
	if l.Leak == "score" {
		return l.Bids
	}
	return l.Points
}

func TestLeaksOfACustomGameAreFound(t *testing.T) {
	for leak, want := range map[string]string{
		"none": "", "view": "a disguise shows", "score": "a disguise shows", "disguise": "changed no state",
		"action": "the story tells", "hand": "the story tells", "luck": "the story tells",
	} {
		game := custom.DefineWithSecrets(custom.Info{ID: "leaky", Rules: "Bid."}, func(_ struct{}, seats int, random *rand.Rand) *leaky {
			return &leaky{*testgames.StartAuction(testgames.AuctionConfig{Rounds: 3}, seats, random), leak}
		})
		r := &transcript{T: t}
		a := newAudit(r, game)
		a.disguise = disguiserOf[int, testgames.AuctionView](func(l *leaky, seat int, random *rand.Rand) {
			if leak != "disguise" {
				l.Disguise(seat, random)
			}
		})
		if passed := a.run(nil); passed != (want == "") || !strings.Contains(r.errors, want) {
			t.Errorf("%s: got %q, want %q", leak, r.errors, want)
		}
	}
}

// transcript keeps what the suite reports, without failing the test.
type transcript struct {
	*testing.T
	logs, errors string
}

func (r *transcript) Logf(format string, args ...any) { r.logs += fmt.Sprintf(format+"\n", args...) }
func (r *transcript) Errorf(format string, args ...any) {
	r.errors += fmt.Sprintf(format+"\n", args...)
}
