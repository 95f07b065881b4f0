package load

import (
	"context"
	"errors"
	"fmt"
	"io"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// viewer checks one stream against the players' account of the game.
type viewer struct {
	stream
	game *game
	// cursor is the last version received, and shown that of the last board.
	cursor, shown int32
}

// view opens a stream on a game that has yet to begin.
func view(ctx context.Context, c client, id, token string, g *game) (*viewer, error) {
	s, err := c.open(ctx, id, token)
	if err != nil {
		return nil, err
	}
	v := &viewer{stream: s, game: g, cursor: g.version()}
	return v, v.catchUp()
}

// catchUp returns once the viewer has the newest move and its board.
func (v *viewer) catchUp() error {
	for v.shown < v.game.version() {
		frame, err := v.receive()
		if err != nil {
			return fmt.Errorf("waiting for step %d: %w", v.game.version(), err)
		}
		if err := v.check(frame); err != nil {
			return err
		}
	}
	return nil
}

// finish expects the end of the stream.
func (v *viewer) finish() error {
	for {
		frame, err := v.receive()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = v.check(frame)
		}
		if err != nil {
			return err
		}
	}
}

func (v *viewer) check(frame *parlorv1.Frame) error {
	for _, step := range frame.GetSteps() {
		if step.Version != v.cursor+1 {
			return fmt.Errorf("step %d came after step %d", step.Version, v.cursor)
		}
		if step.Version > v.game.version() {
			return fmt.Errorf("step %d is nobody's move", step.Version)
		}
		if got, want := discIn(step), v.game.discs[step.Version-2]; got != want {
			return fmt.Errorf("step %d drops %+v, not %+v", step.Version, got, want)
		}
		v.cursor = step.Version
	}

	session := frame.GetSession()
	board := session.GetView().GetConnectFour().GetRows()
	switch {
	case session == nil:
		return nil
	case session.Version != v.cursor:
		return fmt.Errorf("the session is at version %d after step %d", session.Version, v.cursor)
	case v.cursor < v.game.version():
		return nil // sent before the newest move
	case !v.game.looksLike(board):
		return fmt.Errorf("the board after step %d is %q, not %q", v.cursor, board, v.game.cells)
	case v.game.over() != (session.Status == parlorv1.Session_FINISHED):
		return fmt.Errorf("the session is %v with the board %q", session.Status, board)
	}
	v.shown = v.cursor
	return nil
}

func discIn(step *parlorv1.Step) disc {
	for _, event := range step.Events {
		if d := event.GetConnectFour().GetDropped(); d != nil {
			return disc{column: d.Column, row: d.Row, seat: d.Seat}
		}
	}
	return disc{}
}
