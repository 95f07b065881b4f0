package web_test

import (
	"fmt"
	"testing"

	"github.com/parlor-games/parlor/service"
)

func TestAStudentEntersATokenAndFollowsTheStandingsToAReplay(t *testing.T) {
	url := serve(t, func(config *service.Config) { config.APIKey = apiKey }).URL
	play := func(winner, loser string) {
		body := fmt.Sprintf(`{"game": "connect_four", "ranked": true, "turnLimit": "60s", "labels": {"tournament": "cup"},
			"seats": [{"playerId": %q, "name": "<b>%[1]s"}, {"playerId": %q}]}`, winner, loser)
		id := post[created](t, url+"/v1/sessions", body, "X-Api-Key", apiKey).Session.ID
		post[created](t, url+"/v1/sessions/"+id+":resign", `{}`, "X-Api-Key", apiKey, "X-Parlor-Player", loser)
	}
	play("ann", "bob")
	play("bob", "cy")
	token := post[struct{ Token string }](t, url+"/v1/players:issueToken", `{"playerId": "ann"}`, "X-Api-Key", apiKey).Token

	p := open(t, url+"/standings?game=connect_four&label=tournament:cup&ranked=true", unauthorized)
	p.click(".problem [href$=token]")
	p.see(".problem", "Enter your token")
	p.enter("token", "ann")
	p.click(".problem button")
	p.see(".refusal", "not a player’s token")
	p.enter("token", "ann,"+token+",Ann")
	p.click(".problem button")
	p.see(".problem", "You are ann")
	p.click(".problem .primary")
	p.see("tr[aria-current]", "1–0–0")
	play("ann", "cy")
	p.see("tr[aria-current]", "2–0–0")

	p.click("tr[aria-current] a")
	p.see(".entrant h1", "Games of <b>ann")
	p.want(".entrant .replay-link", 2)
	p.click(".entrant .replay-link")
	await[bool](p, `location.pathname.endsWith("/replay") && !$(".entrant, .problem")`)

	p.visit(url + "/token")
	p.click(".problem button")
	p.see(".problem", "Enter your token")
	if await[[]bool](p, `[JSON.stringify(localStorage).includes("eyJ")]`)[0] {
		t.Error("the browser still has the token")
	}
}
