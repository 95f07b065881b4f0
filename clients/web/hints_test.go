package web_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestHintForAWronglyFlaggedCellIsToTakeTheFlagOff(t *testing.T) {
	p := open(t, serve(t).URL+"/games/minesweeper")
	p.start("seed", "s118")
	p.move(labelled("A1"))
	p.move(labelled("C3"), chromedp.ButtonRight)
	p.click(".hints")
	p.see(".advice", "Take the flag off C3, which is 100% safe.")
	p.want(labelled("C3")+"[data-best]", 1)
	p.want(labelled("C1")+"[data-risk=none]", 0)
}

func TestValueOnDealIsForTheBetInTheBox(t *testing.T) {
	p := open(t, serve(t).URL+"/games/blackjack")
	p.click("[name=rules][value=CASINO]")
	p.start("decks", "1", "maxHands", "1", "blackjackPays", "ONE_TO_ONE")
	p.click(".hints")
	p.see(".advice", "Quit is best")
	valueOf := func(bet string) float64 {
		p.enter("bet", bet)
		value, _ := strconv.ParseFloat(strings.Replace(p.text("[data-move=DEAL] small"), "−", "-", 1), 64)
		return value
	}
	// The server values a bet of 100, and none of 30.
	if large, small := valueOf("100"), valueOf("30"); large > -1 || math.Abs(small-0.3*large) > 0.01 {
		t.Errorf("a bet of 100 shows %v, and one of 30 shows %v", large, small)
	}
	p.enter("bet", "")
	p.want("[data-move=DEAL] small:not(:empty)", 0)
}

func TestHintsStayOnAcrossAReloadAndPlayAgain(t *testing.T) {
	p := open(t, serve(t).URL+"/games/minesweeper")
	p.start()
	p.click(".hints")
	p.do(chromedp.Reload())
	p.see(".advice", "Uncover")
	p.click(".resign")
	p.click("dialog .danger")
	p.click(".again")
	p.see(".advice", "Uncover")
}
