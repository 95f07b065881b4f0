package table

import (
	"context"
	"errors"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// obey carries out one line. If the line is refused, it prompts again. It returns only an
// error that the next line would meet too.
func obey(ctx context.Context, t *table, line terminal.Entry) error {
	t.console.Note("")
	err := carryOut(ctx, t, line)
	t.askedAt = 0
	switch status.Code(err) {
	case codes.OK:
	case codes.Unknown, codes.InvalidArgument, codes.FailedPrecondition, codes.Aborted, codes.ResourceExhausted:
		t.console.Refuse(t.server.Advise(reword(t, err)))
	default:
		return err
	}
	return nil
}

// reword puts a refusal in the words of the table. Programs get it as it came.
func reword(t *table, err error) error {
	if t.term.JSON {
		return err
	}
	switch goclient.Reason(err) {
	case parlorv1.Error_VERSION_MISMATCH.String():
		return errors.New("the game moved on, so that was not played; look at it again before you act")
	case parlorv1.Error_NOT_YOUR_TURN.String():
		return errors.New("it is not your turn")
	}
	return err
}

func carryOut(ctx context.Context, t *table, line terminal.Entry) error {
	said := parse.Words(line.Text)
	is := func(commands ...string) bool { return slices.Contains(commands, strings.Join(said, " ")) }
	switch {
	case line.Err != nil:
		return refusal.InvalidAction(line.Err)
	case t.over() && parse.IsNo(said) && len(t.ticket.Tokens) > 0 && t.session.GetNextSessionId() != "":
		t.done = true
		_, _ = t.server.Decline(ctx, t.session, t.ticket.Tokens[t.seat]) // refused if the rematch has gone too far, and then nobody is waiting
	case is("leave", "exit"), t.over() && parse.IsNo(said):
		t.done = true
	case is("quit", "q"):
		t.leaving = true
		if slices.ContainsFunc(t.board.GetMoves(), func(move *parlorv1.Move) bool { return move.GetText() == "quit" }) {
			return move(ctx, t, "quit")
		}
	case len(t.ticket.Tokens) == 0:
		return errors.New("you are watching; type leave to go")
	case typedAhead(t, line) && !is("help", "?", "hint"):
		if len(said) > 0 {
			t.console.Tell(style.Yellow.Render("A line that was typed ahead was not played."))
			show(t)
		}
	case t.covered:
		t.covered = false
		defer showAnew(t)
		return retell(ctx, t, t.ticket.Tokens[t.seat])
	case t.confirming && parse.IsYes(said):
		t.confirming = false
		show(t)
		return restart(ctx, t)
	case t.confirming:
		t.confirming = false
		t.console.Note("The game goes on.")
		show(t)
	case is("help", "?"):
		t.console.Note(style.Stack(style.Wrap(t.rules, style.PageWidth), style.Wrap(t.syntax, style.PageWidth), t.game.Help()))
	case is("restart", "again", "play again", "new", "new game"), t.over() && (is("") || parse.IsYes(said)):
		if t.confirming = mustConfirmRestart(t); !t.confirming {
			return restart(ctx, t)
		}
		show(t)
	case is("decline") && t.session.GetStatus() != parlorv1.Session_ACTIVE: // in a game, it is Blackjack's word
		_, err := t.server.Decline(ctx, t.session, t.ticket.Tokens[t.seat])
		if err == nil {
			t.console.Tell("You declined.")
			t.ticket.Tokens, t.done = nil, true
		}
		return err
	case is("undo", "take back"):
		return undo(ctx, t)
	case t.over():
		return refusal.New(codes.FailedPrecondition, parlorv1.Error_GAME_OVER, "the game is over; type y to play again, or n")
	case is("hint"):
		return hint(ctx, t)
	case is("resign", "give up"):
		return resign(ctx, t)
	case is("abort"):
		aborted, err := t.server.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: t.ticket.ID}, t.token())
		t.awaited = max(t.awaited, aborted.GetSession().GetVersion())
		return err
	default:
		return move(ctx, t, line.Text)
	}
	return nil
}

// typedAhead reports whether a person typed a line before they could see the position
// that it would be played in. A script's lines are all written ahead, on purpose.
func typedAhead(t *table, line terminal.Entry) bool {
	if t.screen == nil || !line.Typed.Before(t.shownAt) {
		return false
	}
	harmless := t.game.TypeAhead
	return t.over() || t.covered || harmless == nil || !harmless(scene(t))
}

// mustConfirmRestart reports whether a person would give a game up by restarting it.
// Where others play too, the server refuses a restart. A script is not asked, since
// its next line is no answer.
func mustConfirmRestart(t *table) bool {
	_, typed := terminal.File(t.term.Stdin)
	return typed && !t.term.JSON && !t.over() && people(t) == 1
}

// people counts the seats that are not bots.
func people(t *table) int {
	return len(slices.DeleteFunc(slices.Clone(t.session.GetSeats()), func(seat *parlorv1.Seat) bool { return seat.GetBot() != "" }))
}
