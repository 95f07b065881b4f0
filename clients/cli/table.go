package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"google.golang.org/grpc"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// table is one session at this screen, for the seats of its ticket or, without
// any, for a spectator. It follows the session's stream, and sends what is typed.
type table struct {
	*app
	ticket
	game   game
	live   bool // whether the console is a screen
	follow bool // whether a spectator goes on to the next game

	session *parlorv1.Session         // as the server sent it
	text    *parlorv1.GetTextResponse // nil unless the game is played by text
	told    int32                     // the last step that was told
	awaited int32                     // the version that must be seen before the next line is read
	askedAt int32                     // the version that a script's next line answers; 0 if none is asked for
	movedAt time.Time                 // when the last move was seen
	shownAt time.Time                 // when the position, or the cover, was first shown
	seat    int32                     // whose turn it is at this screen, or was last
	covered bool                      // whether the screen waits to be passed to that seat
	pending []*parlorv1.Step          // steps whose session has not come yet

	confirming bool   // whether the next line says if the game is to be given up for a new one
	wayBack    string // the command that leads a player of the previous game to this one

	frames     <-chan arrival
	stopStream context.CancelFunc
	redraw     <-chan time.Time

	done bool   // whether to get up from the table
	next *table // the table to go on to
}

// arrival is what a stream yields.
type arrival struct {
	frame *parlorv1.Frame
	err   error
}

// sit plays or watches a session and its successors, until the user has had enough.
func (a *app) sit(ctx context.Context, session *parlorv1.Session, tokens map[int32]string, follow bool) error {
	t := a.newTable(session, tokens, follow)
	err := a.converse(ctx, func(ctx context.Context) error {
		for {
			if err := t.run(ctx); err != nil || t.next == nil {
				return err
			}
			t = t.next
		}
	})
	if t.session.GetStatus() != parlorv1.Session_FINISHED && len(t.Tokens) > 0 && !a.json {
		resume := []string{"resume", t.ID}
		if a.configDir != os.Getenv("PARLOR_CONFIG_DIR") {
			resume = append(resume, "--config-dir", a.configDir)
		}
		fmt.Fprintln(a.Stderr, "Your seat is kept. To go on:\n ", a.command(resume...))
	}
	return err
}

func (a *app) newTable(session *parlorv1.Session, tokens map[int32]string, follow bool) *table {
	return &table{
		app: a, game: gameOf(session.GetGame()), follow: follow, session: session, told: session.GetVersion(),
		ticket: ticket{endpoint: a.endpoint, ID: session.GetId(), Tokens: tokens},
	}
}

