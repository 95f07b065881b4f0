package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/parlor-games/parlor/service"
)

// match asks for an opponent on the page's terms, and returns the session's id.
func (g guest) match(t *testing.T, serverURL, game string) string {
	t.Helper()
	body := fmt.Sprintf(`{"game": %q, "ranked": true, "turnLimit": "60s"}`, game)
	return post[created](t, serverURL+"/v1/sessions:match", body, "Authorization", "Bearer "+g.Token).Session.ID
}

func (p *page) seek(name string) {
	p.t.Helper()
	p.enter("name", name)
	p.click(".match button")
}

// search waits until the page is looking for a player, and returns the session's id.
func (p *page) search() string {
	p.t.Helper()
	p.see(".waiting", "Looking for a player")
	return await[string](p, `JSON.parse(localStorage["parlor.sessions"])[0].id`)
}

func TestLeavingThePageEndsTheSearch(t *testing.T) {
	url := serve(t).URL
	p := open(t, url)
	wantCalledOff := func(id string) {
		t.Helper()
		await[bool](p, `fetch(%s).then((r) => r.json()).then(({session}) => session.outcome?.reason === "ABANDONED")`, "/v1/sessions/"+id)
	}
	for _, leave := range []func(){
		func() { await[bool](p, `(history.back(), true)`) },
		func() { p.click(".brand") },
		func() { p.visit(url) }, // The page is unloaded, as when its tab closes.
	} {
		p.click(`[aria-label="Play someone at Connect Four"]`)
		p.seek("Ann")
		id := p.search()
		leave()
		p.see(".lobby", "No table")
		wantCalledOff(id)
	}
	p.want(".yours li", 0)
}

func TestLeavingBeforeTheAnswerOrTooLateLosesNoGameUnseen(t *testing.T) {
	url := serve(t).URL
	network := networkTo(t, url)
	p := open(t, network.URL+"/match/connect_four", refused)
	release := network.delay(":match")
	p.seek("Ann")
	await[bool](p, `$(".calls").textContent.includes("sessions:match")`)
	p.click(".brand")
	p.see(".lobby", "No table")
	release()
	await[bool](p, `$(".calls").textContent.includes(":abort") && sessionStorage["parlor.matching.connect_four"] === "null"`)

	p.click(`[aria-label="Play someone at Connect Four"]`)
	if name := await[string](p, `$("[name=name]")?.value`); name != "Ann" {
		t.Errorf("the page remembers the name %q", name)
	}
	p.click(".match button")
	p.search()
	release = network.delay(":abort")
	p.click(".brand")
	p.see(".lobby", "No table")
	newGuest(t, url, `{"name": "Bo"}`).match(t, url, "connect_four")
	release()
	p.see(".table[data-status=ACTIVE] .seats", "Bo")
}

func TestStrangersAreMatchedAndTheirResultIsInTheStandings(t *testing.T) {
	const markup = "<img src=x onerror=alert(1)>"
	url := serve(t).URL
	network := networkTo(t, url)
	ann := open(t, network.URL)
	ann.see(".menu", "Play someone")
	ann.want(".menu [href*='/match/']", 3)
	ann.click(`[aria-label="Play someone at Connect Four"]`)
	release := network.delay(":match")
	ann.seek(markup)
	ann.pressAgain()
	release()
	ann.see(".waiting", "Looking for a player")
	ann.press(tapping)
	if asked := strings.Count(ann.text(".calls"), "POST /v1/sessions:match"); asked != 1 {
		t.Errorf("a double click asked for %d matches", asked)
	}
	ann.want(".waiting button", 1)
	ann.do(chromedp.Reload())
	ann.see(".waiting", "Looking for a player")

	bo := open(t, url+"/match/connect_four")
	bo.seek("Bo")
	ann.see(".seats", "Bo")
	bo.see(".seats", "Boyou")
	ann.see(".seats", markup+"you")
	// The server keeps this answer for a while, and it lacks the game.
	await[bool](bo, `fetch("/v1/standings?game=connect_four&label=pool:default&ranked=true").then((r) => r.ok)`)
	ann.resign()
	bo.see(".headline", "You win!")
	bo.see(".headline a", "Play someone")
	bo.want(".again", 0)
	bo.see(".news", "after 1 game. You rank 1st.")

	bo.click(".actions [href*=standings]")
	bo.see("tbody tr:first-child", "Bo you")
	bo.see("tbody tr:first-child", "1–0–0")
	bo.see("tbody tr:last-child", markup)
	bo.want("main img", 0)
}

// The draw moves the first player half of the time, so this tries until it has.
func TestWaitingPlayerFollowsTheSeatThatIsDrawn(t *testing.T) {
	url := serve(t).URL
	p := open(t, url+"/match/battleship")
	for range 30 {
		p.seek("Ann")
		p.see(".waiting", "Looking for a player")
		newGuest(t, url, `{"name": "Bo"}`).match(t, url, "battleship")
		p.see(".table[data-status=ACTIVE] .seats", "Annyou")
		if p.count(".table[data-actor='2']") == 1 {
			p.move("[name=random]")
			p.see(".headline", "Bo to play")
			return
		}
		await[bool](p, `(history.back(), true)`)
		p.see(".match", "")
	}
	t.Error("the page never played seat 2")
}

