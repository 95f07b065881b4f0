package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/parlor-games/parlor/service"
)

// invite starts Connect Four for Ann with an open seat, and returns her page.
func invite(t *testing.T, serverURL string, settings ...string) *page {
	t.Helper()
	host := open(t, serverURL+"/games/connect_four")
	host.start(append(settings, "name1", "Ann", "seat2", "open")...)
	return host
}

func (p *page) takeSeat(name string) {
	p.t.Helper()
	p.enter("name", name)
	p.click(".cover button")
}

func (p *page) resign() {
	p.t.Helper()
	p.click(".resign")
	p.click("dialog .danger")
}

// withAndWithoutGuests runs a test on a server where a page becomes a guest, and on one
// where it may not, and so plays with seats' own tokens.
func withAndWithoutGuests(t *testing.T, test func(t *testing.T, serverURL string)) {
	t.Parallel()
	for name, key := range map[string]string{"guests": "", "seat tokens": apiKey} {
		t.Run(name, func(t *testing.T) { test(t, serve(t, func(c *service.Config) { c.APIKey = key }).URL) })
	}
}

// inviteWithKey is invite for a host who knows the API key.
func inviteWithKey(t *testing.T, serverURL string) *page {
	t.Helper()
	host := open(t, serverURL+"/games/connect_four", unauthorized)
	await[string](host, `sessionStorage["parlor.apiKey"] = JSON.stringify(%s)`, apiKey)
	host.start("name1", "Ann", "seat2", "open")
	return host
}

func TestReloadWhileJoiningKeepsTheSeat(t *testing.T) {
	withAndWithoutGuests(t, func(t *testing.T, url string) {
		network := networkTo(t, url)
		host := inviteWithKey(t, network.URL)
		guest := open(t, host.address(), unauthorized)
		release := network.loseAnswers(":join")
		guest.takeSeat("Bo")
		host.see(".headline", "Your turn")
		guest.visit("about:blank")
		release()
		guest.visit(host.address())
		guest.see(".seats", "Boyou")
	})
}

func TestRematchIsEnteredFromHomeOrByItsLinkAndItsFateIsTold(t *testing.T) {
	withAndWithoutGuests(t, testEnteringRematches)
}

func testEnteringRematches(t *testing.T, url string) {
	host := inviteWithKey(t, url)
	guest := open(t, host.address(), unauthorized)
	guest.takeSeat("Bo")
	for _, enter := range []func(){
		func() { guest.visit(host.address()) },
		func() { guest.visit(url); guest.see(".yours", "Rematch"); guest.click(".yours a") },
	} {
		guest.see(".seats", "Boyou")
		guest.resign()
		guest.see(".headline", "You lose")
		guest.visit("about:blank")
		host.click(".again")
		host.see(".headline", "Waiting for Bo")
		enter()
		host.see(".table[data-status=ACTIVE]", "")
	}

	guest.see(".seats", "Boyou")
	guest.resign()
	host.click(".again")
	guest.see(".headline", "You lose Bo resigned. The next game is waiting for you.")
	host.see(".headline", "Waiting for Bo")
	host.resign()
	guest.see(".headline", "You lose Bo resigned. The next game was called off.")
}

func TestRestartAndTheHostsLeaveAskFirst(t *testing.T) {
	url := serve(t).URL
	p := invite(t, url)
	cancel := func(button, question string) {
		t.Helper()
		p.click(button)
		p.see("dialog", question)
		p.click("dialog button")
		await[bool](p, `!$("dialog")`)
		if calls := p.text(".calls"); strings.Contains(calls, ":resign") || strings.Contains(calls, ":restart") {
			t.Errorf("%s acted though it was cancelled", button)
		}
	}
	cancel(".resign", "call the game off")

	p.visit(url + "/games/minesweeper")
	p.start()
	cancel(".restart", "Give this game up")
	old := p.address()
	p.click(".restart")
	p.click("dialog .danger")
	await[bool](p, `location.href !== %s`, old)
}

