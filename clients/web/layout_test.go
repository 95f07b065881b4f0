package web_test

import (
	"testing"
)

// wantNothingOverControls looks at every scroll position, since a message may follow the window.
func (p *page) wantNothingOverControls() {
	p.t.Helper()
	covered := await[[]string](p, `[0, 0.5, 1].flatMap((share) => {
		scrollTo(0, share * (document.documentElement.scrollHeight - innerHeight));
		const notes = $$(".refusal, .advice, .connection").filter((e) => e.textContent && e.checkVisibility());
		return $$("button, a, input").filter((control) => control.checkVisibility() && notes.some((note) => {
			const [a, b] = [control, note].map((e) => e.getBoundingClientRect());
			return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
		})).map((control) => control.ariaLabel ?? control.textContent);
	})`)
	if len(covered) > 0 {
		p.t.Errorf("a message lies over %q", covered)
	}
}

// places tells where on the page the matching elements are.
func (p *page) places(selector string) string {
	p.t.Helper()
	return await[string](p, `$$(%s).map((e) => e.getBoundingClientRect()).map((r) => [r.x, r.y + scrollY, r.width].map(Math.round)).join(" ")`, selector)
}

func TestHintNeitherCoversNorMovesAButton(t *testing.T) {
	url := serve(t).URL
	p := open(t, "about:blank")
	p.phone(390, 720)
	p.casino(url, "s2")
	const buttons = ".choices button, .actions button:not(.hints)"
	before := p.places(buttons)
	p.click(".hints")
	p.see(".advice", "is best")
	p.see("[data-move=SPLIT] small", ".")
	p.wantNothingOverControls()
	if await[[]bool](p, `[$$(".notes :empty").some((e) => e.offsetHeight > 0)]`)[0] {
		t.Error("an empty note lies over the hint")
	}
	if after := p.places(buttons); after != before {
		t.Errorf("the hint moved the buttons from %s to %s", before, after)
	}
}

func TestRefusalAndLostConnectionLieOverNoCell(t *testing.T) {
	server := serve(t)
	p := open(t, server.URL+"/games/minesweeper", refused, unreachable, "status of 503")
	p.phone(375, 667)
	p.click("[name=mode][value=EXPERT]")
	p.start("seed", "a")
	p.move(labelled("D4"))
	before := p.places(labelled("A1"))
	p.click(labelled("E1"))
	p.see(".notes .refusal", "E1")
	p.wantNothingOverControls()
	server.Stop()
	p.see(".connection", "Connection lost")
	p.wantNothingOverControls()
	if after := p.places(labelled("A1")); after != before {
		t.Errorf("the messages moved the board from %s to %s", before, after)
	}
}

func TestWideBoardSaysSoAndKeepsItsRowNumbers(t *testing.T) {
	p := open(t, serve(t).URL+"/games/minesweeper")
	p.phone(375, 667)
	p.click("[name=mode][value=EXPERT]")
	p.start()
	p.see(".overflow", "More columns →")
	before := p.places("[role=row] .legend")
	p.middle(labelled("AD1"))
	p.see(".overflow", "← More columns")
	if after := p.places("[role=row] .legend"); after != before {
		t.Errorf("scrolling moved the row numbers from %s to %s", before, after)
	}
}

// wantInView checks that the matching elements are on the screen while the page is at its top.
func (p *page) wantInView(selector string) {
	p.t.Helper()
	p.see(selector, "")
	outside := await[[]string](p, `(scrollTo(0, 0), $$(%s).filter((e) => {
		const box = e.getBoundingClientRect();
		return e.checkVisibility() && (box.left < 0 || box.right > innerWidth || box.bottom > innerHeight);
	}).map((e) => e.textContent))`, selector)
	if len(outside) > 0 {
		p.t.Errorf("%q lie off the screen", outside)
	}
}

func TestSplitsKeepEveryButtonInItsPlaceOnAPhone(t *testing.T) {
	url := serve(t).URL
	p := open(t, "about:blank")
	for _, screen := range [][2]int64{{390, 720}, {375, 667}} {
		p.phone(screen[0], screen[1])
		p.casino(url, "s98")
		before := p.places(".choices .place")
		for _, move := range []string{"DECLINE", "SPLIT", "HIT", "SPLIT"} {
			p.move("[data-move=" + move + "]")
		}
		p.see(`[aria-label="Hand 3"]`, "Bet 100")
		p.wantInView(".choices .place, .hand")
		if after := p.places(".choices .place"); after != before {
			t.Errorf("the splits moved the buttons from %s to %s", before, after)
		}
	}
}

func TestPlacingAShipNeedsNoScrollingOnASmallPhone(t *testing.T) {
	p := open(t, serve(t).URL)
	p.phone(375, 667)
	p.click(`[aria-label="Play Battleship"]`)
	p.click(labelled("B3"))
	p.see(".dock .note", "Tap again to place it.")
	p.wantInView(".dock :is(.note, .cell, .row button)")
}

func TestHeaderKeepsItsLinksOnAPhone(t *testing.T) {
	p := open(t, serve(t).URL)
	p.phone(360, 667)
	p.wantInView(".masthead :is(a, button)")
	p.click(".masthead [href$=standings]")
	p.see(".standings", "No game has been finished")
}

func TestValueThatRoundsToZeroHasNoSign(t *testing.T) {
	p := open(t, serve(t).URL)
	got := await[string](p, `import("/js/words.js").then(({signed}) => [-0.04, 0.04, -0.06, 0.06].map((n) => signed(n, 1)).join(" "))`)
	if want := "0.0 0.0 −0.1 +0.1"; got != want {
		t.Errorf("the values read %q, want %q", got, want)
	}
}
