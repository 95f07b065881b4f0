package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// move plays a line that is in the game's own words, or an Action in JSON.
func move(ctx context.Context, t *table, line string) (err error) {
	line = strings.Trim(strings.ToValidUTF8(line, "\ufffd"), "\ufeff \t")
	if strings.HasPrefix(line, "{") {
		action := &parlorv1.Action{}
		if err := lenient.Unmarshal([]byte(line), action); err == nil {
			return act(ctx, t, &parlorv1.ActRequest{Action: action})
		} else if t.game.Moves != nil { // an added game's own moves may be written in JSON
			return refusal.InvalidAction(fmt.Errorf("that is no action in JSON: %w", err))
		}
	}
	moves := games.AsTyped(line)
	if t.game.Complete != nil {
		if moves, err = t.game.Complete(scene(t), line); err != nil {
			return refusal.InvalidAction(err)
		}
	}
	for _, text := range moves {
		if err = act(ctx, t, &parlorv1.ActRequest{Text: text}); err != nil {
			break
		}
	}
	if len(moves) == 0 || err != nil && t.screen != nil {
		show(t) // a line may change the picture and not the game
	}
	return err
}

// act sends a move. Its step is shown when the stream brings it, with the board.
func act(ctx context.Context, t *table, request *parlorv1.ActRequest) error {
	request.Id, request.IfVersion = t.ticket.ID, ifVersion(t)
	played, err := t.server.Act(ctx, request, t.token())
	if err == nil {
		t.awaited, t.askedAt = played.GetSession().GetVersion(), 0
	}
	return err
}

// ifVersion ties a move to the position that was shown, so that a late one is not played
// in the next. Seats that act together do not wait for each other's steps, unless the
// clock has moved for this one.
func ifVersion(t *table) *int32 {
	autoplayed := ordinal.At(t.session.GetSeats(), t.seat).GetAutoplayed()
	switch {
	case autoplayed && t.askedAt != 0:
		return new(t.askedAt)
	case autoplayed || t.mayAct() || len(t.session.GetToAct()) == 1:
		return new(max(t.told, t.awaited))
	}
	return nil
}

func hint(ctx context.Context, t *table) error {
	hint, err := t.server.GetHint(ctx, &parlorv1.GetHintRequest{Id: t.ticket.ID}, t.token())
	if err != nil {
		return err
	}
	if t.term.JSON {
		return terminal.PrintJSON(t.term.Stdout, "hint", hint)
	}
	t.console.Note(drawHint(t, style.Scrubbed(hint)))
	return nil
}

func resign(ctx context.Context, t *table) error {
	resigned, err := t.server.ResignSession(ctx, &parlorv1.ResignSessionRequest{Id: t.ticket.ID}, t.token())
	if err != nil {
		return err
	}
	t.awaited = resigned.GetSession().GetVersion()
	if resigned.GetSession().GetStatus() == parlorv1.Session_WAITING {
		t.console.Tell("You gave your seat back.")
		t.ticket.Tokens, t.done = nil, true
	}
	return nil
}

// restart asks to play again, for every seat at this screen.
func restart(ctx context.Context, t *table) error {
	var next *parlorv1.Session
	tokens := map[int32]string{}
	// The first seat asks last, so that the session at hand is its view with all ready.
	for _, seat := range slices.Backward(t.ticket.Seats()) {
		restarted, err := t.server.RestartSession(ctx, &parlorv1.RestartSessionRequest{Id: t.ticket.ID}, goclient.Token(t.ticket.Tokens[seat]))
		if err != nil {
			return err
		}
		next = restarted.GetSession()
		// The seats may have rotated, and a player's token stays the same.
		tokens[next.GetYou()] = cmp.Or(restarted.GetToken(), t.ticket.Tokens[seat])
	}
	t.moveTo(next, tokens)
	return nil
}

// undo goes on in a fork from before the seat's last move. Like restart, it gives up
// the game that it leaves.
func undo(ctx context.Context, t *table) error {
	if people(t) > 1 {
		return errors.New("a move can be taken back only against a bot")
	}
	var last int32
	for step, err := range t.server.History(ctx, t.ticket.ID, t.token()) {
		if err != nil {
			return err
		}
		if step.GetSeat() == t.seat && step.GetAction() != nil {
			last = step.GetVersion()
		}
	}
	if last == 0 {
		return errors.New("you have made no move to take back")
	}
	fork, err := t.server.ForkSession(ctx, &parlorv1.ForkSessionRequest{Id: t.ticket.ID, Version: new(last - 1)}, t.token())
	if refusal.Is(err, parlorv1.Error_API_KEY_INVALID) {
		return refusal.New(codes.Unauthenticated, parlorv1.Error_API_KEY_INVALID, "taking a move back starts a new game, and on this server that needs the API key")
	} else if err != nil {
		return err
	}
	if _, err := t.server.ResignSession(ctx, &parlorv1.ResignSessionRequest{Id: t.ticket.ID}, t.token()); err != nil && !refusal.Is(err, parlorv1.Error_GAME_OVER) {
		return err
	}
	token := cmp.Or(ordinal.At(fork.GetTokens(), 1).GetToken(), t.ticket.Tokens[t.seat]) // a player's token stays the same
	t.moveTo(fork.GetSession(), map[int32]string{t.seat: token})
	return nil
}
