package web_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/service"
)

// heap is both the config and the state of a game that the client has no board for.
type heap struct {
	Sticks int `json:"sticks"`
	Moves  int `json:"moves,omitempty"`
}

func (h *heap) Configure() error {
	if h.Sticks == 0 {
		h.Sticks = 7
	}
	return nil
}

func (h *heap) ToAct() int {
	if h.Sticks == 0 {
		return 0
	}
	return 1 + h.Moves%2
}

func (h *heap) Actions() []int { return []int{1, 2}[:min(2, h.Sticks)] }
func (h *heap) Apply(take int) { h.Sticks, h.Moves = h.Sticks-take, h.Moves+1 }
func (h *heap) String() string { return fmt.Sprintf("<b>%d</b> sticks", h.Sticks) }

func (h *heap) Scores() []int {
	scores := []int{0, 0}
	if h.Sticks == 0 {
		scores[1-h.Moves%2] = 1
	}
	return scores
}

func withSticks(config *service.Config) {
	info := custom.Info{ID: "sticks", Rules: "Take 1 or 2. Whoever takes the last stick wins."}
	config.Games = append(config.Games, custom.Define(info, func(start heap, _ int) *heap { return &start }))
}

// written waits until the text of the position is on the screen, and is the table's.
func (p *page) written(text string) {
	p.t.Helper()
	p.see(".table[data-actor]:not([data-pending]) .by-text:not([data-stale]) .position", text)
}

func TestGameWithoutABoardIsPlayedAndReplayedByText(t *testing.T) {
	p := open(t, serve(t, withSticks).URL, refused)
	p.click(`[aria-label="Play Sticks"]`)
	p.written("<b>7</b> sticks")
	p.click(".hints")
	p.see(".by-text .best", "1")
	p.enter("move", "three")
	p.click(".by-text form button")
	p.see(".notes .refusal", "three")

	// The bot answers a blunder with best play. The second click is no move.
	p.click(`.by-text [value="2"]`)
	p.pressAgain()
	p.written("<b>3</b> sticks")
	p.want(".story li", 3)
	p.enter("move", " 1. ")
	p.click(".by-text form button")
	p.see(".headline", "You lose")
	p.want(".by-text form", 0)

	p.click("a.review")
	p.atStep(1)
	p.keys(kb.ArrowRight)
	p.see(".position", "sticks: 5")
	p.see(".headline", "Blunder: 1 was best.")
	p.keys(kb.End)
	p.see(".position", "<b>0</b> sticks")
}

func TestPeopleAtOneScreenSetUpAndPassAGameByText(t *testing.T) {
	p := open(t, serve(t, withSticks).URL+"/games/sticks")
	p.start("value", `{"sticks": 4}`, "seat2", "here")
	p.click(".handover button")
	p.written("<b>4</b> sticks")
	p.click(`.by-text [value="1"]`)
	p.click(".handover button")
	p.written("<b>3</b> sticks")
}
