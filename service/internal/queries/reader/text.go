package reader

import (
	"context"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/paging"
	"github.com/parlor-games/parlor/service/internal/referee/wording"
)

// Format writes an action as Act takes it in text; "" if the game has no notation.
func (r *Reader) Format(action proto.Message) string {
	text, err := r.session.Notation()
	if err != nil {
		return ""
	}
	return text.Format(action)
}

// Text returns the game as the viewer may know it, in plain text.
func (r *Reader) Text(ctx context.Context, request *parlorv1.GetTextRequest) (*parlorv1.GetTextResponse, error) {
	s, after := r.session, r.session.Version()-1
	if request.After != nil {
		after = int(*request.After)
	}
	if err := s.CheckAfter(after); err != nil {
		return nil, err
	}
	text, err := s.Notation()
	if err != nil {
		return nil, err
	}
	steps, err := r.referee.ReadSteps(ctx, s.ID(), after, s.Version())
	if err != nil {
		return nil, err
	}

	shown := r.Session()
	_, view := wire.Unwrap(shown.View)
	response := &parlorv1.GetTextResponse{
		Version: shown.Version,
		Rules:   text.Rules(len(shown.Seats)),
		Board:   strings.TrimRight(text.Board(view, r.viewer), "\n") + "\n" + wording.Summary(shown),
		Syntax:  text.Syntax(),
		More:    !s.EndsWith(steps),
	}
	narrator := s.Narrator()
	for _, step := range s.ShowSteps(steps, r.viewer) {
		response.Story = append(response.Story, narrator.Line(step))
	}
	if s.CanAct(r.viewer) {
		actions := s.Match().Actions(r.viewer)
		for _, action := range actions[:min(len(actions), paging.MaxSize)] {
			response.Moves = append(response.Moves, text.Format(action))
		}
	}
	return response, nil
}
