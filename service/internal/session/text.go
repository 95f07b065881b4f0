package session

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/paging"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/wording"
)

// notation returns how the session's game is written.
func (s *session) notation() (engines.Text, error) {
	_, config := wire.Unwrap(s.record.Terms.Config)
	text, ok := s.match.Game().Text(config)
	if !ok {
		return text, refusal.Invalid("text", "%s cannot be played by text; use its view and actions", s.match.Game().Info().Title)
	}
	return text, nil
}

// Format writes an action as Act takes it in text; "" if the game has no notation.
func (r *Reader) Format(action proto.Message) string {
	text, err := r.session.notation()
	if err != nil {
		return ""
	}
	return text.Format(action)
}

// Text returns the game as the viewer may know it, in plain text.
func (r *Reader) Text(ctx context.Context, request *parlorv1.GetTextRequest) (*parlorv1.GetTextResponse, error) {
	s, after := r.session, r.session.version()-1
	if request.After != nil {
		after = int(*request.After)
	}
	if err := s.checkAfter(after); err != nil {
		return nil, err
	}
	text, err := s.notation()
	if err != nil {
		return nil, err
	}
	steps, err := r.referee.readSteps(ctx, s.id, after, s.version())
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
		More:    !s.endsWith(steps),
	}
	for _, step := range s.showSteps(steps, r.viewer) {
		response.Story = append(response.Story, wording.Step(text, step))
	}
	if slices.Contains(s.peopleToAct(), r.viewer) {
		actions := s.match.Actions(r.viewer)
		for _, action := range actions[:min(len(actions), paging.MaxSize)] {
			response.Moves = append(response.Moves, text.Format(action))
		}
	}
	return response, nil
}
