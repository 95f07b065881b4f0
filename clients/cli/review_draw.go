package cli

import (
	"fmt"
	"math"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// drawReview lists the moves that were not best, and sums up each seat.
func drawReview(session *parlorv1.Session, review *parlorv1.ReviewSessionResponse) string {
	s, unit := &draw.Scene{Session: session}, review.GetUnit()
	title := style.Dotted(style.Bold.Render(style.Dashed(session.GetGame())), session.GetId(), drawState(session))
	switch {
	case unit == "":
		return style.Stack(title, "This game has no grades.")
	case len(review.GetGrades()) == 0:
		return style.Stack(title, "It has no move to grade.")
	}

	rows, legend := [][]string{style.Headings("STEP", "SEAT", "VERDICT", "PLAYED", "VALUE", "BETTER", "VALUE")}, "Values: "+unit+"."
	for _, g := range review.GetGrades() {
		if g.GetVerdict() == parlorv1.Grade_BEST {
			continue
		}
		estimate := ""
		if !g.GetExact() {
			estimate, legend = "~", "Values: "+unit+"; ~ marks an estimate."
		}
		rows = append(rows, []string{
			fmt.Sprint(g.GetVersion()), s.Name(g.GetSeat()), verdictStyles[g.GetVerdict()].Render(style.Dashed(g.GetVerdict().String())),
			g.GetText(), estimate + gradeValue(g.GetValue(), unit), g.GetBestText(), estimate + gradeValue(g.GetBestValue(), unit),
		})
	}
	mistakes := style.Align(rows)
	if len(rows) == 1 {
		mistakes = "Every graded move was a best one."
	}
	return style.Paragraphs(title, mistakes, drawSummaries(s, review), style.Faint.Render(legend))
}

var verdictStyles = map[parlorv1.Grade_Verdict]lipgloss.Style{
	parlorv1.Grade_INACCURACY: style.Blue, parlorv1.Grade_MISTAKE: style.Yellow, parlorv1.Grade_BLUNDER: style.Red,
}

func drawSummaries(s *draw.Scene, review *parlorv1.ReviewSessionResponse) string {
	rows := [][]string{style.Headings("SEAT", "MOVES", "BEST", "INACCURACIES", "MISTAKES", "BLUNDERS", "MEAN REGRET")}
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
		row := []string{s.Name(seat.GetNumber()), fmt.Sprint(moves)}
		for verdict := parlorv1.Grade_BEST; verdict <= parlorv1.Grade_BLUNDER; verdict++ {
			row = append(row, fmt.Sprint(verdicts[verdict]))
		}
		rows = append(rows, append(row, strings.TrimPrefix(gradeValue(regret/float64(moves), review.GetUnit()), "+")))
	}
	return style.Align(rows)
}

func gradeValue(value float64, unit string) string {
	switch {
	case strings.HasPrefix(unit, "chance"):
		return style.Percent(value)
	case value == 0:
		return "0"
	case value == math.Trunc(value):
		return fmt.Sprintf("%+.0f", value)
	}
	return fmt.Sprintf("%+.3f", value)
}

func writeGradeHeadings(a *app) error {
	return terminal.WriteCSV(a.term.Stdout, "id", "game", "version", "seat", "player_id", "bot", "name",
		"move", "value", "best_move", "best_value", "regret", "unit", "verdict", "exact")
}

func writeGrades(a *app, s *parlorv1.Session, review *parlorv1.ReviewSessionResponse) error {
	for _, g := range review.GetGrades() {
		seat := ordinal.At(s.GetSeats(), g.GetSeat())
		if err := terminal.WriteCSV(a.term.Stdout, s.GetId(), s.GetGame(), g.GetVersion(), g.GetSeat(), seat.GetPlayerId(), seat.GetBot(), seat.GetName(),
			g.GetText(), g.GetValue(), g.GetBestText(), g.GetBestValue(), g.GetRegret(), review.GetUnit(), g.GetVerdict(), g.GetExact(),
		); err != nil {
			return err
		}
	}
	return nil
}
