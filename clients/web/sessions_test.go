package web_test

import (
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"google.golang.org/grpc/metadata"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

// unreachable is how the browser logs a request to a server that is down.
const unreachable = "net::ERR_"

func TestTwoBrowsersPlayWhileAThirdWatches(t *testing.T) {
	const markup = "<img src=x onerror=alert(1)>"
	server := serve(t)
	host := open(t, server.URL+"/games/connect_four")
	host.click("[name=listed]")
	host.start("name1", markup, "seat2", "open")
	link := await[string](host, `$(".cover .link")?.textContent`)

	watcher := open(t, server.URL)
	watcher.see(".lobby li", markup+" · open seat")
	watcher.want("main img", 0)
	watcher.click(".lobby li a")
	watcher.see(".cover", "There is a seat for you")

	guest := open(t, link)
	guest.enter("name", "Bo")
	guest.click(".cover button")
	guest.see(".seats", "Boyou") // Until then the page is a spectator's.
	guest.see(".headline", markup+" to play")
	guest.click(column(2))
	guest.see(".notes .refusal", "It is not your turn. Wait for "+markup)

	for range 3 {
		host.turn()
		host.move(column(1))
		guest.turn()
		guest.move(column(2))
	}
	host.turn()
	host.move(column(1))
	host.see(".headline", "You win!")
	guest.see(".headline", "You lose")
	watcher.see(".headline", markup+" wins!")
	for _, p := range []*page{host, guest, watcher} {
		p.see(".seats", markup)
		winner := markup
		if p == host {
			winner = "You"
		}
		p.see(".moves", winner+" made a line.")
		p.want(".disc[data-seat]", 7)
		p.want("main img", 0)
	}

	watcher.want(".again, .resign", 0)
	host.click(".again")
	host.see(".headline", "Waiting for Bo")
	guest.see(".headline", "The next game is waiting for you.")
	guest.click(".again")
	guest.see(".headline", "Your turn")
	host.see(".headline", "Bo to play")
	watcher.click(".headline a")
	watcher.see(".headline", "You are watching.")
}

func TestLobbyIsPagedAndFilteredAndASeatCanBeGivenBack(t *testing.T) {
	server := serve(t)
	create := func(body string) { post[created](t, server.URL+"/v1/sessions", body) }
	create(`{"config": {"memory": {}}, "seats": [{"name": "Ann"}, {"open": true}, {"open": true}], "listed": true}`)
	for range 11 {
		create(`{"config": {"minesweeper": {}}, "listed": true}`)
	}

	p := open(t, server.URL)
	p.click("[name=status][value=ACTIVE]")
	await[bool](p, `$$(".lobby li").length === 10`)
	p.click(".lobby > .row button:last-child")
	await[bool](p, `$$(".lobby li").length === 1`)
	p.click("[name=status][value=WAITING]")
	p.see(".lobby li:only-child", "Memory")
	p.click(".lobby li a")
	p.enter("name", "Bo")
	p.click(".cover button")
	p.see(".headline", "Waiting for a player")
	p.see(".seats", "Boyou")

	p.click(".resign")
	p.see(".menu", "Memory")
	p.see(".lobby li", "Ann · open seat · open seat")
	p.want(".yours", 0)
}

func TestGameSurvivesAReloadAndARestartOfTheServer(t *testing.T) {
	server := serve(t)
	p := open(t, server.URL, unreachable, "status of 503")
	p.click(`[aria-label="Play Connect Four"]`)
	p.move(column(4))
	p.turn()

	p.do(chromedp.Reload())
	p.see(".headline", "Your turn")
	p.want(".disc[data-seat]", 2)

	server.Stop()
	p.see(".connection", "Connection lost")
	p.click(column(1)) // It is kept, and played once.
	server.Restart()
	await[bool](p, `$$(".disc[data-seat]").length === 4 && $(".connection:empty") !== null`)
	p.turn()
	p.want(".moves li:not([data-seat='0'])", 4)

	p.click(".brand")
	p.see(".yours", "Your turn")
	p.click(".yours a")
	p.move(column(7))
}

func proxyTo(t *testing.T, serverURL string) *httputil.ReverseProxy {
	target, _ := url.Parse(serverURL)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(t.Output(), "", 0)
	return proxy
}

func TestStreamHealsAfterAProxyHasAnswered502(t *testing.T) {
	server := serve(t)
	front := httptest.NewServer(proxyTo(t, server.URL))
	t.Cleanup(front.Close)

	p := open(t, front.URL, unreachable, "502", "503")
	p.click(`[aria-label="Play Connect Four"]`)
	p.see(".moves", "The game started.")
	server.Stop()
	await[bool](p, `(window.WebSocket = class extends WebSocket { constructor(...args) { super(...args); this.addEventListener("error", () => (window.failed = true)); } }, true)`)
	await[bool](p, `window.failed`)
	p.see(".connection", "Connection lost")
	server.Restart()
	p.move(column(4))
	await[bool](p, `!$(".connection:not(:empty)")`)
	p.want(".moves li[data-seat='0']", 1)
}

func TestClockCountsDownAndForfeits(t *testing.T) {
	setup := serve(t).URL + "/games/connect_four"
	p := open(t, setup)
	p.start("turnLimit", "3000")
	first := await[string](p, `/^(50:00|4\d:\d\d)$/.exec($(".clock").textContent)?.[0]`)
	await[bool](p, `$(".clock").textContent < %s`, first)

	p.visit(setup)
	p.start("name1", "Ann", "turnLimit", "0.2")
	p.see(".headline", "You lose Ann ran out of time.")
	p.see(".seats", "you, ran out of time")
	p.want(".clock", 0)
}

func TestMoveThatTheClockOvertookIsNotPlayedInTheNextPosition(t *testing.T) {
	network := networkTo(t, serve(t).URL)
	p := open(t, network.URL+"/games/connect_four")
	p.start("seat2", "here", "columns", "16", "rows", "16", "connect", "16", "turnLimit", "0.5", "onTimeout", "AUTOPLAY")
	p.see(".moves", "The game started.")
	release := network.delay(sockets)
	for p.movesSent() == 0 { // A press in the middle of a step makes no move.
		p.click(column(1))
	}
	await[bool](p, `$(".table").dataset.version > %s`, p.version()+1)
	release()
	await[bool](p, `$$(".calls .outcome").some((e) => e.textContent === "VERSION_MISMATCH")`)
}

func TestBadLinksAndSettingsAreExplained(t *testing.T) {
	server := serve(t)
	p := open(t, server.URL+"/sessions/nosuchsession", "status of 404", refused)
	p.see("h1", "There is no such game")
	for _, path := range []string{"/nowhere", "/games/chess"} {
		p.visit(server.URL + path)
		p.see("h1", "This link leads nowhere")
	}
	p.click(".problem a")
	p.click(`[aria-label="Set up Connect Four"]`)
	p.enter("columns", "99")
	p.click(".submit button")
	p.see(".submit .refusal", "16")
}

func TestServerWithAnAPIKeyAsksForItAndKeepsTheSettings(t *testing.T) {
	server := serve(t, func(c *service.Config) { c.APIKey = "open-sesame-open-sesame" })
	p := open(t, server.URL+"/games/connect_four", "status of 401")
	p.enter("columns", "5")
	p.click(".submit button")
	p.see("h1", "This server needs an API key")
	p.enter("apiKey", "wrong")
	p.click(".problem button")
	p.see(".problem .refusal", "key")
	p.enter("apiKey", "open-sesame-open-sesame")
	p.click(".problem button")
	p.see(".headline", "Your turn")
	p.want(".four .cell", 5)

	p.click(".opener")
	if calls := await[string](p, `$(".calls").textContent`); strings.Contains(calls, "sesame") || !strings.Contains(calls, "$PARLOR_API_KEY") {
		t.Errorf("the drawer should stand a variable in for the key:\n%s", calls)
	}
}

func TestDeletedGameSaysSoToThoseAtItsTable(t *testing.T) {
	const key = "open-sesame-open-sesame"
	server := serve(t, func(c *service.Config) { c.APIKey = key })
	sessions := parlorv1.NewSessionServiceClient(server.Conn)
	ctx := metadata.AppendToOutgoingContext(t.Context(), "x-api-key", key)
	created, err := sessions.CreateSession(ctx, &parlorv1.CreateSessionRequest{
		Config: &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{ConnectFour: &connectfourv1.Config{}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	p := open(t, server.URL+"/sessions/"+created.Session.Id, "status of 404")
	p.see(".moves", "The game started.")
	if _, err := sessions.DeleteSession(ctx, &parlorv1.DeleteSessionRequest{Id: created.Session.Id}); err != nil {
		t.Fatal(err)
	}
	p.see("h1", "There is no such game")
}

func TestDrawersCommandRepeatsTheCallInAShell(t *testing.T) {
	p := open(t, serve(t).URL+"/games/connect_four")
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("no curl on PATH")
	}
	p.start("name1", `O'Neil $HOME`)
	p.click(".opener")
	command := await[string](p, `$$(".calls li").find((li) => li.textContent.startsWith("POST /v1/sessions200"))?.lastChild.textContent`)
	shell := exec.CommandContext(t.Context(), "sh", "-c", command+" --noproxy '*'")
	shell.Env = append(shell.Environ(), "PARLOR_TOKEN="+p.guest().Token)
	out, err := shell.Output()
	// The request id makes it the same session.
	_, id, _ := strings.Cut(p.address(), "/sessions/")
	if err != nil || !strings.Contains(string(out), id) || !strings.Contains(string(out), `O'Neil $HOME`) {
		t.Errorf("%s\ngave %s, %v; want session %s and the name as typed", command, out, err, id)
	}
}

func TestDiagramIsRedrawnAsTheMindIsEdited(t *testing.T) {
	p := open(t, serve(t).URL+"/diagram", refused)
	p.see(".chart", "Most often")
	p.enter("add.min", "0", "add.max", "0")
	p.see(".chart", "Never remembered: 100.0%")
	p.enter("div.min", "0")
	p.see(".mind .refusal", "Div starts at 0")
	p.click("[value=sharp]")
	p.see(".chart", "Never remembered: 0.0%")
	p.want(".mind .refusal:empty", 1)
}

func TestDiagramKeepsTheMindThatItsNameSays(t *testing.T) {
	p := open(t, serve(t).URL+"/diagram?bot=sharp")
	const ranges = `$$(".range input").every((e) => e.value) && $$(".range input").map((e) => e.value).join()`
	sharp := await[string](p, ranges)
	p.click("[value=forgetful]")
	await[bool](p, `(`+ranges+`) !== %s`, sharp)
	p.enter("cards", "2.5")
	p.click("[value=sharp]")
	await[bool](p, `(`+ranges+`) === %s`, sharp)
	p.see(".mind .refusal", "whole number of cards")

	p.enter("add.max", "77")
	edited := await[string](p, ranges)
	p.click(".diagram .primary")
	p.see(".setup .chart", "Never remembered")
	await[bool](p, `(history.back(), true)`)
	p.see(".diagram .chart", "Never remembered")
	if back := await[string](p, ranges); back != edited {
		t.Errorf("the mind %s came back as %s", edited, back)
	}
	p.want(".diagram :checked", 0)
}

func TestOnlyAFieldInViewCanBlockAForm(t *testing.T) {
	p := open(t, serve(t).URL+"/games/minesweeper")
	p.click("[name=mode][value=CUSTOM]")
	p.enter("columns", "2.5")
	p.click(".submit button")
	p.see("[name=columns]:focus:invalid", "")
	p.click("[name=mode][value=EXPERT]")
	p.start()
	p.see(".counters", "Mines left99")
}

func TestReferenceHasEveryCallAndNoDeadLink(t *testing.T) {
	p := open(t, serve(t).URL+"/reference")
	p.see("#Act", "/v1/sessions/{id}:act")
	p.see("#Act", "Makes the call safe to repeat")
	missing := await[[]string](p, `fetch("/openapi.json").then((r) => r.json()).then(({paths}) => [
		...Object.values(paths).flatMap(Object.values).map((operation) => operation.operationId),
		...$$('a[href^="#"]').map((a) => a.hash.slice(1)),
	].filter((id) => !document.getElementById(id)))`)
	if len(missing) > 0 {
		t.Errorf("the reference has no section for %v", missing)
	}
}
