package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const refused = "status of 400"

func TestConnectFourIsWonByFollowingHints(t *testing.T) {
	p := open(t, serve(t).URL+"/games/connect_four")
	p.prefer("no-preference")
	// Seat 1 can make an open three here, and so wins in two moves whatever the bot does.
	p.start("opening", "4455", "seat2", "bot:hard")
	p.click(".hints")
	p.see(".value[data-best]", "+18")
	for p.turn() {
		p.move(".cell:has([data-best])")
	}
	p.see(".headline", "You win!")
	p.want(".disc.winning", 4)

	old := p.address()
	p.click(".again")
	await[bool](p, `location.href !== %s`, old)
	p.see(".headline", "Your turn")
	p.want(".disc[data-seat]", 4)
}

func TestTwoPeopleShareAKeyboardAndAFullColumnIsRefused(t *testing.T) {
	p := open(t, serve(t).URL+"/games/connect_four", refused)
	p.start("name1", "Ann", "seat2", "here", "name2", "Bo", "opening", "111111")
	p.click(column(1))
	p.see(".notes .refusal", "Column 1 is full")

	p.keys(kb.ArrowRight + kb.Enter)
	p.see(".headline", "Bo, your turn")
	p.want(".notes .refusal:empty", 1)
	p.keys("2")
	p.see(`[aria-label="Column 2: from the bottom Ann, Bo"]`, "")

	p.click(".resign")
	p.click("dialog .danger")
	p.see(".headline", "Bo wins! Ann resigned.")
}

func TestBlackjackIsPlayedToItsLastRound(t *testing.T) {
	p := open(t, serve(t).URL+"/games/blackjack")
	p.start("maxRounds", "3", "seed", "cards")
	p.click(".hints")
	for p.turn() {
		if p.count("[data-move=DEAL]") > 0 {
			p.move("[data-move=DEAL]")
			continue
		}
		p.want(`[aria-label=Dealer] .card[data-rank]`, 1)
		p.want(`[aria-label=Dealer] .card:not([data-rank])`, 1)
		p.move(".choices .best")
	}
	p.see(".tally", "Round 3 of 3")
	p.see(".verdict[data-result]", "Round")
	p.want(".hand .total", 2)
	p.want(".card:not([data-rank])", 0)
}

func TestCasinoBlackjackTakesABetAndSplits(t *testing.T) {
	p := open(t, serve(t).URL+"/games/blackjack", refused)
	p.click("[name=rules][value=CASINO]")
	p.start("decks", "2", "seed", "split32")
	p.enter("bet", "25")
	p.click("[data-move=DEAL]")
	p.see(".notes .refusal", "25")
	p.enter("bet", "40")
	p.move("[data-move=DEAL]")
	p.move("[data-move=SPLIT]")
	p.see(`.active[aria-label="Hand 1"]`, "Bet 40")
	p.see(`[aria-label="Hand 2"]`, "Bet 40")
	for p.count("[data-move=STAND]") > 0 {
		p.move("[data-move=STAND]")
	}
	p.move("[data-move=QUIT]")
	p.see(".again", "Play again")
}

func TestMemoryIsPlayedAgainstAMindOfOnesOwn(t *testing.T) {
	p := open(t, serve(t).URL+"/games/memory")
	p.click(".add-mind")
	p.see(".chart", "Never remembered")
	p.start("mind", "goldfish", "seat2", "bot:goldfish", "pairs", "4", "reveal", "0", "secondCard", "0", "seed", "pairs")
	p.see(".seats", "goldfish")
	p.click(".hints")
	for p.turn() {
		p.move(".memory .best")
	}
	p.see(".piles", "goldfish")
	p.want(".piles [role=img]", 4)

	p.keys(kb.Escape)
	p.see(".menu", "Memory")
}

func TestMissedMemoryCardsStayOpenUntilThePlayerGoesOn(t *testing.T) {
	p := open(t, serve(t).URL+"/games/memory")
	p.click(`[aria-label="Remove seat 2"]`)
	p.start("reveal", "10", "seed", "pairs")
	p.stopTimer(10000)
	p.move(labelled("Card 1"))
	p.click(labelled("Card 2"))
	p.see(".table:not([data-pending]) "+labelled("Card 2")+".up", "")
	p.want(".cell.up", 2)
	p.click(labelled("Card 3"))
	p.see(labelled("Card 3")+".up", "")
	p.want(".cell.up", 1)
}

