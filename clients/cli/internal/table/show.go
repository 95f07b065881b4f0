package table

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func scene(t *table) *draw.Scene {
	s := &draw.Scene{
		Session: style.Scrubbed(t.session), Board: t.board, Seat: t.seat, Alone: len(t.ticket.Tokens) == 1, Unit: t.game.Unit,
		Colour: t.term.Colour, Width: style.PageWidth + 2, Age: time.Since(t.movedAt),
	}
	for _, seat := range s.GetSeats() {
		if n := seat.GetNumber(); t.present != nil && seat.GetBot() == "" && t.ticket.Tokens[n] == "" && !slices.Contains(t.present, n) {
			s.Away = append(s.Away, n)
		}
	}
	if t.screen != nil {
		s.Live, s.Width = true, t.screen.Width()
	}
	return s
}

// tell says what happened in steps.
func tell(t *table, steps []*parlorv1.Step) {
	s, hide := scene(t), t.game.Fleeting
	if !s.Live {
		hide = nil
	}
	for _, step := range steps {
		for _, line := range draw.Story(s, step, hide) {
			t.console.Tell(line)
		}
	}
}

// retell replaces the news, and the lines that were typed, with the last steps as the holder
// of a token may know them. So one person's secrets are gone before the next one looks.
func retell(ctx context.Context, t *table, token string) error {
	const steps = 3
	t.screen.Forget()
	request := &parlorv1.ListStepsRequest{Id: t.ticket.ID, After: max(1, t.told-steps), Story: true}
	page, err := t.server.ListSteps(ctx, request, goclient.Token(token))
	tell(t, slices.DeleteFunc(page.GetSteps(), func(step *parlorv1.Step) bool { return step.GetVersion() > t.told }))
	return err
}

// showAnew draws a position that lines typed until now were not meant for.
func showAnew(t *table) {
	t.shownAt = time.Now()
	show(t)
}

func show(t *table) {
	if t.term.JSON || t.wrongEyes() && !t.covered {
		return
	}
	s := scene(t)
	drawn := picture(t, s) // first, since it may retouch the prompt
	t.console.Show(drawn, question(t, s))
	if t.redraw = nil; s.Redraw > 0 {
		t.redraw = time.After(s.Redraw)
	}
}

// showPresence shows that someone came or went. A transcript has that with its next board.
func showPresence(t *table) error {
	if t.term.JSON {
		return json.NewEncoder(t.term.Stdout).Encode(map[string][]int32{"present": t.present})
	}
	if t.screen != nil {
		show(t)
	}
	return nil
}

// drawLast leaves the screen with no question open and no animation half done.
func drawLast(t *table) {
	t.movedAt = time.Time{}
	s, last := scene(t), ""
	if t.over() {
		last = style.Stack(draw.Verdict(s), t.rating)
	}
	t.console.Note("")
	t.console.Show(picture(t, s), last)
}

func picture(t *table, s *draw.Scene) string {
	head := style.Stack(style.Dotted(style.Bold.Render(t.game.Title), style.Faint.Render(s.GetId())), draw.Clocks(s))
	if t.covered || t.wrongEyes() || s.Board == nil {
		return head
	}
	if t.game.Retouch != nil {
		s.Board = proto.CloneOf(s.Board)
		t.game.Retouch(s)
	}
	return style.Paragraphs(head, style.Indent(draw.Board(s)))
}

func question(t *table, s *draw.Scene) string {
	switch {
	case t.covered:
		return style.Bold.Render("Pass the screen to " + s.Name(t.seat) + ", then press Enter.")
	case t.confirming:
		return style.Bold.Render("Give this game up, and start a new one? ") + style.Faint.Render("[y/N]")
	case s.GetStatus() == parlorv1.Session_WAITING:
		return draw.WaitingFor(s, t.server.Endpoint.Command("join", s.GetId()), t.wayBack)
	case s.Over() && len(t.ticket.Tokens) > 0 && !t.done && !t.leaving:
		return style.Stack(draw.Verdict(s), "Play again? "+style.Faint.Render("[Y/n]"))
	case s.Over() && t.follow:
		return style.Stack(draw.Verdict(s), style.Faint.Render("Waiting for the next game."))
	case s.Over():
		return style.Stack(draw.Verdict(s), t.rating)
	case s.Alone && ordinal.At(s.GetSeats(), t.seat).GetResigned():
		return style.Faint.Render("Random moves are made for you. Watch the end, or type leave.")
	case !t.toAct(t.seat) && !t.mayAct():
		return style.Faint.Render(s.Names(s.GetToAct()) + " to play…")
	}

	ask := cmp.Or(style.ScrubLines(s.Board.GetPrompt()), t.syntax) + style.Faint.Render(" (or hint, help)")
	if t.game.Moves == nil {
		ask = style.Stack(ask, draw.Moves(s.Board))
	}
	switch {
	case t.mayAct():
		return style.Stack(style.Faint.Render(s.Names(s.GetToAct())+" to play…"), style.Bold.Render(s.Name(t.seat)+" may act now, or wait.")+" "+ask)
	case len(s.GetSeats()) == 1:
		return ask
	case s.Alone:
		return style.Bold.Render("Your turn.") + " " + ask
	}
	return style.Bold.Render(s.Name(t.seat)+", your turn.") + " " + ask
}

// drawHint gives the best move, and what the best few are worth.
func drawHint(t *table, hint *parlorv1.GetHintResponse) string {
	const most = 7
	head, is := "Hint: "+style.Green.Bold(true).Render(ordinal.At(hint.GetOptions(), 1).GetText()), ": "
	if !hint.GetExact() {
		head, is = head+" (by estimate)", " ≈ "
	}
	var options []string
	for _, option := range hint.GetOptions()[:min(most, len(hint.GetOptions()))] {
		worth := fmt.Sprintf("%.3g", option.GetValue())
		if t.game.Worth != nil {
			worth = t.game.Worth(scene(t), option.GetValue())
		}
		options = append(options, option.GetText()+is+worth)
	}
	return style.Stack(head, style.Flow(options))
}
