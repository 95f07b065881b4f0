package custom_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

func think(match engines.Match, seat engines.Seat, bot string) (string, error) {
	action, _, err := match.Think(context.Background(), engines.BotSeat{Seat: seat, Bot: bot})
	return nameOf(action), err
}

func heartsAfter(moves int) engines.Match {
	match := begin(testgames.Hearts, "{}", "")
	for range moves {
		match = must(try(match, must(think(match, match.ToAct()[0], "random"))))
	}
	return match
}

func TestSearchIsTheSameInGamesThatItsSeatCannotTellApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, moves := range []int{2, 9, 16, 27, 40} {
		match := heartsAfter(moves)
		seat := match.ToAct()[0]
		twin, _, err := match.Guess(seat, random)
		if err != nil || proto.Equal(twin.View(seat%4+1), match.View(seat%4+1)) {
			t.Fatalf("after %d moves the twin hides the same cards: %v", moves, err)
		}
		for _, bot := range []string{"easy", "medium"} {
			if a, b := must(think(match, seat, bot)), must(think(twin, seat, bot)); a != b {
				t.Errorf("after %d moves %s plays %s, and in the twin %s", moves, bot, a, b)
			}
		}
		if moves == 16 && !testing.Short() {
			if a, b := must(match.Hint(t.Context(), seat, nil)), must(twin.Hint(t.Context(), seat, nil)); fmt.Sprint(a) != fmt.Sprint(b) {
				t.Errorf("the hint is %v, and in the twin %v", a, b)
			}
		}
	}
}

func TestEvenEasyAvoidsPointsInHearts(t *testing.T) {
	end := must(begin(testgames.Hearts, "{}", "").PlayOut(t.Context(), []string{"easy", "random", "random", "random"}, nil))
	if own := end.Placings()[0]; own.Result != engines.Win || own.Score > 50 {
		t.Errorf("got %+v", end.Placings())
	}
}

// bet is decided by one move. Seats 1 and 3 are a team. Seat 2 is to act, and seat 1 may do so first.
type bet struct {
	// Odds are the chances, in percent, that each move wins for the first team.
	Odds   map[string]int
	Fault  string
	Winner int
}

var betting = custom.DefineWithSecrets(custom.Info{ID: "bet", Rules: "Bet.", MinSeats: 3}, func(config bet, _ int, _ *rand.Rand) *bet { return &config })

type betView struct {
	bet
	Seat int
}

func (b *bet) View(seat int, _ bool) betView { return betView{*b, seat} }
func (b *bet) Teams() []int                  { return []int{1, 2, 1} }
func (b *bet) ToAct() []int                  { return [][]int{{2}, nil, nil}[b.Winner] }

// Scores gives the first team's points to the seat that never acts.
func (b *bet) Scores() []int { return [][]int{{0, 0, 0}, {0, 1, 4}, {0, 1, 0}}[b.Winner] }

func (b *bet) MayAct() []int {
	if b.Fault == "both" {
		return []int{2}
	}
	return []int{1}
}

func (b *bet) Apply(_ int, action string, move *custom.Move) {
	if b.Winner = 2; move.Rand.IntN(100) < b.Odds[action] {
		b.Winner = 1
	}
}

func (v betView) Actions() []string { return [][]string{1: {"call"}, 2: {"a", "b", "c"}}[v.Seat] }

func (v betView) Guess(int, *rand.Rand) *bet {
	if v.Fault == "guess" {
		v.Odds["a"]++
	}
	return &v.bet
}

func TestBotOutOfTurnWeighsWaitingForItsTeam(t *testing.T) {
	for call, want := range map[int]string{90: "call", 10: ""} {
		match := begin(betting, fmt.Sprintf(`{"Odds": {"call": %d, "a": 50, "b": 50, "c": 50}}`, call), "")
		if got := must(think(match, 1, "medium")); got != want {
			t.Errorf("with odds of %d%% it plays %q, want %q", call, got, want)
		}
	}
	end, _, _ := begin(betting, `{"Odds": {"call": 100}}`, "").Act(1, move("call"))
	if got := fmt.Sprint(end.Placings()); got != "[{{WIN 0} 1 1} {{LOSS 1} 2 2} {{WIN 4} 1 1}]" {
		t.Errorf("got %s", got)
	}
}

// lottery wins a large prize once in very many draws, so the value of a ticket is hard to estimate.
type lottery struct{ Score, Draws int }

func (l *lottery) ToAct() []int                   { return [][]int{{1}, nil}[l.Draws] }
func (l *lottery) View(int, bool) *lottery        { return l }
func (l *lottery) Scores() []int                  { return []int{l.Score} }
func (l *lottery) Guess(int, *rand.Rand) *lottery { return l }
func (*lottery) Actions() []int                   { return []int{0, 1, 2, -1} }

func (l *lottery) Apply(_, ticket int, move *custom.Move) {
	if l.Draws++; ticket < 0 {
		l.Score = -100_000
	} else if drawn := move.Rand.IntN(1000); drawn/2 == ticket {
		l.Score = 1_000_000 * (drawn%2*2 - 1)
	}
}

func TestOnlyASureLossIsCalledAMistake(t *testing.T) {
	if testing.Short() {
		t.Skip("long searches are left out under -short")
	}
	game := custom.DefineWithSecrets(custom.Info{ID: "a", Rules: "Draw.", MaxSeats: 1}, func(struct{}, int, *rand.Rand) *lottery { return &lottery{} })
	for ticket, want := range map[string]engines.Verdict{"0": engines.Best, "1": engines.Best, "-1": engines.Blunder} {
		if grade := must(begin(game, "{}", "").Grade(t.Context(), 1, move(ticket), new(engines.History))); grade.Verdict != want || grade.Exact {
			t.Errorf("ticket %s has the grade %+v, want %v", ticket, grade, want)
		}
	}
}

func TestMistakeNamesItsMethodAndPosition(t *testing.T) {
	_, err := think(begin(betting, `{"Fault": "guess", "Odds": {"a": 1}}`, ""), 2, "easy")
	wantError(t, err, false, "after 0 moves, the rules of Bet are at fault: the method Guess contradicts the view of seat 2: the guessed state gives another view.Odds.a")
	for want, mistake := range map[string]func(){
		"after 0 moves, MayAct returned seat 2, which ToAct returned too": func() { begin(betting, `{"Fault": "both"}`, "") },
		`after 0 moves, the rules of A are at fault: for the move "a1", the method Picks`: func() {
			matchOf(&picked{Picked: board.Picks{IDs: []string{"x"}}}).Board(1)
		},
	} {
		if got := panicOf(mistake); !strings.Contains(got, want) {
			t.Errorf("got %.200q, want %q", got, want)
		}
	}
}

func TestPlayRandomlyPlaysTheGameOfPlayOut(t *testing.T) {
	for _, game := range []*engines.Game{testgames.Hearts, testgames.Auction, testgames.Heaps, betting} {
		for seed := range 4 {
			start := begin(game, "{}", fmt.Sprint(seed))
			var slow, fast []engines.Seat
			want := must(start.PlayOut(t.Context(), slices.Repeat([]string{"random"}, game.Info().DefaultSeats), func(m engines.Move) { slow = append(slow, m.Seat) }))
			got := must(start.PlayRandomly(t.Context(), func(seat engines.Seat) { fast = append(fast, seat) }))
			if !slices.Equal(slow, fast) || !reflect.DeepEqual(must(want.Snapshot()), must(got.Snapshot())) {
				t.Errorf("%s with the seed %d ends as %v, want %v", game.Info().ID, seed, got.View(1), want.View(1))
			}
		}
	}
}