func TestMinesweeperIsClearedWithEveryKindOfClick(t *testing.T) {
	p := open(t, serve(t).URL+"/games/minesweeper", refused)
	p.click("[name=noGuess]")
	p.start("seed", "mines")

	p.move(labelled("A1"), chromedp.ButtonRight)
	p.see(".counters", "Mines left9Suspected0")
	p.click(labelled("A1"))
	p.see(".notes .refusal", "A1")
	p.move(labelled("A1"), chromedp.ButtonRight)
	p.see(".counters", "Mines left10Suspected1")

	p.click("[name=tool][value=select]")
	p.move(labelled("E5"))
	p.move(".selection [name=uncover]")
	p.see(`[aria-label="E5: empty"]`, "")

	p.click("[name=tool][value=flag]")
	p.move(labelled("B8"))
	p.move(labelled("C8")) // This 1 now has its flag, so a click on it chords.
	p.see(".moves", "B9")

	p.click("[name=tool][value=uncover]")

	p.click(".hints")
	for p.turn() {
		p.move(`[data-best][data-risk=none]`)
	}
	p.see(".headline", "You win!")
	p.see(".counters", "3BV")
}

// smallFleet leaves a 5×5 board and a fleet of one patrol boat in the form.
func smallFleet(p *page) {
	for range 4 {
		p.click(`[aria-label="Remove this ship"]`)
	}
	p.enter("columns", "5", "rows", "5")
}

func TestBattleshipIsPlayedFromPlacingToTheLastShot(t *testing.T) {
	p := open(t, serve(t).URL+"/games/battleship", refused)
	smallFleet(p)
	p.start("seed", "ships")

	p.x, p.y = p.middle(labelled("E1"))
	p.point()
	p.see(".dock", "does not fit at E1")
	p.click(labelled("E1"))
	p.see(".notes .refusal", "would run over the right edge")
	p.click("[name=rotate]")
	p.move(labelled("E1"))
	p.see(`[aria-label="Your fleet"] [aria-label="E2: ship"]`, "")
	p.want(".hull", 1)

	p.click(".hints")
	for p.turn() {
		p.move(".target [data-best]")
	}
	p.see(".seats", "2 hits")
	p.want(".hull", 2)
	p.want(".hull.sunk", 1)
}

func TestFirstTapPreviewsAShipAndTheSecondPlacesIt(t *testing.T) {
	p := open(t, serve(t).URL)
	p.phone(390, 800)
	p.click(`[aria-label="Play Battleship"]`)
	for _, cell := range []string{"A1", "B3"} {
		p.click(labelled(cell))
		p.see(".dock", "fits at "+cell+". Tap again")
	}
	p.pressAgain() // A quick second tap is meant here.
	p.see(`[aria-label="F3: ship"]`, "")
	p.want("[data-symbol=S]", 5)
	if width := await[int](p, `document.documentElement.scrollWidth`); width > 390 {
		t.Errorf("the page is %d pixels wide on a screen of 390", width)
	}

	// The button goes, and must not take the keyboard's place with it.
	p.click("[name=random]")
	p.see(".target .cell:focus", "")
}

func TestSharedBattleshipScreenShowsOneFleetAtATime(t *testing.T) {
	p := open(t, serve(t).URL+"/games/battleship")
	smallFleet(p)
	p.start("name1", "Ann", "seat2", "here", "name2", "Bo")
	takeOver := func(name string) {
		t.Helper()
		p.see(".handover", "Pass the screen to "+name)
		p.want(".hull, [data-symbol=S]", 0)
		p.click(".handover button")
		p.see(".headline", name+", your turn")
	}
	for row, name := range []string{"Ann", "Bo"} {
		takeOver(name)
		p.want("[data-symbol=S]", 0)
		p.click(labelled(fmt.Sprint("A", row+1)))
	}
	takeOver("Ann")
	p.want("[data-symbol=S]", 2)
	p.click(".target " + labelled("E5"))
	takeOver("Bo")
	p.move(".target " + labelled("A1"))
	p.move(".target " + labelled("B1"))
	p.see(".headline", "Bo wins!")
}
