package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// finished plays moves in a session of people, each for the first seat that is to act. If
// that does not end the game, seat 1 resigns. It returns the address of the replay.
func finished(t *testing.T, server *parlortest.Server, request string, moves ...string) string {
	t.Helper()
	client, create := parlorv1.NewSessionServiceClient(server.Conn), new(parlorv1.CreateSessionRequest)
	if err := protojson.Unmarshal([]byte(request), create); err != nil {
		t.Fatal(err)
	}
	made, err := client.CreateSession(t.Context(), create)
	if err != nil {
		t.Fatal(err)
	}
	session, tokens := made.GetSession(), made.GetTokens()
	for _, move := range moves {
		token := tokens[session.GetToAct()[0]-1].GetToken()
		acted, err := client.Act(t.Context(), &parlorv1.ActRequest{Id: session.GetId(), Text: move}, goclient.Token(token))
		if err != nil {
			t.Fatalf("%s: %v", move, err)
		}
		session = acted.GetSession()
	}
	if session.GetOutcome() == nil {
		if _, err := client.ResignSession(t.Context(), &parlorv1.ResignSessionRequest{Id: session.GetId()}, goclient.Token(tokens[0].GetToken())); err != nil {
			t.Fatal(err)
		}
	}
	return server.URL + "/sessions/" + session.GetId() + "/replay"
}

// atStep waits until a replay has drawn a step.
func (p *page) atStep(version int) {
	p.t.Helper()
	p.see(fmt.Sprintf(`.replay[data-version="%d"]:not([data-pending])`, version), "")
}

func (p *page) graded() {
	p.t.Helper()
	await[bool](p, `$(".replay .progress:empty") !== null`)
}

const annAndBo = `"seats": [{"name": "Ann"}, {"name": "Bo"}]`

func TestReplayShowsABlunderAndADoubleClickForksOnce(t *testing.T) {
	server := serve(t)
	p := open(t, server.URL+"/games/connect_four")
	p.start("name1", "Ann", "seat2", "here", "name2", "Bo", "opening", "4455")
	p.move(column(1))
	p.click(".resign")
	p.click("dialog .danger")
	p.click("a.review")
	p.atStep(1)
	p.want(".disc[data-seat]", 4)
	p.click(column(2))
	p.see(".refusal", "This is a replay")

	p.keys(kb.ArrowRight)
	p.see(".headline", "Ann made a blunder: column 3 was best. Score: +18 against")
	p.want(column(1)+"[data-mark=played]", 1)
	p.want(column(3)+"[data-mark=better]", 1)
	p.see(`.summary[data-seat="1"]`, "1 blunder")
	p.keys(kb.End)
	p.see(".headline", "Ann wins! Bo resigned.")
	p.want("[data-mark]", 0)
	p.want("[name=fork]:disabled", 1)

	// Quick clicks each turn a step.
	p.click("[name=previous]")
	p.pressAgain()
	p.atStep(1)
	p.click("[name=next-fault]")
	await[bool](p, `location.search === "?step=2"`)
	p.do(chromedp.Reload())
	p.atStep(2)

	p.see("#outlook", "Ann and Bo keep their seats.")
	p.click("[name=fork]")
	p.pressAgain()
	p.see(".table:not(.replay) .headline", "Bo, your turn")
	p.see(`.seats [data-seat="1"]`, "Annhere")
	p.see(`.disc[data-seat="1"]`, "")
	p.see(labelled("Column 1")+` .disc[data-seat="1"]`, "")
	if forks := await[[]int](p, `[performance.getEntriesByType("resource").filter((e) => e.name.endsWith(":fork")).length]`)[0]; forks != 1 {
		t.Errorf("a double click made %d forks", forks)
	}
}

func TestTryAgainGoesOnFromBeforeTheMistake(t *testing.T) {
	p := open(t, finished(t, serve(t), `{"config": {"connectFour": {"opening": "4455"}}, `+annAndBo+`}`, "1")+"?step=2")
	p.see("#outlook", "You play for Ann. The bot “medium” plays for Bo. “Try again” starts from before this move, with you for Ann.")
	p.click("[name=retry]:enabled")
	p.see(".headline", "Your turn")
	p.want(".disc[data-seat]", 4)
}

func TestABotsMistakeIsNotOfferedToTryAgain(t *testing.T) {
	p := open(t, serve(t).URL+"/games/connect_four")
	p.start("seat2", "bot:random", "opening", "445", "seed", "a")
	p.turn()
	p.click(".resign")
	p.click("dialog .danger")
	p.click("a.review")
	p.graded()
	p.click("[name=next-fault]")
	p.see(".headline", "random made a")
	p.want("[name=retry]:disabled", 1)
	p.see("#outlook", "You keep your seat.")
	p.click("[name=fork]")
	p.see(`.table:not(.replay) .seats [data-seat="1"]`, "you")
	p.see(`.seats [data-seat="2"]`, "random")
}

