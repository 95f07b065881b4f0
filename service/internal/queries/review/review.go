// Package review grades the moves of a session against its game's strongest player.
package review

import (
	"context"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/paging"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/queries/reader"
)

// pageTime is how long a page may take. A grade in progress is finished first.
const pageTime = time.Second

// Page is one page of a review, checked and still to be graded.
type Page struct {
	reader *reader.Reader
	// seat is the one to grade; 0 for all.
	seat  engines.Seat
	after int
}

// NewPage refuses a request that the reader's viewer may not make.
func NewPage(r *reader.Reader, request *parlorv1.ReviewSessionRequest) (*Page, error) {
	s, p := r.Session(), &Page{reader: r, seat: engines.Seat(request.Seat)}
	if request.Seat < 0 || int(request.Seat) > len(s.Seats) {
		return nil, refusal.Invalid("seat", "must be from 1 to %d; leave it out for all", len(s.Seats))
	}
	if s.Status != parlorv1.Session_FINISHED {
		if s.You == 0 || request.Seat != 0 && request.Seat != s.You {
			return nil, refusal.New(parlorv1.Error_GAME_RUNNING, "until the game is over, a seat can review only its own moves")
		}
		if s.Hints != parlorv1.Session_ALLOWED {
			return nil, refusal.New(parlorv1.Error_HINTS_FORBIDDEN, "this session allows no hints, so it can be reviewed only once it is over")
		}
		p.seat = engines.Seat(s.You)
	}

	id, seat := s.Id, p.seat
	if _, err := paging.Read(0, request.PageToken, "review", &id, &seat, &p.after); err != nil {
		return nil, err
	}
	if id != s.Id || seat != p.seat || p.after < 0 || p.after > int(s.Version) {
		return nil, paging.ErrToken
	}
	return p, nil
}

// Grade grades the page's moves.
func (p *Page) Grade(ctx context.Context) (*parlorv1.ReviewSessionResponse, error) {
	earlier, err := p.reader.LatestEvents(ctx, p.after)
	if err != nil {
		return nil, err
	}
	var history engines.History
	history.Add(earlier...)

	response, start := &parlorv1.ReviewSessionResponse{Unit: p.reader.GradeUnit()}, time.Now()
	err = p.reader.Moves(ctx, p.after, func(move reader.Move) (bool, error) {
		if n := len(response.Grades); n == paging.MaxSize || n > 0 && time.Since(start) > pageTime {
			response.NextPageToken = paging.Token("review", p.reader.Session().Id, p.seat, move.Version-1)
			return false, nil
		}
		if p.seat == 0 || p.seat == move.Seat {
			grade, err := move.Before.Grade(ctx, move.Seat, move.Action, &history)
			if err != nil {
				return false, err
			}
			if grade.Verdict != engines.NotGraded {
				response.Grades = append(response.Grades, p.show(move, grade))
			}
		}
		history.Add(move.Events...)
		return true, nil
	})
	return response, err
}

func (p *Page) show(move reader.Move, grade engines.Grade[proto.Message]) *parlorv1.Grade {
	game := move.Before.Game().Info().ID
	return &parlorv1.Grade{
		Version:    move.Version,
		Seat:       int32(move.Seat),
		Action:     wire.Wrap[*parlorv1.Action](game, move.Action),
		Value:      grade.Value,
		BestAction: wire.Wrap[*parlorv1.Action](game, grade.BestAction),
		BestValue:  grade.BestValue,
		Regret:     grade.Regret(),
		Verdict:    parlorv1.Grade_Verdict(parlorv1.Grade_Verdict_value[grade.Verdict.String()]),
		Exact:      grade.Exact,
		Text:       p.reader.Format(move.Action),
		BestText:   p.reader.Format(grade.BestAction),
	}
}
