package web_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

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

	guest := open(t, link, refused)
	guest.enter("name", "Bo")
	guest.click(".cover button")
	guest.see(".headline", markup+" to play")
	guest.click(column(2))
	guest.see(".notes .refusal", "turn")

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
		p.see(".moves", markup+" makes a line.")
		p.want(".disc[data-seat]", 7)
		p.want("main img", 0)
	}

	watcher.want(".again, .resign", 0)
	host.click(".again")
	host.see(".headline", "Waiting for Bo")
	guest.see(".headline", "The next game is waiting for you.")
	guest.click(".again")
	host.see(".headline", "Your turn")
	watcher.click(".headline a")
	watcher.see(".headline", "You are watching.")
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

func TestClockCountsDownAndForfeits(t *testing.T) {
	url := serve(t).URL + "/games/connect_four"
	p := open(t, url)
	p.start("turnLimit", "3000")
	first := await[string](p, `/^(50:00|4\d:\d\d)$/.exec($(".clock").textContent)?.[0]`)
	await[bool](p, `$(".clock").textContent < %s`, first)

	p.do(chromedp.Navigate(url))
	p.start("name1", "Ann", "turnLimit", "0.2")
	p.see(".headline", "You lose Ann ran out of time.")
	p.want(".clock", 0)
}

func TestBadLinksAndSettingsAreExplained(t *testing.T) {
	server := serve(t)
	p := open(t, server.URL+"/sessions/nosuchsession", "status of 404", refused)
	p.see("h1", "There is no such game")
	for _, path := range []string{"/nowhere", "/games/chess"} {
		p.do(chromedp.Navigate(server.URL + path))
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

func TestDrawersCommandRepeatsTheCallInAShell(t *testing.T) {
	p := open(t, serve(t).URL+"/games/connect_four")
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("no curl on PATH")
	}
	p.start("name1", `O'Neil $HOME`)
	p.click(".opener")
	command := await[string](p, `$$(".calls li").find((li) => li.textContent.startsWith("POST /v1/sessions200"))?.lastChild.textContent`)
	out, err := exec.CommandContext(t.Context(), "sh", "-c", command+" --noproxy '*'").Output()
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
	p.see(".mind .refusal", "div")
	p.click("[value=sharp]")
	p.see(".chart", "Never remembered: 0.0%")
	p.want(".mind .refusal:empty", 1)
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
