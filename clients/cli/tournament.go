package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/roster"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/cli/internal/tournament"
	"github.com/parlor-games/parlor/internal/lenient"
	"github.com/parlor-games/parlor/internal/plaintext"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// tournamentFlags are those that say more than a field of the plan.
type tournamentFlags struct {
	game, settings, playersFile, tokensFile string
	columns                                 roster.Columns
}

func tournamentCommand(a *app) *cobra.Command {
	var given tournamentFlags
	plan := tournament.Plan{Terms: &parlorv1.CreateSessionRequest{TurnLimit: durationpb.New(30 * time.Second), WaitLimit: durationpb.New(15 * time.Minute)}}
	cmd := &cobra.Command{
		Use:   "tournament NAME",
		Short: "Run a tournament of players and bots",
		Long: `Run a round robin of a game for two, or give each entrant deals of a game for one.
It needs the API key. It prints a token for each player, invites them to one game
after another, and ends with the standings.

Stop it at any time: the same command goes on where it was.`,
		Example: `  parlor tournament spring --game connect-four --player ann --player bob --bot easy
  parlor tournament mines --game minesweeper --players class.csv --games 50`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || plaintext.IsBlank(args[0]) {
				return errors.New("give one name, and --player before each id, as in: parlor tournament spring --game c4 --player ann --player bob")
			}
			return nil
		},
		RunE: a.online(func(ctx context.Context, args []string) error {
			plan.Name, plan.Key = strings.TrimSpace(args[0]), a.server.APIKey
			if a.flags.Changed("time-bank") && !a.flags.Changed("turn-limit") {
				plan.Terms.TurnLimit = nil
			}
			if err := completePlan(ctx, a, &plan, given); err != nil {
				return err
			}
			return runTournament(ctx, a, plan, given.tokensFile)
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	games.AddFlag(cmd, &given.game, "the `game` to play")
	flags.StringArrayVar(&plan.Players, "player", nil, "enter the player with this `id`; repeat it for several")
	flags.StringVar(&given.playersFile, "players", "", "enter the players in this `file`, a spreadsheet's CSV or an id on each line; - is standard input")
	flags.StringVar(&given.columns.ID, "id-column", "", "the `heading` or number of that file's column of ids")
	flags.StringArrayVar(&given.columns.Name, "name-column", nil, "the `heading` or number of its column of names; repeat it for a name in parts")
	flags.StringArrayVar(&plan.Bots, "bot", nil, "enter this `bot`; repeat it for several")
	flags.IntVar(&plan.Games, "games", 10, "the `number` of games for each pairing, which is even, or of deals for each entrant")
	flags.StringVar(&given.settings, "settings", "", "the game's settings in `JSON`, such as '{\"mode\": \"expert\"}'")
	flags.StringVar(&plan.Seed, "seed", "", "give every entrant the same deals, drawn from this `text` and the API key")
	settings.Add(cmd, plan.Terms, [][2]string{
		{"turn_limit", "the `time` for each move, after which the game is lost (default 30s)"},
		{"time_bank", "each seat's total thinking `time`, which takes the place of the default turn limit"},
		{"increment", "the `time` that each move adds to its seat's bank"},
		{"wait_limit", "the `time` after which the tournament goes on without a player who has not come (default 15m)"},
	})
	flags.IntVar(&plan.Parallel, "parallel", 1, "the `number` of games that a player has at once")
	flags.StringVar(&given.tokensFile, "tokens", "", "write the tokens to this `file`, as CSV, instead of printing them")
	_ = cmd.MarkFlagFilename("players") // these fail only for a flag that does not exist
	_ = cmd.MarkFlagFilename("tokens")
	return cmd
}

// completePlan reads the flags that need a file or the server's catalog.
func completePlan(ctx context.Context, a *app, plan *tournament.Plan, given tournamentFlags) (err error) {
	switch {
	case a.server.APIKey == "":
		return errors.New("a tournament needs the server's API key; set PARLOR_API_KEY")
	case given.game == "":
		return errors.New("give --game: " + style.List(games.Names(), "or"))
	}
	if err := enterPlayers(a, plan, given); err != nil {
		return err
	}
	if plan.Game, err = a.server.Game(ctx, given.game); errors.Is(err, remote.ErrNoGame) {
		return fmt.Errorf("--game: %w; parlor games lists them", err)
	} else if err != nil {
		return err
	}
	var bots []string
	for _, bot := range plan.Game.GetBots() {
		bots = append(bots, bot.GetName())
	}
	for i, name := range plan.Bots {
		if plan.Bots[i] = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(bots, plan.Bots[i]) {
			return fmt.Errorf("--bot: %s has no bot %q; it has %s", plan.Game.GetTitle(), name, style.List(bots, "and"))
		}
	}

	settings := cmp.Or(given.settings, "{}")
	config := fmt.Sprintf(`{%q: %s}`, plan.Game.GetId(), settings)
	if plan.Game.GetDefaultConfig().GetCustom() != nil {
		config = fmt.Sprintf(`{"custom": {"game": %q, "value": %s}}`, plan.Game.GetId(), settings)
	}
	plan.Terms.Config = &parlorv1.Config{}
	if err := lenient.Unmarshal([]byte(config), plan.Terms.Config); err != nil {
		return fmt.Errorf("--settings: %w", err)
	}
	return nil
}

func runTournament(ctx context.Context, a *app, plan tournament.Plan, tokensFile string) error {
	t, err := tournament.Open(ctx, a.server.Client, plan)
	if err != nil {
		return err
	}
	defer t.Close()
	if err := handOutTokens(ctx, a, plan, tokensFile); err != nil {
		return err
	}
	a.term.Remark(whereStandingsAre(a.server.Endpoint.Server, plan))

	meter := progressMeter{out: a.term.Stderr, quiet: a.term.JSON}
	progress, err := t.Run(ctx, meter.show)
	meter.end(progress)
	if err != nil {
		a.term.Remark("Games that have begun go on. For the rest, run the same command again.")
		return err
	}
	standings, err := fetchStandings(ctx, a, &parlorv1.ListStandingsRequest{Game: plan.Game.GetId(), Label: []string{tournament.Label(plan.Name)}, Ranked: true}, "")
	if err == nil {
		err = terminal.Report(a.term, standings, drawStandings)
	}
	if err != nil || progress.Played == progress.Total {
		return err
	}
	why := "they were aborted"
	if len(progress.Absent) > 0 {
		why = style.List(progress.Absent, "and") + " did not come, or declined"
	}
	return fmt.Errorf("%d of %s are not played, since %s; to offer them again, run the same command again", progress.Total-progress.Played, style.Count(progress.Total, "game"), why)
}

// whereStandingsAre gives the address of a tournament's page. A server does not tell where its web
// client is, and even one on the default port for gRPC may have moved that.
func whereStandingsAre(server string, plan tournament.Plan) string {
	path := "/standings?" + url.Values{"game": {plan.Game.GetId()}, "label": {tournament.Label(plan.Name)}, "ranked": {"true"}}.Encode()
	if host, ok := strings.CutSuffix(server, ":9090"); ok && !strings.Contains(host, "/") {
		return "The standings are live at http://" + host + ":8080" + path + "\nIf the server has another web address, use that before /standings."
	}
	return "For live standings, open the server's web address followed by " + path
}

// handOutTokens prints a token for each player, or writes them to a file.
func handOutTokens(ctx context.Context, a *app, plan tournament.Plan, file string) error {
	var sheet bytes.Buffer
	_ = terminal.WriteCSV(&sheet, "player_id", "token", "name") // a buffer takes everything
	rows := [][]string{style.Headings("PLAYER", "TOKEN")}
	for _, id := range plan.Players {
		issued, err := a.server.IssueToken(ctx, &parlorv1.IssueTokenRequest{PlayerId: id, Name: plan.Names[id]})
		if err == nil && a.term.JSON && file == "" {
			err = terminal.PrintJSON(a.term.Stdout, "", issued)
		}
		if err != nil {
			return err
		}
		_ = terminal.WriteCSV(&sheet, id, issued.GetToken(), plan.Names[id])
		rows = append(rows, []string{id, style.Scrub(issued.GetToken())})
	}
	switch {
	case file != "":
		if err := writeSecret(file, sheet.Bytes()); err != nil {
			return fmt.Errorf("--tokens: %w", err)
		}
	case len(plan.Players) > 0 && !a.term.JSON:
		return a.term.Println(style.Align(rows) + "\n")
	}
	return nil
}

// writeSecret leaves a file that only the user can read, even if others could before. It
// writes in place, since the path may be a pipe or a device, whose mode must stay.
func writeSecret(path string, content []byte) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		if err := file.Chmod(0o600); err != nil {
			return err
		}
		if err := file.Truncate(0); err != nil {
			return err
		}
	}
	_, err = file.Write(content)
	return err
}

// enterPlayers checks the players of the flags, and adds those of a file, if one is named.
func enterPlayers(a *app, plan *tournament.Plan, given tournamentFlags) error {
	for _, id := range plan.Players {
		if err := roster.CheckID(id); err != nil {
			return fmt.Errorf("--player: %w", err)
		}
	}
	if given.playersFile == "" {
		return nil
	}
	in := a.term.Stdin
	if given.playersFile != "-" {
		opened, err := os.Open(given.playersFile)
		if err != nil {
			return fmt.Errorf("--players: %w", err)
		}
		defer opened.Close()
		in = opened
	}
	students, err := roster.Read(in, given.columns)
	if err != nil {
		return fmt.Errorf("--players %s: %w", given.playersFile, err)
	}
	plan.Names = map[string]string{}
	for _, student := range students {
		plan.Players, plan.Names[student.ID] = append(plan.Players, student.ID), student.Name
	}
	return nil
}
