package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// exportedMove is a step that was a move.
type exportedMove struct {
	Version    int32           `json:"version"`
	Seat       int32           `json:"seat"`
	Time       terminal.AsJSON `json:"time"`
	Text       string          `json:"text,omitempty"`
	Story      string          `json:"story"`
	Action     terminal.AsJSON `json:"action"`
	Autoplayed bool            `json:"autoplayed"`
}

// exportGames prints a line for each finished session, with its moves.
func exportGames(ctx context.Context, a *app, sessions []*parlorv1.Session) error {
	fetch := func(ctx context.Context, id string) ([]exportedMove, error) { return fetchMoves(ctx, a, id) }
	return forEachSession(ctx, a, "Exporting", sessions, fetch, func(session *parlorv1.Session, moves []exportedMove) error {
		line, err := json.Marshal(struct {
			Session terminal.AsJSON `json:"session"`
			Moves   []exportedMove  `json:"moves"`
		}{terminal.AsJSON{Message: session}, moves})
		if err != nil {
			return err
		}
		return terminal.PrintJSONLine(a.term.Stdout, line)
	})
}

func fetchMoves(ctx context.Context, a *app, id string) ([]exportedMove, error) {
	// Only a grade has a past move in the game's notation.
	review, err := reviewer(a, a.server.UnlessOperator(a.server.Player.Token))(ctx, id)
	if err != nil {
		return nil, err
	}
	texts := map[int32]string{}
	for _, grade := range review.GetGrades() {
		texts[grade.GetVersion()] = grade.GetText()
	}
	moves := []exportedMove{}
	for request := (&parlorv1.ListStepsRequest{Id: id, PageSize: 1000, Story: true}); ; {
		page, err := a.server.ListSteps(ctx, request)
		for _, step := range page.GetSteps() {
			if step.GetAction() != nil {
				moves = append(moves, exportedMove{
					step.GetVersion(), step.GetSeat(), terminal.AsJSON{Message: step.GetTime()}, texts[step.GetVersion()],
					plainStory(step), terminal.AsJSON{Message: step.GetAction()}, step.GetAutoplayed(),
				})
			}
		}
		if request.PageToken = page.GetNextPageToken(); err != nil || request.PageToken == "" {
			return moves, err
		}
	}
}

// plainStory joins a step's sentences, and calls the seats by their numbers.
func plainStory(step *parlorv1.Step) string {
	var story strings.Builder
	for _, sentence := range step.GetStory() {
		for _, part := range sentence.GetParts() {
			if story.WriteString(part.GetText()); part.GetSeat() != 0 {
				fmt.Fprint(&story, "Seat ", part.GetSeat())
			}
		}
		story.WriteString(" ")
	}
	return strings.TrimSpace(story.String())
}
