package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/engines/grid"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// heap is both the config and the state of a game that describes no board.
type heap struct {
	Sticks int `json:"sticks"`
	Moves  int `json:"moves,omitempty"`
}

func (h *heap) Configure() error {
	if h.Sticks == 0 {
		h.Sticks = 7
	}
	return nil
}

func (h *heap) ToAct() int {
	if h.Sticks == 0 {
		return 0
	}
	return 1 + h.Moves%2
}

func (h *heap) Actions() []int { return []int{1, 2}[:min(2, h.Sticks)] }
func (h *heap) Apply(take int) { h.Sticks, h.Moves = h.Sticks-take, h.Moves+1 }
func (h *heap) String() string { return fmt.Sprintf("<b>%d</b> sticks", h.Sticks) }

func (h *heap) Scores() []int {
	scores := []int{0, 0}
	if h.Sticks == 0 {
		scores[1-h.Moves%2] = 1
	}
	return scores
}

func withSticks(config *service.Config) {
	info := custom.Info{ID: "sticks", Rules: "Take 1 or 2. Whoever takes the last stick wins."}
	config.Games = append(config.Games, custom.Define(info, func(start heap, _ int) *heap { return &start }))
}

// noughts is tic-tac-toe. Each cell has the seat that marked it.
type noughts struct {
	Cells [9]int
	Marks int
}

var square = grid.Grid{Columns: 3, Rows: 3}

func (n *noughts) ToAct() int {
	if n.Marks == 9 || slices.Contains(n.Scores(), 1) {
		return 0
	}
	return 1 + n.Marks%2
}

func (n *noughts) Actions() (free []string) {
	for i, seat := range n.Cells {
		if seat == 0 {
			free = append(free, square.ID(grid.Cell(i)))
		}
	}
	return free
}

func (n *noughts) Apply(cell string) {
	n.Cells[int(cell[0]-'a')+3*int(cell[1]-'1')] = 1 + n.Marks%2
	n.Marks++
}

func (n *noughts) Scores() []int {
	scores := []int{0, 0}
	for _, line := range [][2]int{{1, 1}, {4, 1}, {7, 1}, {3, 3}, {4, 3}, {5, 3}, {4, 2}, {4, 4}} {
		middle, stride := line[0], line[1]
		if seat := n.Cells[middle]; seat != 0 && n.Cells[middle-stride] == seat && n.Cells[middle+stride] == seat {
			scores[seat-1] = 1
		}
	}
	return scores
}

func (n *noughts) Board(int) []board.Area {
	return []board.Area{square.Area("cells", func(c grid.Cell) board.Piece {
		return board.Piece{Label: []string{"", "X", "O"}[n.Cells[c]], Color: board.SeatColor(n.Cells[c])}
	})}
}

func withAddedGames(config *service.Config) {
	info := custom.Info{ID: "noughts", Title: "Tic-tac-toe", Rules: "Three in a line win."}
	config.Games = append(config.Games, testgames.Cards(), custom.Define(info, func(struct{}, int) *noughts { return new(noughts) }))
}

func piece(id string) string { return fmt.Sprintf(`[data-piece=%q]`, id) }

func offer(text string) string { return fmt.Sprintf(`.offers [value=%q]`, text) }

// hand waits for the page's turn, and returns the ids of its cards.
func (p *page) hand() []string {
	p.t.Helper()
	p.turn()
	return await[[]string](p, `$$(".area:last-child [data-piece]").map((e) => e.dataset.piece)`)
}

func TestTicTacToeIsPlayedAndReplayedByItsCells(t *testing.T) {
	p := open(t, serve(t, withAddedGames).URL+"/games/noughts")
	p.start("name1", "Ann", "seat2", "here", "name2", "Bo", "hints", "ALLOWED")
	// The game has no secrets, so nobody is asked to pass the screen.
	for _, cell := range []string{"a1", "b1", "b2", "c1"} {
		p.move(piece(cell))
	}
	p.see(".moves", "Bo played c1.")
	p.click(piece("a1"))
	p.see(".notes .refusal", "No move starts with that piece.")
	p.click(".hints")
	p.see(piece("c3")+"[data-value]", "")
	p.want("[data-value]", 5)
	p.want("[data-piece][data-best]", 1)
	p.move(piece("c3"))
	p.see(".headline", "Ann wins!")
	p.wantMovesSent(5)

	p.click("a.review")
	p.atStep(1)
	p.want(".piece .caption", 0)
	p.graded()
	p.click("[name=next-fault]")
	p.see(".headline", "Bo played b1. Bo made a blunder: b2 was best.")
	p.see(piece("b1")+" [data-mark=played]", "O")
	p.want(piece("b2")+" [data-mark=better]", 1)
	p.click(piece("c3"))
	p.see(".refusal", "This is a replay")
	p.keys(kb.End)
	p.see(piece("c3"), "X")
	p.want(".piece .caption", 5)
}

func TestAddedGamesComeFirstInTheMenu(t *testing.T) {
	p := open(t, serve(t, withAddedGames).URL)
	p.see(".menu", "Battleship")
	ids := await[[]string](p, `[...document.querySelectorAll(".menu > li")].map((card) => card.dataset.game)`)
	if want := " blackjack connect_four memory minesweeper battleship"; !strings.HasSuffix(strings.Join(ids, " "), want) {
		t.Errorf("the menu has %v; want the added games, and then%s", ids, want)
	}
}

