package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/cli/internal/tournament"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// entrantID is a player's id or a bot's name.
type entrantID struct{ player, bot string }

// moveTotals adds up the grades of an entrant's moves.
type moveTotals struct {
	moves, blunders int
	regret          float64
}

// printGradeSheet prints a tournament's standings, with the games that each entrant missed and the grades of their moves.
func printGradeSheet(ctx context.Context, a *app, labels []string, standings *parlorv1.ListStandingsResponse, asCSV bool) error {
	found, err := a.server.Sessions(ctx, &parlorv1.ListSessionsRequest{Label: labels}, noLimit)
	if err != nil {
		return err
	}
	missed, err := tournament.Missed(ctx, a.server.Client, found.GetSessions())
	if err != nil {
		return err
	}
	totals, err := gradeEntrants(ctx, a, found.GetSessions())
	if err != nil {
		return err
	}
	headings := []any{
		"rank", "player_id", "bot", "name", "rating", "rating_margin", "mean_score",
		"games", "wins", "draws", "losses", "timeouts", "missed", "moves", "mean_regret", "blunders",
	}
	sheet := [][]any{headings}
	for _, row := range standings.GetRows() {
		graded := totals[entrantID{row.GetPlayerId(), row.GetBot()}]
		var meanScore, meanRegret fixed
		if row.GetGames() > 0 {
			meanScore = decimal(&row.MeanScore, 2)
		}
		if graded.moves > 0 {
			meanRegret = decimal(new(graded.regret/float64(graded.moves)), 4)
		}
		sheet = append(sheet, []any{
			row.GetRank(), row.GetPlayerId(), row.GetBot(), row.GetName(), decimal(row.Rating, 1), decimal(row.RatingMargin, 1), meanScore,
			row.GetGames(), row.GetWins(), row.GetDraws(), row.GetLosses(), row.GetTimeouts(), missed[row.GetPlayerId()], graded.moves, meanRegret, graded.blunders,
		})
	}
	if !asCSV {
		return a.term.Println(drawSheet(sheet))
	}
	for _, row := range sheet {
		err = cmp.Or(err, terminal.WriteCSV(a.term.Stdout, row...))
	}
	return err
}

// gradeEntrants reviews the sessions that the standings count.
func gradeEntrants(ctx context.Context, a *app, sessions []*parlorv1.Session) (map[entrantID]moveTotals, error) {
	played := slices.DeleteFunc(slices.Clone(sessions), func(s *parlorv1.Session) bool {
		return !s.GetRanked() || s.GetOutcome() == nil || s.GetOutcome().GetReason() == parlorv1.Outcome_ABANDONED
	})
	totals := map[entrantID]moveTotals{}
	return totals, forEachSession(ctx, a, "Grading", played, reviewer(a, ""), func(s *parlorv1.Session, review *parlorv1.ReviewSessionResponse) error {
		for _, grade := range review.GetGrades() {
			seat := ordinal.At(s.GetSeats(), grade.GetSeat())
			who := entrantID{seat.GetPlayerId(), seat.GetBot()}
			total := totals[who]
			total.moves++
			total.regret += grade.GetRegret()
			if grade.GetVerdict() == parlorv1.Grade_BLUNDER {
				total.blunders++
			}
			totals[who] = total
		}
		return nil
	})
}

func drawSheet(sheet [][]any) string {
	rows := make([][]string, len(sheet))
	for i, values := range sheet {
		for _, value := range values {
			rows[i] = append(rows[i], style.Scrub(fmt.Sprint(value)))
		}
	}
	rows[0] = style.Headings(strings.Fields(strings.ToUpper(strings.Join(rows[0], " ")))...)
	return style.Align(rows)
}
