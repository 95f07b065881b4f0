package web_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

const (
	apiKey       = "open-sesame-open-sesame"
	unauthorized = "status of 401"
)

// savedGuest is where a page at the root of its origin keeps its guest.
const savedGuest = `localStorage["parlor.guest./"]`

type guest struct {
	PlayerID   string    `json:"playerId"`
	Token      string    `json:"token"`
	ExpireTime time.Time `json:"expireTime"`
}

func (p *page) guest() guest {
	p.t.Helper()
	return await[guest](p, `JSON.parse(`+savedGuest+` ?? null)`)
}

func (p *page) become(g guest) {
	p.t.Helper()
	await[string](p, savedGuest+` = JSON.stringify(%s)`, g)
}

// post makes a call, with headers given as names and values in turn.
func post[Answer any](t *testing.T, url, body string, headers ...string) (answer Answer) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s, %v", url, body, response.Status, err)
	}
	return answer
}

type created struct {
	Session struct{ ID string }
	Tokens  []struct{ Token string }
}

func (g guest) create(t *testing.T, serverURL, body string) string {
	t.Helper()
	return post[created](t, serverURL+"/v1/sessions", body, "Authorization", "Bearer "+g.Token).Session.ID
}

func newGuest(t *testing.T, serverURL, body string) guest {
	t.Helper()
	return post[guest](t, serverURL+"/v1/players:issueToken", body)
}

// hide tells the page that its tab has gone out of view, or has come back.
func (p *page) hide(hidden bool) {
	p.t.Helper()
	await[bool](p, `Object.defineProperty(document, "hidden", {value: %s, configurable: true}).dispatchEvent(new Event("visibilitychange"))`, hidden)
}

func TestGuestsTokenIsRenewedAndABadOneIsReplaced(t *testing.T) {
	url := serve(t).URL
	expired := newGuest(t, url, `{"ttl": "1s"}`)
	old := newGuest(t, url, `{"ttl": "3600s"}`)
	old.create(t, url, `{"game": "minesweeper"}`)

	p := open(t, url+"/diagram", unauthorized)
	p.become(old)
	p.click(".brand")
	p.see(".yours", "Minesweeper")
	fresh := p.guest()
	if fresh.PlayerID != old.PlayerID || time.Until(fresh.ExpireTime) < 300*24*time.Hour {
		t.Errorf("%s, with an hour left, became %s until %v", old.PlayerID, fresh.PlayerID, fresh.ExpireTime)
	}
	if strings.Contains(p.text(".calls"), "eyJ") {
		t.Errorf("the first page shows a guest's token:\n%s", p.text(".calls"))
	}

	// The page cannot tell from the date that this one is bad.
	foreign := guest{old.PlayerID, fresh.Token[:strings.LastIndex(fresh.Token, ".")] + ".AAAA", fresh.ExpireTime}
	p.become(foreign)
	p.do(chromedp.Reload())
	await[bool](p, savedGuest+` === "null"`)
	newGuest(t, url, `{}`).create(t, url, `{"game": "memory", "seats": [{}, {"open": true}], "listed": true}`)
	p.see(".lobby", "open seat")
	p.want(".yours, .refusal:not(:empty)", 0)

	time.Sleep(time.Until(expired.ExpireTime))
	for _, bad := range []guest{expired, foreign} {
		p.become(bad)
		p.click(`[aria-label="Play Connect Four"]`)
		p.move(column(4))
		if p.guest().PlayerID == bad.PlayerID {
			t.Error("the bad token is still in use")
		}
		p.click(".brand")
		p.see(".yours", "Connect Four")
	}
}

func TestTabsShareOneGuestAndCanStillPlayEachOther(t *testing.T) {
	url := serve(t).URL
	first := open(t, url+"/games/connect_four")
	second := first.newTab(url)
	second.see(".lobby", "No table has a seat for you")
	first.click("[name=listed]")
	first.start("name1", "Ann", "seat2", "open")
	second.see(".yours", "Ann · open seat")

	second.click(".yours a")
	second.see(".seats", "Annyou")
	second.click(".cover summary")
	second.enter("name", "Bo")
	second.click(".cover form button")
	second.see(".seats", "Boyou")
	first.see(".headline", "Your turn")
	first.resign()

	second.click(".again")
	second.see(".headline", "Waiting for Ann")
	first.visit(second.address())
	first.see(".seats", "Annyou")
	second.see(".headline", "Your turn")
	second.see(".seats", "Boyou")
}

func TestYourGamesAreCompleteAndLive(t *testing.T) {
	url := serve(t).URL
	ann := newGuest(t, url, `{}`)
	oldest := ann.create(t, url, `{"game": "battleship", "seats": [{"name": "Ann"}, {"open": true}]}`)
	for range 10 {
		ann.create(t, url, `{"game": "minesweeper"}`)
	}
	seat := post[created](t, url+"/v1/sessions", `{"game": "blackjack"}`)

	p := open(t, url+"/diagram")
	p.become(ann)
	await[string](p, `localStorage["parlor.sessions"] = %s`, fmt.Sprintf(`[{"id": %q, "tokens": {"1": %q}}]`, seat.Session.ID, seat.Tokens[0].Token))
	p.click(".brand")
	p.see(".yours li:first-child", "Blackjack")
	p.see(".yours button", "Show more")
	p.want(".yours li", 10)
	p.click(".unfinished > button")
	p.see(".yours li:nth-child(12)", "Waiting")

	await[bool](p, `($(".yours li:last-child a").focus(), true)`)
	post[created](t, url+"/v1/sessions/"+oldest+":join", `{"name": "Bo"}`)
	p.see(".yours li:last-child a:focus", "Your turn")
	ann.create(t, url, `{"game": "memory"}`)
	ann.create(t, url, `{"game": "memory", "seats": [{}, {"open": true}]}`)
	p.see(".yours li:last-child", "Waiting")
	p.see(".yours li:first-child", "Memory")
	p.want(".lobby a", 0)
}

