package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// sharedBattleship starts a game between Ann and Bo at one screen, and shows Ann her board.
func (p *page) sharedBattleship() {
	p.t.Helper()
	smallFleet(p)
	p.start("name1", "Ann", "seat2", "here", "name2", "Bo")
	p.click(".handover button")
	p.turn()
}

func TestNothingInThePageHoldsTheOtherSeatsSecrets(t *testing.T) {
	p := open(t, serve(t).URL+"/games/battleship")
	p.sharedBattleship()
	tokens := await[map[int]string](p, `JSON.parse(localStorage["parlor.sessions"])[0].tokens`)
	secrets := map[string][]string{
		"Ann": {tokens[1], `"cell":"B2"`, "B2: ship"},
		"Bo":  {tokens[2], `"cell":"C4"`, "C4: ship"},
	}
	wantHidden := func(when string, names ...string) {
		t.Helper()
		html := await[string](p, `document.documentElement.outerHTML`)
		for _, name := range names {
			for _, secret := range secrets[name] {
				if strings.Contains(html, secret) {
					t.Errorf("%s, the page holds %s's %s", when, name, secret)
				}
			}
		}
	}
	for _, turn := range []struct{ cell, passer, next string }{{"B2", "Ann", "Bo"}, {"C4", "Bo", "Ann"}} {
		p.click(labelled(turn.cell))
		p.see(".handover", turn.next)
		wantHidden("at the handover", "Ann", "Bo")
		p.click(".handover button")
		p.turn()
		wantHidden("in "+turn.next+"'s turn", turn.passer)
	}
	p.see(`[aria-label="B2: ship"]`, "")
	p.click(".brand")
	p.see(".menu", "")
	wantHidden("on the home page", "Ann", "Bo")
}

func TestOneMoreClickOrEnterDoesNotShowTheOtherFleet(t *testing.T) {
	p := open(t, serve(t).URL+"/games/battleship")
	p.sharedBattleship()
	buttonX, buttonY := p.x, p.y
	p.x, p.y = p.middle("[name=random]")
	p.press(deliberate)
	p.x, p.y = buttonX, buttonY // The pointer rests where the button was last time.
	p.point()
	p.see(".handover", "Bo")
	p.press(deliberate)
	p.keys(kb.Enter)
	if calls := p.text(".calls"); strings.Contains(calls, "Bearer") {
		t.Fatalf("a seat's view was fetched:\n%s", calls)
	}

	p.click(".handover h2")
	p.keys(kb.Tab + kb.Enter)
	p.see(".headline", "Bo, your turn")
}

func TestCoverComesWithoutTheNetwork(t *testing.T) {
	network := networkTo(t, serve(t).URL)
	p := open(t, network.URL+"/games/battleship")
	p.sharedBattleship()
	_, id, _ := strings.Cut(p.address(), "/sessions/")
	p.see(".moves", "The game started.")
	network.delay(id)
	network.delay(":play")
	p.click(labelled("B2")) // Only the socket that is open already gets through.
	p.see(".handover", "Bo")
	p.want(".hull, [data-symbol=S]", 0)
}
