package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/cli/internal/tournament"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func standingsCommand(a *app) *cobra.Command {
	var asCSV, grades bool
	request := &parlorv1.ListStandingsRequest{}
	cmd := &cobra.Command{
		Use:   "standings [TOURNAMENT]",
		Short: "Rank the players of a tournament, a label or a pool",
		Long:  "Rank those who played in a tournament or under a --label. With neither, rank\nthose who were matched in the default pool.",
		Example: `  parlor standings spring --grades --csv
  parlor standings --game connect-four --ranked`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.online(func(ctx context.Context, args []string) error {
			if grades && (len(args) == 0 || a.server.APIKey == "" || a.term.JSON) {
				return errors.New("--grades needs a tournament's name and the API key, and prints a table or --csv")
			}
			if len(args) == 1 {
				request.Label, request.Ranked = append(request.Label, tournament.Label(strings.TrimSpace(args[0]))), true
			}
			if err := fillStandingsRequest(ctx, a, request); err != nil {
				return err
			}
			standings, err := fetchStandings(ctx, a, request, a.server.UnlessOperator(a.server.Player.Token))
			if err != nil {
				return err
			}
			if grades {
				return printGradeSheet(ctx, a, request.GetLabel(), standings, asCSV)
			}
			if asCSV {
				if since := describeSince(standings); since != "" {
					fmt.Fprintln(a.term.Stderr, since)
				}
				return writeStandings(a, standings)
			}
			return terminal.Report(a.term, standings, drawStandings)
		}),
	}
	games.AddFlag(cmd, &request.Game, "the `game` (default: that of the label's newest session)")
	cmd.Flags().StringArrayVar(&request.Label, "label", nil, "count the games with this `key:value`; repeat it for several")
	settings.Add(cmd, request, [][2]string{{"ranked", "count only ranked games"}})
	cmd.Flags().BoolVar(&grades, "grades", false, "print a tournament's grade sheet, with missed games, mean regret and blunders")
	cmd.Flags().BoolVar(&asCSV, "csv", false, "print CSV")
	return cmd
}

// fillStandingsRequest supplies the label or the game, if it was left out.
func fillStandingsRequest(ctx context.Context, a *app, request *parlorv1.ListStandingsRequest) error {
	switch {
	case request.GetGame() == "" && len(request.GetLabel()) == 0:
		return errors.New("name a tournament, or give --game or --label")
	case len(request.GetLabel()) == 0:
		request.Label = []string{"pool:default"}
	case request.GetGame() == "":
		newest, err := a.server.Sessions(ctx, &parlorv1.ListSessionsRequest{Label: request.GetLabel()}, 1)
		if err != nil {
			return err
		}
		if request.Game = ordinal.At(newest.GetSessions(), 1).GetGame(); request.Game == "" {
			return fmt.Errorf("you can see no game under %s; check the spelling, and give the --api-key or an entrant's --token, or for a pool its --game",
				style.List(request.GetLabel(), "and"))
		}
	}
	return nil
}

// fetchStandings joins all pages into one.
func fetchStandings(ctx context.Context, a *app, request *parlorv1.ListStandingsRequest, token string) (*parlorv1.ListStandingsResponse, error) {
	all := &parlorv1.ListStandingsResponse{}
	for request.PageSize = 1000; ; {
		page, err := a.server.ListStandings(ctx, request, goclient.Token(token))
		if err != nil {
			return nil, err
		}
		all.Rows, all.SessionCount = append(all.Rows, page.GetRows()...), page.GetSessionCount()
		all.SinceTime, all.UnplayedSinceTime = page.GetSinceTime(), page.GetUnplayedSinceTime()
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			return all, nil
		}
	}
}

func drawStandings(standings *parlorv1.ListStandingsResponse) string {
	if len(standings.GetRows()) == 0 {
		return style.Join(" ", []string{"No such game has finished yet.", describeSince(standings)})
	}
	rated := slices.ContainsFunc(standings.GetRows(), func(row *parlorv1.Standing) bool { return row.Rating != nil })
	rows := [][]string{style.Headings("#", "ENTRANT", "MEAN SCORE", "GAMES", "WON", "DRAWN", "LOST", "TIMEOUTS", "UNPLAYED", "MEAN PLACE")}
	if rated {
		rows[0][2] = style.Faint.Render("RATING")
	}
	for _, row := range standings.GetRows() {
		figure := ""
		if rated {
			figure = withMargin(decimal(row.Rating, 0), decimal(row.RatingMargin, 0))
		} else if row.GetGames() > 0 {
			figure = withMargin(decimal(&row.MeanScore, 1), decimal(row.ScoreMargin, 1))
		}
		counts := strings.Fields(fmt.Sprint(row.GetGames(), row.GetWins(), row.GetDraws(), row.GetLosses(), row.GetTimeouts(), row.GetUnplayed()))
		rows = append(rows, slices.Concat([]string{fmt.Sprint(row.GetRank()), entrantName(row), figure}, counts, []string{string(meanPlace(row))}))
	}
	notes := []string{"Margins are at 95%.", describeSince(standings)}
	return style.Stack(style.Align(rows), style.Faint.Render(style.Join(" ", notes)))
}

// describeSince says which sessions the server's limit left out, or gives "" if it left out none.
func describeSince(standings *parlorv1.ListStandingsResponse) string {
	var sentences []string
	if since := standings.GetSinceTime(); since != nil {
		sentences = append(sentences, "Only games since "+since.AsTime().Local().Format(time.DateTime)+" count.")
	}
	if since := standings.GetUnplayedSinceTime(); since != nil {
		sentences = append(sentences, "Unplayed games count since "+since.AsTime().Local().Format(time.DateTime)+".")
	}
	return strings.Join(sentences, " ")
}

func withMargin(value, margin fixed) string {
	return style.Join(" ± ", []string{string(value), string(margin)})
}

// entrantName shows the id beside a name that differs, since anyone may choose any name.
func entrantName(row *parlorv1.Standing) string {
	id := row.GetPlayerId()
	if strings.HasPrefix(id, "guest-") {
		id = fmt.Sprintf("%.12s", id)
	}
	if row.GetName() == id {
		return id
	}
	return row.GetName() + " (" + cmp.Or(id, "bot") + ")"
}

// fixed is a number that is already formatted, so [terminal.WriteCSV] does not escape it as text.
type fixed string

// decimal rounds a number, or gives "" for none.
func decimal(number *float64, places int) fixed {
	if number == nil {
		return ""
	}
	return fixed(fmt.Sprintf("%.*f", places, *number))
}

func meanPlace(row *parlorv1.Standing) fixed {
	if row.GetGames() == 0 {
		return ""
	}
	return decimal(&row.MeanPlace, 2)
}

func writeStandings(a *app, standings *parlorv1.ListStandingsResponse) error {
	err := terminal.WriteCSV(a.term.Stdout, "rank", "player_id", "bot", "name", "games", "wins", "draws", "losses", "unplayed",
		"mean_score", "score_margin", "rating", "rating_margin", "mean_place", "timeouts")
	for _, row := range standings.GetRows() {
		err = cmp.Or(err, terminal.WriteCSV(a.term.Stdout, row.GetRank(), row.GetPlayerId(), row.GetBot(), row.GetName(),
			row.GetGames(), row.GetWins(), row.GetDraws(), row.GetLosses(), row.GetUnplayed(),
			decimal(&row.MeanScore, 2), decimal(row.ScoreMargin, 2), decimal(row.Rating, 1), decimal(row.RatingMargin, 1), meanPlace(row), row.GetTimeouts()))
	}
	return err
}