func TestCardsArePickedOneOrSeveral(t *testing.T) {
	url := serve(t, withAddedGames).URL
	for name, prepare := range map[string]func(*page){"mouse": func(*page) {}, "phone": func(p *page) { p.phone(375, 667) }} {
		t.Run(name, func(t *testing.T) {
			p := open(t, url+"/games/cards")
			prepare(p)
			p.start("botPause", "0")

			// Two moves have the same pick.
			hand := p.hand()
			p.click(piece(hand[0]))
			p.see(offer("play "+hand[0]), "")
			await[bool](p, `$(".foot").getBoundingClientRect().bottom + scrollY <= innerHeight && document.documentElement.scrollWidth <= innerWidth`)
			p.move(offer("toss " + hand[0]))
			p.see(".moves", "You reached 0 points.")

			// The order tells which card goes on which.
			hand = p.hand()
			p.click(piece(hand[0]))
			p.click("[name=undo]")
			p.want("[aria-selected]", 0)
			p.click(piece(hand[2]))
			p.click(piece(hand[1]))
			p.want(offer("stack "+hand[1]+" on "+hand[2]), 0)
			p.move(offer("stack " + hand[2] + " on " + hand[1]))

			// A set is picked in any order, and any of it can be put back.
			hand = p.hand()
			for _, card := range []int{3, 0, 2, 0, 1} {
				p.click(piece(hand[card]))
			}
			p.see(".picks", "3 of 3 picked")
			p.click(piece(hand[0]))
			p.see(".notes .refusal", "Choose a move below, or undo a pick.")
			p.move(offer("trade " + strings.Join(hand[1:], " ")))
			p.see(".table[data-status=FINISHED]", "")
			p.wantMovesSent(3)
		})
	}
}

func TestCardsArePlayedByKeys(t *testing.T) {
	p := open(t, serve(t, withAddedGames).URL+"/games/cards")
	p.start("botPause", "0")
	hand := p.hand()
	focused := func(selector string) {
		t.Helper()
		await[bool](p, `document.activeElement.matches(%s)`, selector)
	}
	for !await[[]bool](p, `[document.activeElement.matches(%s)]`, piece(hand[0]))[0] {
		p.keys(kb.Tab)
	}
	p.keys(kb.Enter + kb.ArrowRight + kb.Enter + kb.Backspace)
	p.see(".picks", "1 picked")
	// Escape leaves the table only when there is no pick to undo.
	p.keys(kb.Escape)
	p.want("[aria-selected]", 0)
	p.keys(kb.Enter + kb.ArrowRight + kb.Enter + kb.ArrowRight + kb.Enter)
	focused(offer("trade " + strings.Join(hand[1:], " ")))
	p.keys(kb.Enter)
	p.see(".moves", "You laid down")
	p.see(".table[data-version='3']", "")
	focused(".general button")
}

func TestCardGlidesToThePile(t *testing.T) {
	p := open(t, serve(t, withAddedGames).URL+"/games/cards")
	p.prefer("no-preference")
	// A bot could bury the card before it is drawn.
	p.start("seat2", "here")
	p.click(".handover button")
	card := p.hand()[0]
	await[bool](p, `(window.glided = [], ((animate) => Element.prototype.animate = function (frames, options) {
		if (frames[0].transform.startsWith("translate")) glided.push(this.closest("[data-area=table] [data-piece]")?.dataset.piece);
		return animate.call(this, frames, options);
	})(Element.prototype.animate), true)`)
	p.click(piece(card))
	p.click(offer("play " + card))
	await[bool](p, `glided.includes(%s)`, card)
}

func TestPeopleAtOneScreenPassItAndSeeOnlyTheirOwnCards(t *testing.T) {
	p := open(t, serve(t, withAddedGames).URL+"/games/cards")
	p.start("name1", "Ann", "seat2", "here", "name2", "Bo")
	p.click(".handover button")
	secret := p.hand()[0]
	p.click(offer("roll"))
	p.see(".handover", "Bo")
	p.click(".handover button")
	p.see(".headline", "Bo, your turn")
	p.want(".area:last-child [data-pickable]", 4)
	if html := await[string](p, `$(".table").outerHTML`); strings.Contains(html, `"`+secret+`"`) {
		t.Errorf("Bo's page holds Ann's card %s", secret)
	}
}

func TestGameWithoutABoardShowsItsTextAndTakesTypedMoves(t *testing.T) {
	p := open(t, serve(t, withSticks).URL+"/games/sticks", refused)
	p.start("value", `{"sticks": 7}`)
	p.see(".piece", "<b>7</b> sticks")
	p.click(".hints")
	p.see(".offers [data-best]", "1")
	p.click(".typing summary")
	p.enter("move", "three")
	p.click(".typing button")
	p.see(".notes .refusal", "three")

	// The bot answers a blunder with best play. The second click is no move.
	p.click(offer("2"))
	p.pressAgain()
	p.see(".table[data-actor] .piece", "<b>3</b> sticks")
	p.enter("move", " 1. ")
	p.click(".typing button")
	p.see(".headline", "You lose")
	p.want(".typing", 0)

	p.click("a.review")
	p.atStep(1)
	p.keys(kb.ArrowRight)
	p.see(".piece", "<b>5</b> sticks")
	p.see(".headline", "You made a blunder: 1 was best.")
	p.see(".offers [data-mark=better]", "1")
	p.keys(kb.End)
	p.see(".headline", "You lose")
	p.see(".headline", "best made a best move.")
	p.want(".offers .button", 0)
}