func TestGamesThatEndedWhileAwayShowTheirResultsUntilDismissed(t *testing.T) {
	url := serve(t).URL
	ann := newGuest(t, url, `{"name": "Ann"}`)
	resign := func(id, token string) {
		post[created](t, url+"/v1/sessions/"+id+":resign", `{}`, "Authorization", "Bearer "+token)
	}
	long := ann.create(t, url, `{"game": "battleship"}`)
	for range 30 { // These push the long game off the first page of the server's list.
		resign(ann.create(t, url, `{"game": "minesweeper"}`), ann.Token)
	}
	shared := post[created](t, url+"/v1/sessions", `{"game": "connect_four", "seats": [{"name": "Cy"}, {"name": "Di"}]}`)
	resign(shared.Session.ID, shared.Tokens[0].Token)
	time.Sleep(2 * time.Millisecond) // The page orders games by whole milliseconds.
	resign(long, ann.Token)
	waiting := ann.create(t, url, `{"game": "memory", "seats": [{}, {"open": true}]}`)

	p := open(t, url+"/diagram")
	p.phone(375, 667)
	p.become(ann)
	await[string](p, `localStorage["parlor.sessions"] = %s`, fmt.Sprintf(
		`[{"id": %q, "tokens": {}, "player": %q}, {"id": %q, "tokens": {"1": %q, "2": %q}, "over": true, "closed": true}]`,
		long, ann.PlayerID, shared.Session.ID, shared.Tokens[0].Token, shared.Tokens[1].Token))
	p.click(".brand")
	p.see(".recent li:first-child", "Battleship")
	p.see(".recent li:first-child", "You lost")
	p.see(".recent li:nth-child(2)", "Di won")

	p.click(".recent .dismiss")
	p.pressAgain()
	p.see(".dismissed", "Show 1 dismissed")
	p.click(".unfinished .dismiss")
	p.do(chromedp.Reload())
	p.see(".dismissed", "Show 2 dismissed")
	p.see(".recent li:first-child", "Di won")
	p.want(".unfinished", 0)
	post[created](t, url+"/v1/sessions/"+waiting+":join", `{"name": "Bo"}`)
	p.see(".unfinished", "Your turn")

	p.click(".dismissed")
	p.click(".recent .replay-link")
	p.see(".replay", "Battleship")
}

func TestLobbyOffersATableOnlyWhileItCanBeJoined(t *testing.T) {
	url := serve(t).URL
	p := open(t, url+"/games/memory")
	p.click("[name=listed]")
	p.start("seat2", "open")
	p.click(".brand")
	p.see(".lobby", "No table has a seat for you")

	ann := newGuest(t, url, `{"name": "Ann"}`)
	id := ann.create(t, url, `{"game": "connect_four", "seats": [{}, {"open": true}], "listed": true}`)
	p.see(".lobby li", "Ann · open seat")
	p.want(".lobby li", 1)
	post[created](t, url+"/v1/sessions/"+id+":join", `{"name": "Bo"}`)
	p.see(".lobby", "No table has a seat for you")

	// Its rematch waits too, but for nobody else.
	post[created](t, url+"/v1/sessions/"+id+":resign", `{}`, "Authorization", "Bearer "+ann.Token)
	post[created](t, url+"/v1/sessions/"+id+":restart", `{}`, "Authorization", "Bearer "+ann.Token)
	ann.create(t, url, `{"game": "battleship", "seats": [{}, {"open": true}], "listed": true}`)
	p.see(".lobby li", "Battleship")
	p.want(".lobby li", 1)
}

func TestRematchRotatesTheSeatsAndCanBeDeclined(t *testing.T) {
	withAndWithoutGuests(t, func(t *testing.T, url string) {
		ann := inviteWithKey(t, url)
		bo := open(t, ann.address(), unauthorized)
		bo.takeSeat("Bo")
		ann.see(".headline", "Your turn")
		ann.resign()
		ann.click(".again")
		ann.see(".headline", "Waiting for Bo")
		bo.click(".decline")
		ann.see(".headline", "The game was called off Bo declined.")
		bo.see(".headline", "The next game was called off.")
		bo.want(".decline", 0)

		bo.click(".again")
		bo.see(".seats [data-seat='1']", "Boyou")
		bo.click(".brand")
		ann.click(".again")
		ann.see(".seats [data-seat='2']", "Bonot here yet")
		bo.click(".yours .decline")
		bo.see(".yours", "Called off")
		ann.see(".headline", "The game was called off Bo declined.")
		ann.do(chromedp.Reload())
		ann.see(".headline", "Bo declined.")
	})
}

func TestHiddenTabsMissNothing(t *testing.T) {
	server := serve(t)
	session, play := startDiscs(t, server)
	p := open(t, server.URL)
	p.see(".lobby", "No table")
	p.hide(true)
	await[bool](p, `!$(".calls").textContent.includes("streaming")`)
	newGuest(t, server.URL, `{}`).create(t, server.URL, `{"game": "memory", "seats": [{}, {"open": true}], "listed": true}`)
	p.hide(false)
	p.see(".lobby li", "Memory")

	p.visit(server.URL + "/sessions/" + session.Session.Id)
	p.see(".moves", "The game started.")
	p.hide(true)
	play(1)
	await[bool](p, `document.title.startsWith("Bo to play")`)
}
