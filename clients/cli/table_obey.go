package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// obey carries out one line. If the line is refused, it prompts again. It returns only an
// error that the next line would meet too.
func (t *table) obey(ctx context.Context, line entry) error {
	t.console.note("")
	err := t.carryOut(ctx, line)
	t.askedAt = 0
	switch status.Code(err) {
	case codes.OK:
	case codes.Unknown, codes.InvalidArgument, codes.FailedPrecondition, codes.Aborted, codes.ResourceExhausted:
		t.console.refuse(t.advise(t.reword(err, t.scene())))
	default:
		return err
	}
	return nil
}

func (t *table) carryOut(ctx context.Context, line entry) error {
	said := words(line.text)
	is := func(commands ...string) bool { return slices.Contains(commands, strings.Join(said, " ")) }
	switch {
	case line.err != nil:
		return invalidAction(line.err)
	case t.over() && isNo(said) && t.canDeclineRematch():
		t.done = true
		_, _ = t.decline(ctx, t.session, t.Tokens[t.seat]) // refused if the rematch has gone too far, and then nobody is waiting
	case is("leave", "exit"), t.over() && isNo(said):
		t.done = true
	case is("quit", "q"):
		t.done = true
		if mayQuit := t.game.about().mayQuit; mayQuit != nil && mayQuit(t.scene()) && t.toAct(t.seat) {
			return t.move(ctx, "quit")
		}
	case len(t.Tokens) == 0:
		return errors.New("you are watching; type leave to go")
	case t.typedAhead(line) && !is("help", "?", "hint"):
		if len(said) > 0 {
			t.console.tell(yellow.Render("A line that was typed ahead was not played."))
			t.draw()
		}
	case t.covered:
		t.covered = false
		t.showAnew()
	case t.confirming && isYes(said):
		t.confirming = false
		t.draw()
		return t.restart(ctx)
	case t.confirming:
		t.confirming = false
		t.console.note("The game goes on.")
		t.draw()
	case is("help", "?"):
		t.console.note(stack(wrap(scrub(t.text.GetRules()), pageWidth), drawHelp(t.game)))
	case is("restart", "again", "play again", "new", "new game"), t.over() && (is("") || isYes(said)):
		if t.confirming = t.mustConfirmRestart(); !t.confirming {
			return t.restart(ctx)
		}
		t.draw()
	case is("decline") && t.session.GetStatus() != parlorv1.Session_ACTIVE: // in a game, it is Blackjack's word
		_, err := t.decline(ctx, t.session, t.Tokens[t.seat])
		if err == nil {
			t.console.tell("You declined.")
			t.Tokens, t.done = nil, true
		}
		return err
	case is("undo", "take back"):
		return t.undo(ctx)
	case t.over():
		return localRefusal{errors.New("the game is over; type y to play again, or n"), codes.FailedPrecondition, parlorv1.Error_GAME_OVER}
	case is("hint"):
		return t.hint(ctx)
	case is("resign", "give up"):
		return t.resign(ctx)
	case is("abort"):
		aborted, err := t.client.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: t.ID}, t.token())
		t.awaited = max(t.awaited, aborted.GetSession().GetVersion())
		return err
	default:
		return t.move(ctx, line.text)
	}
	return nil
}

// canDeclineRematch reports whether someone has asked for one. A server that sends no
// update time is too old to know of declining, and would take it for a yes.
func (t *table) canDeclineRematch() bool {
	return len(t.Tokens) > 0 && t.session.GetNextSessionId() != "" && t.session.GetUpdateTime() != nil
}

// isYes and isNo go by the first word, as in "sure, why not" and "no thanks".
func isYes(said []string) bool {
	return slices.Contains([]string{"y", "yes", "yeah", "yep", "yup", "sure", "ok", "okay"}, at(said, 1))
}

func isNo(said []string) bool {
	return slices.Contains([]string{"n", "no", "nope", "nah", "not"}, at(said, 1))
}

// typedAhead reports whether a person typed a line before they could see the position
// that it would be played in. A script's lines are all written ahead, on purpose.
func (t *table) typedAhead(line entry) bool {
	if !t.live || !line.typed.Before(t.shownAt) {
		return false
	}
	harmless := t.game.about().typeAhead
	return t.over() || t.covered || harmless == nil || !harmless(t.scene())
}

// mustConfirmRestart reports whether a person would give a game up by restarting it.
// Where others play too, the server refuses a restart. A script is not asked, since
// its next line is no answer.
func (t *table) mustConfirmRestart() bool {
	_, typed := terminal(t.Stdin)
	return typed && !t.json && !t.over() && t.people() == 1
}

// people counts the seats that are not bots.
func (t *table) people() int {
	return len(slices.DeleteFunc(slices.Clone(t.session.GetSeats()), func(seat *parlorv1.Seat) bool { return seat.GetBot() != "" }))
}

