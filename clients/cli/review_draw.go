package cli

import (
	"fmt"
	"math"
	"strings"

	"charm.land/lipgloss/v2"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// drawReview lists the moves that were not best, and sums up each seat.
func drawReview(session *parlorv1.Session, review *parlorv1.ReviewSessionResponse) string {
	s, unit := &scene{Session: session}, review.GetUnit()
	title := dotted(bold.Render(dashed(session.GetGame())), session.GetId(), drawState(session))
	switch {
	case unit == "":
		return stack(title, "This game has no grades.")
	case len(review.GetGrades()) == 0:
		return stack(title, "It has no move to grade.")
	}

	rows, legend := [][]string{headings("STEP", "SEAT", "VERDICT", "PLAYED", "VALUE", "BETTER", "VALUE")}, "Values: "+unit+"."
	for _, g := range review.GetGrades() {
		if g.GetVerdict() == parlorv1.Grade_BEST {
			continue
		}
		estimate := ""
		if !g.GetExact() {
			estimate, legend = "~", "Values: "+unit+"; ~ marks an estimate."
		}
		rows = append(rows, []string{
			fmt.Sprint(g.GetVersion()), s.name(g.GetSeat()), verdictStyles[g.GetVerdict()].Render(dashed(g.GetVerdict().String())),
			g.GetText(), estimate + gradeValue(g.GetValue(), unit), g.GetBestText(), estimate + gradeValue(g.GetBestValue(), unit),
		})
	}
	mistakes := align(rows)
	if len(rows) == 1 {
		mistakes = "Every graded move was a best one."
	}
	return paragraphs(title, mistakes, drawSummaries(s, review), faint.Render(legend))
}

var verdictStyles = map[parlorv1.Grade_Verdict]lipgloss.Style{
	parlorv1.Grade_INACCURACY: blue, parlorv1.Grade_MISTAKE: yellow, parlorv1.Grade_BLUNDER: red,
}

func drawSummaries(s *scene, review *parlorv1.ReviewSessionResponse) string {
	rows := [][]string{headings("SEAT", "MOVES", "BEST", "INACCURACIES", "MISTAKES", "BLUNDERS", "MEAN REGRET")}
	for _, seat := range s.GetSeats() {
		moves, regret, verdicts := 0, 0.0, map[parlorv1.Grade_Verdict]int{}
		for _, g := range review.GetGrades() {
			if g.GetSeat() == seat.GetNumber() {
				moves, regret = moves+1, regret+g.GetRegret()
				verdicts[g.GetVerdict()]++
			}
		}
		if moves == 0 {
			continue
		}
		row := []string{s.name(seat.GetNumber()), fmt.Sprint(moves)}
		for verdict := parlorv1.Grade_BEST; verdict <= parlorv1.Grade_BLUNDER; verdict++ {
			row = append(row, fmt.Sprint(verdicts[verdict]))
		}
		rows = append(rows, append(row, strings.TrimPrefix(gradeValue(regret/float64(moves), review.GetUnit()), "+")))
	}
	return align(rows)
}

func gradeValue(value float64, unit string) string {
	switch {
	case strings.HasPrefix(unit, "chance"):
		return percent(value)
	case value == 0:
		return "0"
	case value == math.Trunc(value):
		return fmt.Sprintf("%+.0f", value)
	}
	return fmt.Sprintf("%+.3f", value)
}

func (a *app) writeGradeHeadings() error {
	return writeCSV(a.Stdout, "id", "game", "version", "seat", "player_id", "bot", "name",
		"move", "value", "best_move", "best_value", "regret", "unit", "verdict", "exact")
}

func (a *app) writeGrades(s *parlorv1.Session, review *parlorv1.ReviewSessionResponse) error {
	for _, g := range review.GetGrades() {
		seat := at(s.GetSeats(), g.GetSeat())
		if err := writeCSV(a.Stdout, s.GetId(), s.GetGame(), g.GetVersion(), g.GetSeat(), seat.GetPlayerId(), seat.GetBot(), seat.GetName(),
			g.GetText(), g.GetValue(), g.GetBestText(), g.GetBestValue(), g.GetRegret(), review.GetUnit(), g.GetVerdict(), g.GetExact(),
		); err != nil {
			return err
		}
	}
	return nil
}

// printReviewJSON prints two lines, since a review does not say whose it is.
func (a *app) printReviewJSON(session *parlorv1.Session, review *parlorv1.ReviewSessionResponse) error {
	if err := printJSON(a.Stdout, "session", session); err != nil {
		return err
	}
	return printJSON(a.Stdout, "review", review)
}
