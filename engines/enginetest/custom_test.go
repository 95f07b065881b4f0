package enginetest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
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

// guessed is [leaky] with a guess in place of a disguise.
type guessed struct{ leaky }

type guessedView struct {
	testgames.AuctionView
	Cards int
	Leak  string
}

func (g *guessed) View(seat int, over bool) guessedView {
	view := g.AuctionState.View(seat, over || g.Leak == "view" || g.Leak == "spectator" && seat == 0)
	cards := 0
	if toBid := g.ToAct(); toBid != nil {
		cards = len(g.Hands[toBid[0]-1])
	}
	return guessedView{view, cards, g.Leak}
}

// Guess leaves the seat's own bid to chance too, since the view does not have it.
func (v guessedView) Guess(seat int, random *rand.Rand) *guessed {
	g := &guessed{leaky{*testgames.StartAuction(testgames.AuctionConfig{Rounds: v.Cards}, len(v.Points), random), v.Leak}}
	g.Shown, g.Prize, g.Points = v.Shown, v.Prize, v.Points
	for i, hand := range g.Hands {
		if !slices.Contains(v.ToBid, i+1) {
			g.Bids[i], g.Hands[i] = hand[0], hand[1:]
		}
	}
	g.Hands[seat-1] = v.Hand
	return g
}

func TestGuessFindsLeaks(t *testing.T) {
	for leak, want := range map[string]string{
		"none": "", "view": "Guess", "spectator": "what is public differs", "score": "what is public differs",
		"action": "the story tells", "hand": "the story tells", "luck": "the story tells",
	} {
		game := custom.DefineWithSecrets(custom.Info{ID: "leaky", Rules: "Bid."}, func(_ struct{}, seats int, random *rand.Rand) *guessed {
			return &guessed{leaky{*testgames.StartAuction(testgames.AuctionConfig{Rounds: 3}, seats, random), leak}}
		})
		r := &transcript{T: t}
		a := newAudit(r, game)
		a.check("play", forPlaying, func(t tester, share budget) string { return a.playGames(t, share, nil) })
		if passed := a.check("secrets", forSecrets, a.checkSecrets); passed != (want == "") || !strings.Contains(r.errors, want) {
			t.Errorf("%s: got %q, want %q", leak, r.errors, want)
		}
	}
}

// relay is a game of two teams that is as long as its config says. The seat after the one to
// act may cut in.
type relay struct {
	Moves int
	Fault string
}

func (r *relay) ToAct() []int {
	if r.Moves == 0 {
		return nil
	}
	return []int{1 + r.Moves%4}
}

func (r *relay) MayAct() []int {
	if r.Fault == "both" && r.Moves == 1 {
		return r.ToAct()
	}
	return []int{1 + (r.Moves+1)%4}
}

func (r *relay) Places() []int {
	if r.Fault == "split" {
		return []int{1, 2, 2, 1}
	}
	return []int{1, 2, 1, 2}
}

func (r *relay) View(int, bool) *relay        { return r }
func (r *relay) Apply(int, int, *custom.Move) { r.Moves-- }
func (*relay) Actions() []int                 { return []int{1, 2} }
func (*relay) Scores() []int                  { return make([]int, 4) }
func (*relay) Teams() []int                   { return []int{1, 2, 1, 2} }
func (*relay) AllActions() []int              { return []int{1, 2} }
func (r *relay) Observe(int) []byte           { return []byte{byte(r.Moves)} }

func TestCheckSamplesALongGameAndSaysSo(t *testing.T) {
	for game, want := range map[relay]string{
		{Moves: 1000}:              `(?s)[1-9]\d* of them out of turn.*from storage: \d{2,3} of \d+000 moves.*Training plays the same game: \d+ steps`,
		{Moves: 9, Fault: "split"}: "are one team, but have the places",
		{Moves: 9, Fault: "both"}:  "MayAct",
	} {
		r := &transcript{T: t}
		passed := Check(r, custom.DefineWithSecrets(custom.Info{ID: "relay", Rules: "Run.", MinSeats: 4}, func(struct{}, int, *rand.Rand) *relay { return new(game) }))
		if passed != (game.Fault == "") || !regexp.MustCompile(want).MatchString(r.logs+r.errors) {
			t.Errorf("%+v: passed is %v, with\n%s%s", game, passed, r.logs, r.errors)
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
