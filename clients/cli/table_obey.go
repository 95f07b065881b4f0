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

// obey carries out one line. A line that is refused asks again; only an error
// that the next line would meet too is returned.
func (t *table) obey(ctx context.Context, line entry) error {
	t.console.note("")
	err := t.carryOut(ctx, line)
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
		_, _ = t.decline(ctx, t.session, t.Tokens[t.seat]) // it is refused if the rematch has gone too far, and then nobody waits
	case is("leave", "exit"), t.over() && isNo(said):
		t.done = true
	case is("quit", "q"):
		t.done = true
		if actions, err := t.parse(line.text); err == nil && t.toAct(t.seat) {
			return t.play(ctx, actions) // the game has a way to quit of its own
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
		t.console.note(drawHelp(t.game))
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
		actions, err := t.parse(line.text)
		if err == nil {
			err = t.play(ctx, actions)
		}
		if err == nil && len(actions) == 0 || t.live {
			t.draw() // a line may change the picture and not the game
		}
		return err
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
	people := slices.DeleteFunc(slices.Clone(t.session.GetSeats()), func(seat *parlorv1.Seat) bool { return seat.GetBot() != "" })
	_, typed := terminal(t.Stdin)
	return typed && !t.json && !t.over() && len(people) == 1
}

// parse reads a line in the game's own words, or as an Action in JSON.
func (t *table) parse(line string) ([]*parlorv1.Action, error) {
	if line = strings.Trim(line, "\ufeff \t"); strings.HasPrefix(line, "{") {
		action := &parlorv1.Action{}
		if err := lenient.Unmarshal([]byte(line), action); err != nil {
			return nil, invalidAction(fmt.Errorf("that is no action in JSON: %w", err))
		}
		return []*parlorv1.Action{action}, nil
	}
	// Not a scrubbed session: a ship's name must go back as it came.
	actions, err := t.game.parse(&scene{Session: t.session, seat: t.seat, live: t.live}, words(line))
	if _, ok := errors.AsType[notUnderstood](err); ok {
		err = fmt.Errorf("%s %w", quoteLine(line), err)
	}
	if err != nil {
		return nil, invalidAction(err)
	}
	return actions, nil
}

func (t *table) play(ctx context.Context, actions []*parlorv1.Action) error {
	token := t.token() // the whole line is one seat's, whoever's turn it becomes
	for _, action := range actions {
		played, err := t.client.Act(ctx, &parlorv1.ActRequest{Id: t.ID, Action: action, IfVersion: t.ifVersion()}, token)
		if err != nil {
			return err
		}
		t.awaited = played.GetSession().GetVersion()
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
// in the next. A script needs that only where the clock may move for its seat. Seats that
// act together do not wait for each other's steps.
func (t *table) ifVersion() *int32 {
	overtakable := t.live || t.session.GetOnTimeout() == parlorv1.Session_AUTOPLAY && t.toAct(t.seat)
	if !overtakable || len(t.session.GetToAct()) != 1 {
		return nil
	}
	return new(max(t.told, t.awaited))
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
	return t.moveTo(next, tokens)
}