// move plays a line that is in the game's own words, or an Action in JSON.
func (t *table) move(ctx context.Context, line string) error {
	line = strings.Trim(strings.ToValidUTF8(line, "\ufffd"), "\ufeff \t")
	if strings.HasPrefix(line, "{") {
		action := &parlorv1.Action{}
		err := lenient.Unmarshal([]byte(line), action)
		if err == nil {
			return t.play(ctx, &parlorv1.ActRequest{Action: action})
		}
		if !isTextGame(t.game) { // whose moves may be written in JSON too
			return invalidAction(fmt.Errorf("that is no action in JSON: %w", err))
		}
	}
	moves, err := t.game.complete(t.scene(), line)
	if err != nil {
		return invalidAction(err)
	}
	var requests []*parlorv1.ActRequest
	for _, move := range moves {
		requests = append(requests, &parlorv1.ActRequest{Text: move})
	}
	if err = t.play(ctx, requests...); len(moves) == 0 || t.live {
		t.draw() // a line may change the picture and not the game
	}
	return err
}

func (t *table) play(ctx context.Context, requests ...*parlorv1.ActRequest) error {
	token := t.token() // the whole line is one seat's, whoever's turn it becomes
	for _, request := range requests {
		request.Id, request.IfVersion = t.ID, t.ifVersion()
		played, err := t.client.Act(ctx, request, token)
		if err != nil {
			return err
		}
		t.awaited, t.askedAt = played.GetSession().GetVersion(), 0
		// If the answer leaves out a step that is still untold, the stream has them all.
		if at(played.GetSteps(), 1).GetVersion() != t.told+1 || played.GetMore() {
			continue
		}
		if err := t.take(ctx, &parlorv1.Frame{Steps: played.GetSteps(), Session: played.GetSession()}, false); err != nil {
			return err
		}
	}
	return nil
}

// ifVersion ties a move to the position that was shown, so that a late one is not played
// in the next. Seats that act together do not wait for each other's steps, unless the
// clock has moved for this one.
func (t *table) ifVersion() *int32 {
	autoplayed := at(t.session.GetSeats(), t.seat).GetAutoplayed()
	switch {
	case autoplayed && t.askedAt != 0:
		return new(t.askedAt)
	case autoplayed || len(t.session.GetToAct()) == 1:
		return new(max(t.told, t.awaited))
	}
	return nil
}

func (t *table) hint(ctx context.Context) error {
	hint, err := t.client.GetHint(ctx, &parlorv1.GetHintRequest{Id: t.ID}, t.token())
	if err != nil {
		return err
	}
	if t.json {
		return printJSON(t.Stdout, "hint", hint)
	}
	t.console.note(drawHint(t.game, t.scene(), scrubbed(hint)))
	return nil
}

func (t *table) resign(ctx context.Context) error {
	resigned, err := t.client.ResignSession(ctx, &parlorv1.ResignSessionRequest{Id: t.ID}, t.token())
	if err != nil {
		return err
	}
	t.awaited = resigned.GetSession().GetVersion()
	if resigned.GetSession().GetStatus() == parlorv1.Session_WAITING {
		t.console.tell("You gave your seat back.")
		t.Tokens, t.done = nil, true
	}
	return nil
}

// restart asks to play again, for every seat at this screen.
func (t *table) restart(ctx context.Context) error {
	var next *parlorv1.Session
	tokens := map[int32]string{}
	// The first seat asks last, so that the session at hand is its view with all ready.
	for _, seat := range slices.Backward(t.seats()) {
		restarted, err := t.client.RestartSession(ctx, &parlorv1.RestartSessionRequest{Id: t.ID}, goclient.Token(t.Tokens[seat]))
		if err != nil {
			return err
		}
		next = restarted.GetSession()
		// The seats may have rotated, and a player's token stays the same.
		tokens[next.GetYou()] = cmp.Or(restarted.GetToken(), t.Tokens[seat])
	}
	t.moveTo(next, tokens)
	return nil
}

// undo goes on in a fork from before the seat's last move. Like restart, it gives up
// the game that it leaves.
func (t *table) undo(ctx context.Context) error {
	if t.people() > 1 {
		return errors.New("a move can be taken back only against a bot")
	}
	var last int32
	for step, err := range t.client.History(ctx, t.ID) {
		if err != nil {
			return err
		}
		if step.GetSeat() == t.seat && hasGameEvent(step) {
			last = step.GetVersion()
		}
	}
	if last == 0 {
		return errors.New("you have made no move to take back")
	}
	fork, err := t.client.ForkSession(ctx, &parlorv1.ForkSessionRequest{Id: t.ID, Version: new(last - 1)}, t.token())
	if goclient.Reason(err) == parlorv1.Error_API_KEY_INVALID.String() {
		refusal := errors.New("taking a move back starts a new game, and on this server that needs the API key")
		return localRefusal{refusal, codes.Unauthenticated, parlorv1.Error_API_KEY_INVALID}
	} else if err != nil {
		return err
	}
	if _, err := t.client.ResignSession(ctx, &parlorv1.ResignSessionRequest{Id: t.ID}, t.token()); err != nil && goclient.Reason(err) != parlorv1.Error_GAME_OVER.String() {
		return err
	}
	token := cmp.Or(at(fork.GetTokens(), 1).GetToken(), t.Tokens[t.seat]) // a player's token stays the same
	t.moveTo(fork.GetSession(), map[int32]string{t.seat: token})
	return nil
}
