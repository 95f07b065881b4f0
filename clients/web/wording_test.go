package web_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestInsuranceShowsItsPriceAndItsResult(t *testing.T) {
	url := serve(t).URL
	p := open(t, "about:blank")
	p.casino(url, "s0")
	p.see(".headline", "Insurance costs 50, and wins 100")
	p.see("[data-move=INSURE]", "Insure for 50")
	p.move("[data-move=INSURE]")
	p.see(".tally", "Insurance lost: 50")
	p.move("[data-move=STAND]")
	p.see(".verdict", "Insurance lost: −50")
}

func TestBetBoxDealsOnEnterAndRunningOutOfPointsIsTheReason(t *testing.T) {
	p := open(t, serve(t).URL+"/games/blackjack", refused)
	p.click("[name=rules][value=CASINO]")
	p.start("points", "100", "seed", "s0")
	p.enter("bet", "")
	p.click("[data-move=DEAL]")
	p.see(".notes .refusal", "Enter a bet from 2 to 100.")
	p.wantMovesSent(0)
	p.enter("bet", "2.5")
	p.click("[data-move=DEAL]")
	p.see(".notes .refusal", "Bet must be a whole number.")

	p.enter("bet", "100")
	p.click("[name=bet]")
	p.keys(kb.Enter)
	p.see(".hand", "Bet 100")
	for p.turn() {
		p.move("[data-move=HIT]")
	}
	p.see(".headline", "You lose Ran out of points.")
}

func TestSettingsAreRefusedInTheFormsWords(t *testing.T) {
	p := open(t, serve(t).URL+"/games/memory", refused)
	for _, c := range []struct{ field, value, want string }{
		{"turnLimit", "0.01", "“Seconds a move” must be from 0.1 s to 30 days; leave it out for no such limit."},
		{"turnLimit", "1e15", "“Seconds a move” is out of range."},
		{"pairs", "99999999999", "“Pairs” is out of range."},
		{"reveal", "99", "“Cards stay open, s” must be from 0 to 10 seconds."},
	} {
		p.enter(c.field, c.value)
		p.click(".submit button")
		p.see(".submit .refusal", c.want)
		p.enter(c.field, "")
	}
}

func TestInvitationNamesTheClockAndNamesakesAreToldApart(t *testing.T) {
	guest := open(t, invite(t, serve(t).URL, "turnLimit", "120").address())
	guest.see(".cover", "2 minutes a move, or you lose")
	guest.takeSeat("Ann")
	guest.see(".seats", "Ann (seat 2)you")
	guest.see(".headline", "Ann (seat 1) to play")
	guest.see(column(7), "7")
}

func TestDiagramShowsNoChartOrPresetForOtherInput(t *testing.T) {
	p := open(t, serve(t).URL+"/diagram", refused)
	for value, refusal := range map[string]string{"0": "Div starts at 0", "": "Each range needs two numbers."} {
		p.click("[value=sharp]")
		p.see(".chart", "Most often")
		p.enter("div.min", value)
		p.see(".mind .refusal", refusal)
		p.want(".plot, [name=bot]:checked", 0)
	}
}
