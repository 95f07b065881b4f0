package web_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/service"
)

// snap is a game of two teams with hands of 13 cards. The seats play cards in turn. Once a card
// lies on the table, any other seat may call "snap", which wins the game for its team.
type snap struct {
	Hands  [4][]string
	Table  []string
	Winner int
}

type snapView struct {
	Hand, Table []string
	Counts      [4]int
	OnTurn      bool
}

func withSnap(config *service.Config) {
	info := custom.Info{ID: "snap", MinSeats: 4, MaxSeats: 4, Rules: "Play a card, or call snap out of turn."}
	config.Games = append(config.Games, custom.DefineWithSecrets(info, func(struct{}, int, *rand.Rand) *snap {
		s := new(snap)
		for i, suit := range []rune("♠♥♦♣") {
			for rank := range strings.FieldsSeq("2 3 4 5 6 7 8 9 10 J Q K A") {
				s.Hands[i] = append(s.Hands[i], rank+string(suit))
			}
		}
		return s
	}))
}

func (s *snap) Teams() []int { return []int{1, 2, 1, 2} }

func (s *snap) ToAct() []int {
	if s.Winner != 0 || len(s.Table) == 52 {
		return nil
	}
	return []int{1 + len(s.Table)%4}
}

func (s *snap) MayAct() []int {
	if len(s.Table) == 0 {
		return nil
	}
	return slices.DeleteFunc([]int{1, 2, 3, 4}, func(seat int) bool { return seat == 1+len(s.Table)%4 })
}

func (s *snap) View(seat int, _ bool) snapView {
	view := snapView{Table: s.Table, OnTurn: slices.Contains(s.ToAct(), seat)}
	for i, hand := range s.Hands {
		if view.Counts[i] = len(hand); i+1 == seat {
			view.Hand = hand
		}
	}
	return view
}

func (s *snap) Apply(seat int, action string, move *custom.Move) {
	move.Tell("{seat:%d} chose %s.", seat, action)
	if action == "snap" {
		s.Winner = seat
		return
	}
	card := strings.Fields(action)[1]
	s.Hands[seat-1] = slices.DeleteFunc(s.Hands[seat-1], func(held string) bool { return held == card })
	s.Table = append(s.Table, card)
}

func (s *snap) Scores() []int {
	scores := make([]int, 4)
	if s.Winner != 0 {
		scores[s.Winner-1], scores[(s.Winner+1)%4] = 1, 1
	}
	return scores
}

// Actions offers each card in two ways, so that a pick waits for a button.
func (v snapView) Actions() (actions []string) {
	if !v.OnTurn {
		return []string{"snap"}
	}
	for _, card := range v.Hand {
		actions = append(actions, "play "+card, "slam "+card)
	}
	return actions
}

func (snapView) Picks(action string) board.Picks { return board.Picks{IDs: strings.Fields(action)[1:]} }

func (v snapView) Board(seat int) (areas []board.Area) {
	cards := func(names []string) (pieces []board.Piece) {
		for _, name := range names {
			pieces = append(pieces, board.Piece{ID: name, Shape: board.Card, Label: name, FaceDown: name == ""})
		}
		return pieces
	}
	for i, count := range v.Counts {
		if i+1 != seat {
			areas = append(areas, board.Area{ID: fmt.Sprint("hand", i+1), Title: "Hand", Seat: i + 1, Pieces: cards(make([]string, count))})
		}
	}
	return append(areas,
		board.Area{ID: "table", Title: "Table", Layout: board.Pile, Pieces: cards(v.Table)},
		board.Area{ID: "own", Title: "Hand", Seat: seat, Pieces: cards(v.Hand)})
}

func TestHandOfThirteenFitsAPhoneAndABotCanBeInterrupted(t *testing.T) {
	p := open(t, serve(t, withSnap).URL+"/games/snap")
	p.phone(375, 667)
	if pause := await[string](p, `$("[name=botPause]")?.value`); pause != "1.5" {
		t.Errorf("bots wait %s s by default", pause)
	}
	p.start("botPause", "60", "timeBank", "600")
	p.click(piece("A♠"))
	p.wantInView("[name=undo], .offers button")
	p.move(offer("play A♠"))
	p.see(".headline", "You may act out of turn.")
	p.move(offer("snap"))
	p.see(".headline", "Your team wins!")
	p.see(".seats [data-seat='3']", "1st, team\u00a01")
	if calls := p.text(".calls"); !strings.Contains(calls, `"text":"snap","ifVersion":2`) {
		t.Errorf("the move was not tied to its position:\n%s", calls)
	}
}