func (t *table) run(ctx context.Context) error {
	if screen, ok := t.console.(*screen); ok {
		t.live = true
		screen.forget()
		defer t.drawLast()
	}
	t.save()
	t.seat = at(t.seats(), 1)
	t.listen(ctx)
	defer func() { t.stopStream() }()
	if err := t.take(ctx, &parlorv1.Frame{Session: t.session}, true); err != nil {
		return err
	}

	for !t.done {
		var lines <-chan entry
		if t.wantsLine() {
			lines = t.console.lines()
			if !t.live {
				t.askedAt = cmp.Or(t.askedAt, t.told)
			}
		}
		var err error
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-t.redraw:
			t.draw()
		case got := <-t.frames:
			if err = got.err; err == nil {
				err = t.take(ctx, got.frame, false)
			}
		case line, ok := <-lines:
			if t.done = !ok; ok {
				err = t.obey(ctx, line)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// listen opens the stream anew, for the present seat and from the last step told.
func (t *table) listen(ctx context.Context) {
	if t.stopStream != nil {
		t.stopStream()
	}
	ctx, t.stopStream = context.WithCancel(ctx)
	request := &parlorv1.WatchSessionRequest{Id: t.ID, After: new(t.told), Follow: true}
	stream, frames := t.client.Watch(ctx, request, t.token()), make(chan arrival)
	t.frames, t.pending = frames, nil
	go func() {
		for frame, err := range stream {
			select {
			case frames <- arrival{frame, err}:
			case <-ctx.Done():
				return
			}
		}
	}()
}

// take shows what is new in a frame. Steps may come twice, once in the answer to
// an action and once on the stream.
func (t *table) take(ctx context.Context, frame *parlorv1.Frame, first bool) error {
	t.pending = append(t.pending, frame.GetSteps()...)
	session := frame.GetSession()
	if session == nil {
		return nil
	}
	steps := slices.DeleteFunc(t.pending, func(step *parlorv1.Step) bool { return step.GetVersion() <= t.told })
	t.pending = nil
	if screen, ok := t.console.(*screen); ok {
		screen.reconnected()
	}
	// A private view is also new when it is the first for the seat that took over.
	takenOver := t.game.about().private && session.GetYou() != t.session.GetYou()
	if session.GetVersion() < t.told || len(steps) == 0 && !first && !takenOver {
		return nil
	}

	wasOver := t.over()
	t.session, t.told = session, session.GetVersion()
	if you := session.GetYou(); len(t.Tokens) == 1 && you != 0 && you != t.seat { // matching has shuffled the seats
		t.Tokens, t.seat = map[int32]string{you: t.firstToken()}, you
		t.save()
	}
	if t.json {
		if err := printJSON(t.Stdout, "", &parlorv1.Frame{Steps: steps, Session: session}); err != nil {
			return err
		}
	}
	if !wasOver {
		t.witness(steps)
	}
	if t.over() && !wasOver {
		t.save()
	}
	if err := t.tell(ctx, steps); err != nil {
		return err
	}
	if !wasOver && slices.ContainsFunc(steps, func(step *parlorv1.Step) bool { return step.GetSeat() != 0 }) {
		t.movedAt = time.Now()
	}
	t.changeSeat(ctx, first)
	if screen, ok := t.console.(*screen); ok && t.covered && slices.ContainsFunc(steps, tellsOfShips) {
		screen.forget()
	}
	t.confirming = t.confirming && !t.over()
	t.done = t.done || t.over() && (!mayHaveRematch(session) || slices.ContainsFunc(steps, declinesRematch))
	t.showAnew()
	if t.over() && len(t.Tokens) == 0 {
		return t.watchNext(ctx)
	}
	return nil
}

// mayHaveRematch is false for a ranked session, and for a match that found nobody.
func mayHaveRematch(session *parlorv1.Session) bool {
	return !session.GetRanked() && (!isMatched(session) || !slices.ContainsFunc(session.GetSeats(), (*parlorv1.Seat).GetOpen))
}

func declinesRematch(step *parlorv1.Step) bool {
	return slices.ContainsFunc(step.GetEvents(), func(event *parlorv1.Event) bool { return event.GetRestarted().GetDeclined() })
}

func isMatched(session *parlorv1.Session) bool { return session.GetLabels()["pool"] != "" }

// tell says what happened in steps. For a game that is played by text, it also gets the board.
func (t *table) tell(ctx context.Context, steps []*parlorv1.Step) error {
	if t.json {
		return nil
	}
	token, scene := t.Tokens[t.session.GetYou()], t.scene()
	story, err := t.story(ctx, t.ID, token, steps)
	if err != nil {
		return err
	}
	for i, step := range steps {
		for _, line := range narrate(t.game, scene, scrubbed(step), story[i]) {
			t.console.tell(line)
		}
	}
	if isTextGame(t.game) {
		t.text, err = t.client.GetText(ctx, &parlorv1.GetTextRequest{Id: t.ID}, goclient.Token(token))
	}
	return err
}

// showAnew draws a position that lines typed until now were not meant for.
func (t *table) showAnew() {
	t.shownAt = time.Now()
	t.draw()
}

// changeSeat hands the screen to another of its people, when it is their turn.
func (t *table) changeSeat(ctx context.Context, first bool) {
	before := t.seat
	if seats := t.seats(); !t.toAct(t.seat) {
		if i := slices.IndexFunc(seats, t.toAct); i >= 0 {
			t.seat = seats[i]
		}
	}
	if !t.game.about().private || len(t.Tokens) < 2 {
		return
	}
	if t.seat != before {
		t.listen(ctx)
	}
	t.covered = t.live && !t.over() && (t.covered || first || t.seat != before)
}

// watchNext takes a spectator of a finished game to the next one, or away.
func (t *table) watchNext(ctx context.Context) error {
	id := t.session.GetNextSessionId()
	if !t.follow || id == "" {
		t.done = !t.follow
		return nil
	}
	next, err := t.client.GetSession(ctx, &parlorv1.GetSessionRequest{Id: id})
	if err != nil {
		return err
	}
	t.moveTo(next.GetSession(), nil)
	return nil
}

func (t *table) moveTo(session *parlorv1.Session, tokens map[int32]string) {
	t.done, t.next = true, t.newTable(session, tokens, t.follow)
	if len(tokens) > 0 {
		t.next.wayBack = t.app.command("resume", t.ID)
	}
}

// wantsLine reports whether to read on. A person may speak at any time; a script
// is read only when it is asked something, so that no line comes too early.
func (t *table) wantsLine() bool {
	if t.told < t.awaited || t.wrongEyes() {
		return false
	}
	return t.live || t.toAct(t.seat) || t.over() && len(t.Tokens) > 0
}

// wrongEyes reports whether the current view is still another seat's, and so secret.
func (t *table) wrongEyes() bool { return t.game.about().private && t.session.GetYou() != t.seat }

func (t *table) toAct(seat int32) bool {
	return slices.Contains(t.session.GetToAct(), seat) && !at(t.session.GetSeats(), seat).GetResigned()
}

func (t *table) over() bool { return t.session.GetStatus() == parlorv1.Session_FINISHED }

func (t *table) token() grpc.CallOption { return goclient.Token(t.Tokens[t.seat]) }

// save keeps the ticket. The game can go on without, so a failure only warns.
func (t *table) save() {
	if err := t.keep(t.ticket, t.session); err != nil && len(t.Tokens) > 0 {
		t.console.refuse(fmt.Errorf("your seat could not be saved, so it cannot be resumed: %w", err))
	}
}

// witness keeps the steps that a player saw. A failure is silent, since save has
// warned of a wallet that does not work, and verify says how many steps it found.
func (t *table) witness(steps []*parlorv1.Step) {
	if w, err := t.wallet(); err == nil && len(t.Tokens) > 0 && len(steps) > 0 {
		_ = w.witness(t.ID, steps)
	}
}