func TestReplayNamesNoShipThatTheShooterWasNotTold(t *testing.T) {
	config := `"config": {"battleship": {"announceSunk": false, "fleet": [{"name": "skiff", "length": 2}, {"name": "yawl", "length": 2}]}}`
	moves := []string{"place skiff A1 h", "place yawl A3 h", "place skiff A1 h", "place yawl A3 h", "A1", "B1"}
	p := open(t, finished(t, serve(t), `{`+config+`, `+annAndBo+`}`, moves...)+"?step=7&seat=1")
	p.see(".headline strong", "Ann fired at B1")
	if told := p.text(".headline strong") + p.text(".steps [aria-current]"); strings.Contains(told, "skiff") {
		t.Errorf("the shooter is told %q", told)
	}
	// Every step has words, even one that was a secret from the viewer.
	if steps := p.text(".steps"); strings.Contains(steps, "…") || p.count(".steps span:empty") > 0 {
		t.Errorf("a step has no words: %s", steps)
	}
	// The owner knew.
	p.click(`.viewers [value="2"]`)
	p.see(".steps", "Ann sank the skiff.")

	// The bar sticks to the foot of a short window, and still covers no part of the chart.
	p.phone(375, 500)
	await[bool](p, `$(".transport").getBoundingClientRect().bottom <= $(".swing").getBoundingClientRect().top`)
}

func TestBattleshipReplayShowsWhatEachSeatKnew(t *testing.T) {
	p := open(t, finished(t, serve(t), `{"game": "battleship", "seed": "a", `+annAndBo+`}`, "auto", "auto", "A1")+"?step=4")
	p.phone(390, 720)
	p.see(".headline", "Ann fired at A1")
	p.see("[data-mark=better]", "")
	p.want(`[aria-label="Bo’s fleet"] [data-mark=better]`, 1)
	p.want(".waters .hull", 0)
	for seat, name := range []string{"Ann", "Bo"} {
		p.click(fmt.Sprintf(`.viewers [value="%d"]`, seat+1))
		p.see(`[aria-label="`+name+`’s fleet"] .hull`, "")
		p.want(".waters .hull", 5)
	}
	p.keys(kb.Home)
	p.atStep(1)
	p.want(".dock", 0)
}

func TestMemoryReplayShowsTheCardsThatHadBeenSeen(t *testing.T) {
	p := open(t, finished(t, serve(t), `{"config": {"memory": {"pairs": 8}}, "seed": "a", `+annAndBo+`}`, "1", "2", "3", "1")+"?step=3")
	p.see(".headline", "found no pair")
	p.want(".memory .up", 2)
	p.keys(kb.ArrowRight)
	p.atStep(4)
	p.want(".memory .up", 1)
	p.want("[data-seen]", 3)
	p.keys(kb.Home)
	p.atStep(1)
	p.want("[data-seen], .memory .up", 0)
}

func TestBlackjackReplayNamesTheBetterMove(t *testing.T) {
	p := open(t, finished(t, serve(t), `{"config": {"blackjack": {"rules": "CASINO", "decks": 2}}, "seed": "split32"}`, "deal 10", "stand")+"?step=3")
	p.see(".choices [data-mark=played]", "Stand")
	p.see(".choices [data-mark=better]", "")
	p.keys(kb.ArrowLeft)
	p.atStep(2)
	p.want(".choices .button", 0)
	p.want(`[aria-label=Dealer] .card:not([data-rank])`, 1)
}

func TestLongReplayFetchesOnlyTheViewsThatItShows(t *testing.T) {
	// The first cell, then 1,200 marks, then a cell that is sure to be a mine.
	moves := append([]string{"A1"}, strings.Split(strings.Repeat("flag I9,unflag I9,", 600)+"I9", ",")...)
	p := open(t, finished(t, serve(t), `{"game": "minesweeper", "seed": "s118"}`, moves...))
	p.atStep(1)
	p.graded()
	p.enter("step", "1101")
	p.see(".steps [aria-current]", "flagged I9.")
	p.see(labelled("I9")+`[data-symbol="F"]`, "")
	p.want(".steps li", 200)
	if calls := await[[]int](p, `[performance.getEntriesByType("resource").filter((e) => e.name.includes("views=true")).length]`)[0]; calls != 2 {
		t.Errorf("two places took %d calls for views", calls)
	}
}

func TestRunningGameHasNoReplay(t *testing.T) {
	p := open(t, serve(t).URL+"/games/minesweeper")
	p.start()
	p.visit(p.address() + "/replay")
	p.see(".problem", "not over")
}
