package web_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/clients/web"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// keepSeat gives the browser a token for seat 1 of a session, and nothing else.
func (p *page) keepSeat(id, token string) {
	p.t.Helper()
	await[string](p, `localStorage["parlor.sessions"] = %s`, fmt.Sprintf(`[{"id": %q, "tokens": {"1": %q}}]`, id, token))
}

func TestGamesOutlastAnotherStoreAtTheirAddress(t *testing.T) {
	first := serve(t)
	seat := post[created](t, first.URL+"/v1/sessions", `{"game": "blackjack"}`)
	p := open(t, first.URL+"/games/minesweeper", unauthorized, "status of 404")
	p.keepSeat(seat.Session.ID, seat.Tokens[0].Token)
	p.start()
	before := p.guest()

	p.visit("about:blank")
	first.Stop()
	second := parlortest.Start(t, func(c *service.Config) {
		c.HTTPAddr, c.Web = strings.TrimPrefix(first.URL, "http://"), web.Handler()
	})
	p.visit(first.URL)
	p.see(".lobby", "No table has a seat for you")
	await[bool](p, `$$(".calls .outcome").some((e) => e.textContent === "404")`)
	p.click(`[aria-label="Play Connect Four"]`)
	p.move(column(4))

	p.visit("about:blank")
	second.Stop()
	first.Restart()
	p.visit(first.URL)
	p.see(".yours", "Minesweeper")
	p.see(".yours", "Blackjack")
	if after := p.guest(); after.PlayerID != before.PlayerID {
		t.Errorf("the guest %s came back as %s", before.PlayerID, after.PlayerID)
	}
}

func TestRefusedSeatsTokenIsKept(t *testing.T) {
	url := serve(t).URL
	id := post[created](t, url+"/v1/sessions", `{"game": "connect_four"}`).Session.ID
	other := post[created](t, url+"/v1/sessions", `{"game": "connect_four"}`).Tokens[0].Token
	p := open(t, url+"/diagram", unauthorized)
	p.keepSeat(id, other)
	p.visit(url + "/sessions/" + id)
	p.see(".table:not([data-actor])", "")
	if kept := await[string](p, `localStorage["parlor.sessions"]`); !strings.Contains(kept, other) {
		t.Errorf("the browser keeps only %s", kept)
	}
}

func TestNoNumberOfGamesCrowdsOutAnUnfinishedOne(t *testing.T) {
	p := open(t, serve(t).URL+"/diagram")
	kept := await[int](p, `import("/js/storage.js").then(({keep, allKept}) => {
		for (let i = 0; i < 120; i++) keep("game" + i, {tokens: {1: "token"}});
		return allKept().length;
	})`)
	if kept != 120 {
		t.Errorf("%d of 120 unfinished games are kept", kept)
	}
}

func TestDrawerNeverShowsAGuestsToken(t *testing.T) {
	p := open(t, serve(t).URL+"/games/connect_four")
	p.start()
	p.move(column(4))
	p.click(".brand")
	p.see(".yours", "Connect Four")
	if calls := p.text(".calls"); strings.Contains(calls, "eyJ") || strings.Contains(calls, "access_token") || !strings.Contains(calls, `Bearer '"$PARLOR_TOKEN"'`) {
		t.Errorf("the drawer shows:\n%s", calls)
	}
}

func TestAutoplayedSeatSendsTheVersionWhileOthersActToo(t *testing.T) {
	p := open(t, serve(t).URL+"/diagram")
	sent := await[int](p, `import("/js/table/outbox.js").then(({Outbox}) => new Promise((resolve) => {
		const seen = {version: 7, toAct: [1, 2], mayAct: [], seats: [{autoplayed: true}, {}]};
		new Outbox(() => {}).send({act: (_, ifVersion) => resolve(ifVersion ?? -1)}, 1, "auto", seen, document.body);
	}))`)
	if sent != 7 {
		t.Errorf("the move has the version %d, want 7", sent)
	}
}