func TestRefusedNameIsNotSavedAndASavedOneDoesNotBreakPlay(t *testing.T) {
	long := strings.Repeat("n", 65)
	url := serve(t).URL
	p := open(t, invite(t, url).address(), refused)
	p.takeSeat(long)
	p.see(".refusal", "“Your name” has 65 characters")
	p.visit(url + "/games/memory")
	p.enter("name1", long)
	p.click(".submit button")
	p.see(".refusal", "The name in seat 1 has 65 characters")
	if saved := await[[]string](p, `[localStorage["parlor.name"] ?? ""]`)[0]; saved != "" {
		t.Errorf("the name %s was saved", saved)
	}

	await[string](p, `localStorage["parlor.name"] = JSON.stringify(%s)`, long)
	p.click(".brand")
	p.click(`[aria-label="Play Memory"]`)
	p.see(".seats", "Player 1")
}

func TestTableHangsUpOnceNothingCanFollow(t *testing.T) {
	p := open(t, serve(t).URL+"/games/connect_four")
	p.start()
	await[bool](p, `$(".calls").textContent.includes("WebSocket startstreaming")`)
	p.resign()
	p.see(".moves", "The game is over by resignation.")
	await[bool](p, `$(".calls").textContent.includes("WebSocket startclosed")`)
}

func TestSeatFollowsItsMindFromTheDiagramAndThroughANewName(t *testing.T) {
	p := open(t, serve(t).URL+"/diagram")
	p.see(".chart", "Most often")
	p.enter("add.min", "0.25", "add.max", "0.75")
	p.click(".diagram .primary")
	p.see(".setup", "")
	p.start("mind", "goldfish")
	p.see(".seats", "goldfish")
	await[bool](p, `$(".calls").textContent.includes(%s)`, `"goldfish":{"add":{"min":0.25,"max":0.75}`)

	await[bool](p, `(history.back(), true)`)
	p.click(".inset .row button")
	p.see("[name=seat2]:invalid", "Choose a player")
}

func TestSeatsThatAnEarlierVersionSavedStillPlay(t *testing.T) {
	url := serve(t).URL
	game := post[created](t, url+"/v1/sessions", `{"game": "connect_four"}`)
	id, token := game.Session.ID, game.Tokens[0].Token
	saved := `[{"id":"` + id + `","tokens":{"1":"` + token + `"}},{"id":"gone","tokens":{"1":"x"},"over":true}]`

	p := open(t, url, "status of 404")
	await[string](p, `localStorage["parlor.sessions"] = %s`, saved)
	p.do(chromedp.Reload())
	p.click(".yours a")
	p.move(column(4))
}

func TestClientWorksUnderAPrefix(t *testing.T) {
	// Outside the prefix is a 404, which the browser logs and so fails the test.
	front := httptest.NewServer(http.StripPrefix("/my/parlor", proxyTo(t, serve(t).URL)))
	t.Cleanup(front.Close)
	home := front.URL + "/my/parlor/"
	p := open(t, home+"games/minesweeper")
	wantLinksInside := func() {
		t.Helper()
		outside := await[[]string](p, `$$("a[href], [rel=icon]").map((e) => e.href).filter((url) => !url.startsWith(%s))`, home)
		if len(outside) > 0 {
			t.Errorf("%s links to %v", p.address(), outside)
		}
	}
	p.start()
	p.do(chromedp.Reload())
	p.move(labelled("A1"), chromedp.ButtonRight)
	wantLinksInside()
	if link := p.text(".more .link"); link != p.address() || !strings.Contains(p.text(".calls"), home+"v1/games") {
		t.Errorf("the link is %s, and the drawer says:\n%s", link, p.text(".calls"))
	}
	p.click(".brand")
	p.see(".yours", "Minesweeper")
	wantLinksInside()
	p.click(".masthead nav a:last-child")
	p.see(".reference", home+"v1/sessions")
	wantLinksInside()
}