func TestPersonAtASharedScreenTakesItOverToActOutOfTurn(t *testing.T) {
	p := open(t, serve(t, withSnap).URL+"/games/snap")
	p.start("name1", "Ann", "seat2", "here", "name2", "Bo", "seat4", "here", "name4", "Di", "botPause", "60")
	p.click(".handover button")
	p.click(piece("2♠"))
	p.click(offer("play 2♠"))
	p.see(".handover", "Bo")
	p.click(".interrupters [value='4']")
	p.see(".handover", "Di")
	p.click(".handover button")
	p.see(".headline", "Di may act out of turn.")
	p.see(".interrupters", "Back to Bo")
	p.want(piece("2♥"), 0)
	p.click(offer("snap"))
	p.see(".headline", "Bo and Di win!")
}

func TestEachSeatsClockRunsOnADeviceWhoseClockIsOffAndALeaverIsAway(t *testing.T) {
	url := serve(t).URL
	host := open(t, url+"/games/connect_four")
	await[bool](host, `(Date.now = ((real) => () => real() + 3600_000)(Date.now), true)`)
	host.start("name1", "Ann", "seat2", "open", "timeBank", "3000", "increment", "300")
	host.see(".cover", "50 minutes in all plus 5 minutes for each move")
	// Bo joins and never connects.
	post[created](t, strings.Replace(host.address(), "/sessions/", "/v1/sessions/", 1)+":join", `{"name": "Bo"}`)
	host.see(".seats .away", "Boaway")
	host.see("[data-seat='1'] .seat-clock[data-running]", "49:")
	host.see("[data-seat='2'] .seat-clock:not([data-running])", "50:00")
	time.Sleep(time.Second) // the bank is shown rounded up, so a quicker move would leave 55:00
	host.move(column(1))
	host.see("[data-seat='1'] .seat-clock:not([data-running])", "54:")
	host.see("[data-seat='2'] .seat-clock[data-running]", "49:")
}

func TestLargeTableIsLeftByOneAndFilledWithBots(t *testing.T) {
	url := serve(t).URL
	const terms = `{"game": "memory", "seats": 4, "ranked": true, "turnLimit": "60s", "fillBot": "average", "waitLimit": "15s"}`
	p := open(t, url+"/match/memory?seats=4", refused, unauthorized)
	p.phone(375, 667)
	p.click("[name=fillBot]")
	p.seek("Ann")
	p.see(".waiting", "Looking for 3 players…If nobody comes for 15 seconds, bots take the empty seats.")
	bo := "Bearer " + newGuest(t, url, `{"name": "Bo"}`).Token
	id := post[created](t, url+"/v1/sessions:match", terms, "Authorization", bo).Session.ID
	p.see(".waiting", "Looking for 2 players")
	p.do(chromedp.Reload())
	p.see(".waiting", "Looking for 2 players")
	p.click(".waiting button")
	await[bool](p, `fetch(%s).then((r) => r.json()).then(({session}) => session.status === "WAITING" && session.seats.map((s) => s.name).join("") === "Bo")`, "/v1/sessions/"+id)

	// The page's own terms would take over a minute to get this far.
	const brief = `{"game": "memory", "seats": 3, "ranked": true, "turnLimit": "0.2s", "fillBot": "random", "waitLimit": "1s"}`
	p.visit(url + "/sessions/" + post[created](t, url+"/v1/sessions:match", brief, "Authorization", "Bearer "+p.guest().Token).Session.ID)
	p.see(".headline", "The game was called off You never moved, so nobody loses.")
	p.see(".seats", "bot")
}

func TestMoveWhoseAnswerIsLostWithTheSocketIsPlayedOnce(t *testing.T) {
	url := serve(t).URL
	network := networkTo(t, url)
	p := open(t, network.URL+"/games/minesweeper")
	p.start()
	p.see(".moves", "The game started.")
	id := p.address()[strings.LastIndex(p.address(), "/"):]
	release := network.loseAnswers(sockets)
	p.click(labelled("A1"), chromedp.ButtonRight)
	await[bool](p, `fetch(%s).then((r) => r.json()).then(({session}) => session.version === 2)`, "/v1/sessions"+id)
	release()
	p.see(".table[data-version='2']:not([data-pending])", "Mines left9")
	p.want(".notes .refusal:not(:empty)", 0)
	await[bool](p, `$(".calls").textContent.includes("WebSocket actplayed")`)
}
