package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// These keep an answer from filling the model's context.
const (
	maxStoryLines = 200
	maxMoves      = 100
	maxOptions    = 7
)

type sessionArgs struct {
	Session string `json:"session" jsonschema:"the session's id"`
}

type lookArgs struct {
	Session string `json:"session" jsonschema:"the session's id"`
	Wait    bool   `json:"wait,omitempty" jsonschema:"first wait up to 30 seconds for your turn, or for a new chance to act out of turn"`
}

func (s *server) look(ctx context.Context, args lookArgs) (string, error) {
	if args.Wait {
		if err := s.wait(ctx, args.Session); err != nil {
			return "", err
		}
	}
	return s.show(ctx, args.Session, true)
}

// wait returns when the model must act, or may act in a position that it has not been shown,
// or the game is over. WaitTurn would sleep through the chances to act out of turn.
func (s *server) wait(ctx context.Context, id string) error {
	s.mu.Lock()
	told := s.told[id]
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	for frame, err := range s.Watch(ctx, &parlorv1.WatchSessionRequest{Id: id}, goclient.Token(s.token(id))) {
		switch now := frame.GetSession(); {
		case err != nil && status.Code(err) != codes.DeadlineExceeded:
			return err
		case now == nil:
		case now.GetYou() == 0, slices.Contains(now.GetToAct(), now.GetYou()), slices.Contains(now.GetMayAct(), now.GetYou()) && now.GetVersion() > told:
			return nil
		}
	}
	return nil
}

type moveArgs struct {
	Session string `json:"session" jsonschema:"the session's id"`
	Move    string `json:"move" jsonschema:"one move and nothing else, written as the game's syntax says"`
}

func (s *server) move(ctx context.Context, args moveArgs) (string, error) {
	s.mu.Lock()
	request := &parlorv1.ActRequest{Id: args.Session, Text: args.Move, IfVersion: s.ifVersions[args.Session]}
	s.mu.Unlock()
	if _, err := s.Act(ctx, request, goclient.Token(s.token(args.Session))); err != nil {
		return "", err
	}
	waited := s.wait(ctx, args.Session)
	text, err := s.show(ctx, args.Session, false)
	if err := cmp.Or(waited, err); err != nil {
		return "", fmt.Errorf("the move was played, but: %s", advise("look", err).Error())
	}
	return text, nil
}

func (s *server) resign(ctx context.Context, args sessionArgs) (string, error) {
	resigned, err := s.ResignSession(ctx, &parlorv1.ResignSessionRequest{Id: args.Session}, goclient.Token(s.token(args.Session)))
	if err != nil {
		return "", err
	}
	if resigned.GetSession().GetStatus() == parlorv1.Session_WAITING {
		s.ended(args.Session)
		return "You gave your seat back.", nil
	}
	return s.show(ctx, args.Session, false)
}

func (s *server) hint(ctx context.Context, args sessionArgs) (string, error) {
	hint, err := s.GetHint(ctx, &parlorv1.GetHintRequest{Id: args.Session}, goclient.Token(s.token(args.Session)))
	if err != nil {
		return "", err
	}
	lines := []string{"The move to play comes first. A higher value is better."}
	if !hint.GetExact() {
		lines[0] += " The values are estimates."
	}
	for _, option := range hint.GetOptions()[:min(maxOptions, len(hint.GetOptions()))] {
		lines = append(lines, fmt.Sprintf("%s: %.3f", option.GetText(), option.GetValue()))
	}
	return strings.Join(lines, "\n"), nil
}

// show gives what the model has not been told, the board, and what to do next.
func (s *server) show(ctx context.Context, id string, withRules bool) (string, error) {
	token := s.token(id)
	session, err := s.Session(ctx, id, token)
	if err != nil {
		return "", err
	}

	s.mu.Lock()
	after := min(s.told[id], session.GetVersion())
	s.mu.Unlock()
	var story []string
	if skipped := session.GetVersion() - after - maxStoryLines; skipped > 0 {
		story, after = []string{fmt.Sprintf("(%d earlier steps are left out.)", skipped)}, after+skipped
	}
	var text *parlorv1.GetTextResponse
	for text == nil || text.GetMore() {
		if text, err = s.GetText(ctx, &parlorv1.GetTextRequest{Id: id, After: &after}, goclient.Token(token)); err != nil {
			return "", err
		}
		story, after = append(story, text.GetStory()...), after+int32(len(text.GetStory()))
	}
	s.mu.Lock()
	s.told[id], s.ifVersions[id] = max(s.told[id], after), ifVersion(session, text.GetVersion())
	s.mu.Unlock()

	var parts []string
	if withRules {
		parts = append(parts, "Session: "+id, "Rules: "+text.GetRules(), "To move, "+text.GetSyntax()+".")
	}
	parts = append(parts, strings.Join(story, "\n"), strings.TrimRight(text.GetBoard(), "\n"))
	switch moves := text.GetMoves(); {
	case len(moves) > maxMoves:
		parts = append(parts, "Some legal moves: "+strings.Join(moves[:maxMoves], " | "))
	case len(moves) > 0:
		parts = append(parts, "Legal moves: "+strings.Join(moves, " | "))
	case session.GetStatus() == parlorv1.Session_FINISHED:
		s.ended(id)
		parts = append(parts, "Call review to see how you played.")
	default:
		parts = append(parts, "Call look with wait set to true.")
	}
	if slices.Contains(session.GetMayAct(), session.GetYou()) {
		parts = append(parts, "You may move out of turn now. To let that pass, call look with wait set to true.")
	}
	return style.Paragraphs(parts...), nil
}

// ifVersion ties a move to the version whose board the model was shown, so that a late
// one is not played in the next position. Where others must act too, their steps do not
// spoil the move, unless the clock has moved for this seat.
func ifVersion(session *parlorv1.Session, shown int32) *int32 {
	you := session.GetYou()
	if ordinal.At(session.GetSeats(), you).GetAutoplayed() || slices.Contains(session.GetMayAct(), you) || slices.Equal(session.GetToAct(), []int32{you}) {
		return &shown
	}
	return nil
}
