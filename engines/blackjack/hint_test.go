package blackjack

import (
	"context"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/parlor-games/parlor/engines/blackjack/internal/odds"
	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

// checkValues checks rows of rules, hand, up card, and the values of standing
// and of hitting, against the hints and grades of a game in which that hand is held.
func checkValues(t *testing.T, rows [][]string) {
	t.Helper()
	for _, row := range rows {
		hand, up := row[1], strings.Replace(row[2], "T", "K", 1)
		g := stacked(t, `{"rules": "`+strings.ToUpper(row[0])+`"}`, hand, up+"?")
		hint := g.play("DEAL" + strings.Repeat(" HIT", len(hand)-2)).hint()
		for i, move := range []pb.Action_Move{pb.Action_STAND, pb.Action_HIT} {
			want, err := strconv.ParseFloat(row[3+i], 64)
			if got := hinted(t, hint, move); err != nil || !(math.Abs(got-want) <= 1e-8) || !hint.Exact {
				t.Errorf("%v: %s is worth %.9f, and exact is %v (%v)", row, move, got, hint.Exact, err)
			}
			if grade := g.grade(move.String()); !(math.Abs(grade.Value-want) <= 1e-8) || !grade.Exact {
				t.Errorf("%v: %s has the grade %+v", row, move, grade)
			}
		}
		if hint.Options[0].Value < hint.Options[1].Value {
			t.Errorf("%v: the better move of %v is not first", row, hint)
		}
		if best := g.botMove("best").GetMove(); hinted(t, hint, best) != hint.Options[0].Value {
			t.Errorf("%v: best plays %s against the hint %v", row, best, hint)
		}
	}
}

func TestHintsGiveKnownValues(t *testing.T) {
	checkValues(t, [][]string{
		{"simplified", "AA", "A", "-0.773136390", "-0.176961609"},
		{"simplified", "6T", "T", "-0.580261907", "-0.422370686"},
		{"house", "AA", "A", "-0.773136390", "-0.422924083"},
		{"house", "6T", "T", "-0.580261907", "-0.605151942"},
		{"simplified", "AAA5", "A", "-0.416465564", "0.307472840"},
		{"house", "AA2T", "A", "-0.778889388", "-0.665699865"},
	})
}

// These hands are not in the reference data. A separate program enumerated them,
// card by card, from the rules as the game's page gives them.
func TestHintsAndGradesAgreeWithValuesWorkedOutSeparately(t *testing.T) {
	checkValues(t, [][]string{
		{"simplified", "456", "7", "-0.480900515", "-0.248236946"},
		{"house", "456", "7", "-0.480900515", "-0.477846286"},
		{"simplified", "A234", "T", "0.451246106", "0.871660672"},
		{"house", "2345", "6", "-0.070170831", "-0.359817831"},
		{"house", "379", "9", "-0.123972712", "-0.704402664"},
		{"simplified", "348", "2", "-0.281247109", "-0.235331351"},
	})
}

func TestHintsAndGradesGiveEveryReferenceValue(t *testing.T) {
	folder := os.Getenv("PARLOR_REFERENCE_DATA")
	if folder == "" {
		t.Skip("set PARLOR_REFERENCE_DATA to a folder that holds blackjack-values.csv")
	}
	file, err := os.Open(filepath.Join(folder, "blackjack-values.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("read %d rows: %v", len(rows), err)
	}
	checkValues(t, rows[1:])
	t.Logf("checked %d positions", len(rows)-1)
}

func TestDealIsWorthTheExpectationOfBestPlay(t *testing.T) {
	if testing.Short() {
		t.Skip("it enumerates every round")
	}
	for _, c := range []struct {
		config       string
		want, within float64
		exact        bool
	}{
		{simplified, +0.063803388, 1e-9, true},
		{house, -0.123389203, 1e-9, true},
		{casino(), -0.00405 * 2, 0.00005 * 2, false}, // an edge of 0.40% to 0.41%, on a bet of 2
	} {
		hint := start(t, c.config, "").hint()
		if got := hinted(t, hint, pb.Action_DEAL); !(math.Abs(got-c.want) <= c.within) || hint.Exact != c.exact {
			t.Errorf("%s: DEAL is worth %.9f, and exact is %v; want %.9f and %v", c.config, got, hint.Exact, c.want, c.exact)
		}
		if got := hinted(t, hint, pb.Action_QUIT); got != 0 {
			t.Errorf("%s: QUIT is worth %v, want 0", c.config, got)
		}
	}
}

// The figures are from the Wizard of Odds, Blackjack Appendix 9.
func TestHintsMatchPublishedValuesOfATableWithoutAPeek(t *testing.T) {
	config := casino(`"dealerHitsSoft17": true, "dealerPeeks": false`)
	for hand, values := range map[string][3]float64{
		"A2": {-0.722356, -0.379910, -1.024099},
		"65": {-0.720879, -0.235772, -0.535879},
	} {
		hint := stacked(t, config, hand, "A?").play("DEAL DECLINE").hint()
		for i, move := range []pb.Action_Move{pb.Action_STAND, pb.Action_HIT, pb.Action_DOUBLE} {
			if got := hinted(t, hint, move) / 2; !(math.Abs(got-values[i]) <= 1e-6) {
				t.Errorf("%s with %s against an ace is worth %.6f bets, want %.6f", move, hand, got, values[i])
			}
		}
	}
}

func TestHintIsExactUnlessASplitBearsOnIt(t *testing.T) {
	for _, c := range []struct {
		config, hand, dealer, moves string
		exact                       bool
	}{
		{casino(), "T6", "K9", "DEAL", true},
		{casino(), "T6", "A9", "DEAL", true},
		{casino(`"penetration": 75`), "T6", "K9", "DEAL", true},
		{casino(), "88", "K9", "DEAL", false},
		{casino(), "88", "A9", "DEAL", false},
		{casino(`"maxHands": 1`), "88", "K9", "DEAL", true},
		{casino(`"points": 2`), "88", "K9", "DEAL", true},
		{casino(), "88T", "K9", "DEAL SPLIT", false},
		{casino(), "88T7", "K9", "DEAL SPLIT STAND", true},
	} {
		if got := stacked(t, c.config, c.hand, c.dealer).play(c.moves).hint().Exact; got != c.exact {
			t.Errorf("%v: exact is %v", c, got)
		}
	}
}

func TestHintOfASplitHandKnowsTheCardsOfTheOther(t *testing.T) {
	// Either way the player holds 8-7 against a ten, with 8-5-4-3 out of the deck.
	config := casino(`"decks": 1, "penetration": 50`)
	split := stacked(t, config, "885437", "K9").play("DEAL SPLIT HIT HIT STAND")
	counted := stacked(t, casino(`"decks": 1, "penetration": 50, "surrender": true`), "85", "43").play("DEAL SURRENDER")
	counted.stack("8K79")
	counted.play("DEAL")
	for _, move := range []pb.Action_Move{pb.Action_HIT, pb.Action_STAND, pb.Action_DOUBLE} {
		if got, want := hinted(t, split.hint(), move), hinted(t, counted.hint(), move); !(math.Abs(got-want) < 1e-12) {
			t.Errorf("%s is worth %v, want %v", move, got, want)
		}
	}
}

func TestHintCountsTheCardsBeforeACutCard(t *testing.T) {
	randomGames(t, 20, func(g *game) {
		config, state := g.setup.Config.(*pb.Config), g.state()
		dealtBefore := int(state.Dealt)
		if state.ActiveHand > 0 {
			dealtBefore -= cardsInPlay(state)
		}
		want := odds.Decks(int(config.GetDecks()))
		want.Remove(recast[table.Card](state.Shoe[:dealtBefore])...)
		if got := shoeLeft(tableRules(config), g.seen()); got != want {
			t.Fatalf("{%v}: counted %v, want %v", config, got, want)
		}
	})
}

func TestHintInsuresWhenTheShoeIsRichInTens(t *testing.T) {
	g := start(t, casino(`"decks": 1, "penetration": 75, "surrender": true`), "")
	g.stack("2345" + "2345" + "9A8K")
	hint := g.play("DEAL SURRENDER DEAL SURRENDER DEAL:10").hint()
	const want = 5 * (2*16.0 - 25) / 41 // 16 of the 41 unseen cards win 2 to 1
	if got := hinted(t, hint, pb.Action_INSURE) - hinted(t, hint, pb.Action_DECLINE); !(math.Abs(got-want) < 1e-12) {
		t.Errorf("insurance adds %v, want %v", got, want)
	}
}

func TestHintIsNotExactWhereTheShoeMayRunOut(t *testing.T) {
	g, inexact := start(t, casino(`"decks": 1, "penetration": 90, "maxHands": 1, "maxRounds": 60`), ""), 0
	for !g.match.Over() {
		if view := g.view(); view.GetCardsLeft() < 12 || view.GetPhase() == pb.View_PLAYING {
			hint := g.hint()
			for _, option := range hint.Options {
				if math.IsNaN(option.Value) || math.IsInf(option.Value, 0) {
					t.Fatalf("at {%v} the hint is %v", view, hint)
				}
			}
			if view.GetCardsLeft() == 0 && hint.Exact {
				t.Errorf("at {%v} the hint claims to be exact", view)
			}
			if !hint.Exact {
				inexact++
			}
		}
		g.act(g.botMove("dealer"))
	}
	if inexact == 0 {
		t.Error("every hint was exact")
	}
}

func TestHintOutOfTimeLeavesOutSplits(t *testing.T) {
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	hint, err := start(t, casino(`"decks": 1`), "").match.Hint(late, player, nil)
	if err != nil {
		t.Fatal(err)
	}
	unsplit := start(t, casino(`"decks": 1, "maxHands": 1`), "").hint()
	if got, want := hinted(t, hint, pb.Action_DEAL), hinted(t, unsplit, pb.Action_DEAL); got != want || hint.Exact || !unsplit.Exact {
		t.Errorf("got %v, want the values of %v, not exact", hint, unsplit)
	}
}

func TestCancelledHintFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := start(t, casino(), "").match.Hint(ctx, player, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}