func TestWaitingCanBeCancelledAndEndsIfNobodyComes(t *testing.T) {
	url := serve(t).URL
	p := open(t, url+"/match/memory", refused)
	p.seek(strings.Repeat("n", 65))
	p.see(".refusal", "“Your name” has 65 characters")
	p.seek("Ann")
	cancelled := p.search()
	p.phone(375, 667)
	p.wantInView(".waiting button")
	p.click(".waiting button")
	await[bool](p, `!!$(".waiting:empty")`)
	if cancelled == newGuest(t, url, `{}`).match(t, url, "memory") {
		t.Error("the next player was seated at the cancelled table")
	}

	// The page's own terms would wait for two minutes.
	brief := post[created](t, url+"/v1/sessions:match", `{"game": "memory", "waitLimit": "1s"}`, "Authorization", "Bearer "+p.guest().Token)
	p.visit(url + "/sessions/" + brief.Session.ID)
	p.see(".headline", "Nobody came")
	p.click(".headline a[href*=match]")
	p.see(".match", "Memory")
}

func TestReloadWhileMatchingTakesNoSecondSeat(t *testing.T) {
	url := serve(t).URL
	network := networkTo(t, url)
	bo := newGuest(t, url, `{"name": "Bo"}`)
	id := bo.match(t, url, "connect_four")
	p := open(t, network.URL+"/match/connect_four")
	release := network.loseAnswers(":match")
	p.seek("Ann")
	await[bool](p, `fetch(%s).then((r) => r.json()).then(({session}) => session.status === "ACTIVE")`, "/v1/sessions/"+id)
	p.visit("about:blank")
	release()
	p.visit(network.URL + "/match/connect_four")
	p.see(".seats", "Annyou")
	if !strings.HasSuffix(p.address(), id) {
		t.Errorf("the page went to %s, and left its opponent in %s", p.address(), id)
	}
}

func TestStandingsOfALabelAreDrawnToScaleForThoseWhoMaySeeThem(t *testing.T) {
	url := serve(t, func(c *service.Config) { c.APIKey = apiKey }).URL
	// Ann beats Bo six times, and Bo beats each of fifty others once.
	for i := range 56 {
		winner, loser := "ann", "bo"
		if i >= 6 {
			winner, loser = "bo", fmt.Sprint("other", i)
		}
		body := fmt.Sprintf(`{"game": "connect_four", "seats": [{"playerId": %q}, {"playerId": %q}], "labels": {"class": "7 & 8"}}`, winner, loser)
		id := post[created](t, url+"/v1/sessions", body, "X-Api-Key", apiKey).Session.ID
		post[created](t, url+"/v1/sessions/"+id+":resign", `{}`, "X-Api-Key", apiKey, "X-Parlor-Player", loser)
	}

	// Ann runs out of time.
	late := post[created](t, url+"/v1/sessions", `{"game": "memory", "seats": [{"playerId": "ann"}, {"playerId": "bo"}],
		"turnLimit": "0.1s", "labels": {"class": "7 & 8"}}`, "X-Api-Key", apiKey).Session.ID

	p := open(t, url, unauthorized)
	p.phone(375, 667)
	p.see(".lobby", "No table") // Until then the footer may move.
	p.click(".home footer [href*=standings]")
	p.see(".standings", "No game has been finished here yet.")
	p.click(".standings .primary")
	p.seek("Ann")
	p.see(".refusal", "This server does not match guests.")

	p.visit(url + "/standings?game=connect_four&label=class:7+%26+8")
	p.see(".problem", "only for those who have played under their label")
	p.enter("apiKey", apiKey)
	p.click(".problem button")
	p.see(".standings", "56 games under class:7 & 8")
	p.want("tbody tr", 50)
	p.click(".standings button")
	p.see("tbody tr:nth-child(52)", "0–0–1")
	p.see("tbody tr:first-child", "6–0–0")
	p.see("tbody tr:nth-child(52) .place", "3") // The fifty have equal records.

	// Each end of each bar, in points of rating, against the numbers beside it.
	misses := await[[]float64](p, `(() => {
		const [low, high] = $$("thead .spread span").map((e) => Number(e.textContent)), scale = $("thead .spread").getBoundingClientRect();
		const points = (x) => low + (high - low) * (x - scale.left) / scale.width;
		return $$("tbody tr").flatMap((row) => {
			const [rating, margin] = row.querySelector(".value").textContent.split("±").map(Number);
			const bar = row.querySelector(".interval").getBoundingClientRect();
			return [points(bar.left) - (rating - margin), points(bar.right) - (rating + margin)].map(Math.abs);
		});
	})()`)
	if worst := slices.Max(misses); worst > 3 {
		t.Errorf("a bar is %.0f points off its numbers", worst)
	}
	if width := await[int](p, `document.documentElement.scrollWidth`); width > 375 {
		t.Errorf("the page is %d pixels wide on a screen of 375", width)
	}
	if await[[]bool](p, `[$("thead .spread").getBoundingClientRect().bottom > $("thead .value").getBoundingClientRect().top]`)[0] {
		t.Error("the scale lies under the columns' headings, where it reads as their values")
	}

	p.click(".standings nav a:last-child")
	p.see(".standings", "0 games under class:7 & 8")
	await[bool](p, `(history.back(), true)`)
	p.see(".standings", "56 games")

	await[bool](p, `fetch(%s).then((r) => r.json()).then(({session}) => !!session.outcome)`, "/v1/sessions/"+late)
	p.click(".standings nav [href*=memory]")
	p.see("tbody tr:last-child", "mean place 2.0 · 1 timeout")
}
