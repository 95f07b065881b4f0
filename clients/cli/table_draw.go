package cli

import (
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (t *table) scene() *scene {
	width := pageWidth
	if screen, ok := t.console.(*screen); ok {
		width, _ = screen.size()
	}
	return &scene{
		Session: scrubbed(t.session), text: t.text, seat: t.seat, alone: len(t.Tokens) == 1, width: width,
		colour: t.colour, playing: true, live: t.live, age: time.Since(t.movedAt),
	}
}

func (t *table) draw() {
	if t.json || t.wrongEyes() && !t.covered {
		return
	}
	if t.text.GetVersion() > t.told && !t.over() {
		return // the board is of a later position, whose frame is on its way
	}
	s := t.scene()
	t.console.show(t.picture(s), t.question(s))
	if t.redraw = nil; s.redraw > 0 {
		t.redraw = time.After(s.redraw)
	}
}

// drawLast leaves the screen with no question open and no animation half done.
func (t *table) drawLast() {
	t.movedAt = time.Time{}
	s, last := t.scene(), ""
	if t.over() {
		last = verdict(t.game, s, s.GetOutcome())
	}
	t.console.note("")
	t.console.show(t.picture(s), last)
}

func (t *table) picture(s *scene) string {
	head := dotted(bold.Render(t.game.about().title), faint.Render(s.GetId()), clock(s))
	if t.covered || t.wrongEyes() {
		return head
	}
	return paragraphs(head, indent(t.game.draw(s)))
}

func (t *table) question(s *scene) string {
	switch {
	case t.covered:
		return bold.Render("Pass the screen to " + s.name(t.seat) + ", then press Enter.")
	case t.confirming:
		return bold.Render("Give this game up, and start a new one? ") + faint.Render("[y/N]")
	case s.GetStatus() == parlorv1.Session_WAITING:
		return waitingFor(s, t.app.command("join", s.GetId()), t.wayBack)
	case s.over() && len(t.Tokens) > 0 && !t.done:
		return stack(verdict(t.game, s, s.GetOutcome()), "Play again? "+faint.Render("[Y/n]"))
	case s.over() && t.follow:
		return stack(verdict(t.game, s, s.GetOutcome()), faint.Render("Waiting for the next game."))
	case s.over():
		return verdict(t.game, s, s.GetOutcome())
	case s.alone && at(s.GetSeats(), t.seat).GetResigned():
		return faint.Render("Random moves are made for you. Watch the end, or type leave.")
	case !t.toAct(t.seat):
		return faint.Render(s.names(s.GetToAct()) + " to play…")
	}
	turn := "Your turn."
	if !s.alone {
		turn = s.name(t.seat) + ", your turn."
	}
	if len(s.GetSeats()) == 1 {
		return t.game.ask(s) + faint.Render(" (or hint, help)")
	}
	return bold.Render(turn) + " " + t.game.ask(s) + faint.Render(" (or hint, help)")
}
