package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// movesSent counts the calls in the drawer, which lists a move as soon as a press makes it.
func (p *page) movesSent() int {
	return await[[]int](p, `[$$(".calls li code").filter((e) => e.textContent === "WebSocket act").length]`)[0]
}

func (p *page) wantMovesSent(n int) {
	p.t.Helper()
	if got := p.movesSent(); got != n {
		p.t.Fatalf("%d moves were sent, want %d; the list of moves says: %s", got, n, p.text(".moves"))
	}
}

// casino starts a game, and deals for a bet of 100.
func (p *page) casino(serverURL, seed string) {
	p.t.Helper()
	p.visit(serverURL + "/games/blackjack")
	p.click("[name=rules][value=CASINO]")
	p.start("seed", seed)
	p.enter("bet", "100")
	p.move("[data-move=DEAL]")
}

// stopTimer makes the page's waits of this length last until the player ends them.
func (p *page) stopTimer(milliseconds int) {
	await[bool](p, `!!(window.setTimeout = ((real) => (f, ms) => ms === %s ? 0 : real(f, ms))(setTimeout.bind(window)))`, milliseconds)
}

// In each case the second half comes when the next position is drawn, which is the worst time.
func TestDoubleClickMakesOneMove(t *testing.T) {
	url := serve(t).URL
	onEveryScreen(t, func(p *page) {
		p.visit(url + "/games/connect_four")
		p.start("seat2", "here")
		p.move(column(4))
		p.pressAgain()
		p.wantMovesSent(1)
		p.press(deliberate)
		p.see(`[aria-label="Column 4: from the bottom Player 1, Player 2"]`, "")

		p.casino(url, "s0")
		p.move("[data-move=DECLINE]")
		p.pressAgain()
		p.wantMovesSent(2)
		p.move("[data-move=STAND]")
		p.pressAgain()
		p.wantMovesSent(3)
	})
}

func TestKeyPressedTwiceInHasteMakesOneMove(t *testing.T) {
	p := open(t, serve(t).URL+"/games/connect_four")
	p.start("seat2", "here")
	for i, key := range []string{"4", kb.Enter} {
		await[bool](p, `($(".four .cell").focus(), true)`)
		before := p.version()
		p.keys(key)
		await[bool](p, `$(".table:not([data-pending])")?.dataset.version > %s`, before)
		p.keysAfter(hasty, key)
		p.wantMovesSent(i + 1)
	}
}

func TestPressesWhileAMoveIsPendingAreNotPlayed(t *testing.T) {
	server := serve(t)
	onEveryScreen(t, func(p *page) {
		p.visit(server.URL + "/games/connect_four")
		p.start("seat2", "here")
		server.Stop()
		for n := range 3 {
			p.x, p.y = p.middle(column(n + 1))
			p.press(deliberate)
		}
		p.wantMovesSent(1)
		p.want(column(1)+"[aria-busy]", 1)
		server.Restart()
		p.see(".headline", "Player 2, your turn")
		p.turn()
		p.wantMovesSent(1)
		p.want(".disc[data-seat], [aria-busy]", 1)
	}, unreachable, "status of 503")
}

func TestClickWhileAMissShowsDoesNotTurnTheNextPersonsCard(t *testing.T) {
	url := serve(t).URL
	onEveryScreen(t, func(p *page) {
		p.visit(url + "/games/memory")
		p.start("seat2", "here", "reveal", "10", "seed", "pairs")
		p.stopTimer(10000)
		p.move(labelled("Card 1"))
		p.click(labelled("Card 2"))
		p.see(".table:not([data-pending]) "+labelled("Card 2")+".up", "")
		p.click(labelled("Card 3"))
		p.see(".headline", "Player 2, your turn")
		p.wantMovesSent(2)
		p.want(".cell.up", 0)
	})
}

func TestTappingOnAfterABlackjackMoveMakesNoOther(t *testing.T) {
	url := serve(t).URL
	onEveryScreen(t, func(p *page) {
		play := func(moves ...string) {
			for _, move := range moves {
				p.move("[data-move=" + move + "]")
				p.turn()
				sent := p.movesSent()
				p.press(tapping)
				p.press(tapping)
				p.wantMovesSent(sent)
			}
		}
		p.visit(url + "/games/blackjack")
		p.start("seed", "s5")
		play("DEAL", "STAND")
		p.casino(url, "s0")
		play("DECLINE", "STAND")
	})
}

func TestTappingOnAfterTheLastShipFiresNoShot(t *testing.T) {
	url := serve(t).URL
	onEveryScreen(t, func(p *page) {
		for _, last := range []string{labelled("B2"), "[name=random]"} {
			p.visit(url + "/games/battleship")
			smallFleet(p)
			p.start()
			p.click(last)
			if p.touch && last == labelled("B2") {
				p.press(tapping)
			}
			p.see(".detail", "fire")
			p.turn()
			p.press(tapping)
			p.press(tapping)
			p.wantMovesSent(1)
			if p.touch && last == labelled("B2") {
				p.click("[name=battle]")
			}
			p.see(".target", "")
		}
	})
}

func TestTappingOnAfterShowMyBoardMakesNoMove(t *testing.T) {
	url := serve(t).URL
	onEveryScreen(t, func(p *page) {
		p.visit(url + "/games/battleship")
		p.start("seat2", "here")
		for range 3 { // Each places a fleet, and then the first is to fire.
			p.x, p.y = p.middle(".handover button")
			bottom := await[float64](p, `$(".handover button").getBoundingClientRect().bottom + scrollY`)
			p.press(deliberate)
			p.turn()
			sent := p.movesSent()
			p.press(tapping)
			p.wantMovesSent(sent)
			if top := await[float64](p, `Math.min(...$$(".stage button").filter((e) => e.checkVisibility()).map((e) => e.getBoundingClientRect().top)) + scrollY`); top < bottom {
				p.t.Errorf("the board's controls begin at %.0f, and the button ended at %.0f", top, bottom)
			}
			if p.count("[name=random]") > 0 {
				p.click("[name=random]")
			}
		}
	})
}

func TestQuickMinesweeperMovesAreAllPlayedAndEachOnce(t *testing.T) {
	network := networkTo(t, serve(t).URL)
	onEveryScreen(t, func(p *page) {
		p.visit(network.URL + "/games/minesweeper")
		p.start()
		p.click("[name=tool][value=flag]")
		p.see(".moves", "The game started.")
		release := network.delay(sockets)
		for _, cell := range []string{"A1", "B1", "A1", "C1"} {
			p.x, p.y = p.middle(labelled(cell))
			p.press(hasty)
		}
		p.want("[aria-busy]", 3)
		await[bool](p, `$(".sending").checkVisibility({visibilityProperty: true})`)
		release()
		p.see(".counters", "Mines left7")
		p.turn()
		p.wantMovesSent(3)
	})
}
