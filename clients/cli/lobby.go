package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func gamesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "games",
		Short: "List the games, their rules and their bots",
		Args:  cobra.NoArgs,
		RunE: a.online(func(ctx context.Context, _ []string) error {
			catalog, err := a.server.ListGames(ctx, &parlorv1.ListGamesRequest{})
			if err != nil {
				return err
			}
			return terminal.Report(a.term, catalog, drawCatalog)
		}),
	}
}

func drawCatalog(catalog *parlorv1.ListGamesResponse) string {
	var entries []string
	for _, game := range catalog.GetGames() {
		lines := []string{
			style.Dotted(style.Bold.Render(game.GetTitle()), seatRange(game), "parlor play "+style.Dashed(game.GetId())),
			style.Indent(style.Wrap(game.GetRules(), style.PageWidth-2)),
		}
		for _, bot := range game.GetBots() {
			text := bot.GetDescription()
			if bot.GetName() == game.GetDefaultBot() && game.GetMaxSeats() > 1 {
				text += " (default)"
			}
			name := style.Cyan.Render(fmt.Sprintf("  --bot %-10s", bot.GetName()))
			lines = append(lines, name+strings.ReplaceAll(style.Wrap(text, style.PageWidth-18), "\n", "\n"+strings.Repeat(" ", 18)))
		}
		entries = append(entries, style.Stack(lines...))
	}
	return style.Paragraphs(entries...)
}

const noLimit = math.MaxInt32

var errLimit = errors.New("--limit must be at least 1")

func lobbyCommand(a *app) *cobra.Command {
	var limit int32
	request := &parlorv1.ListSessionsRequest{}
	cmd := &cobra.Command{
		Use:   "lobby",
		Short: "List the games that anyone may join or watch",
		Args:  cobra.NoArgs,
		RunE: a.online(func(ctx context.Context, _ []string) error {
			if limit < 1 {
				return errLimit
			}
			lobby, err := a.server.Sessions(ctx, request, limit)
			if err != nil {
				return err
			}
			return terminal.Report(a.term, lobby, drawLobby)
		}),
	}
	cmd.Flags().Int32Var(&limit, "limit", 20, "the `number` of games to list at most, newest first")
	games.AddFlag(cmd, &request.Game, "list only this `game`")
	settings.Add(cmd, request, [][2]string{{"status", "list only games that are `waiting`, active or finished"}})
	return cmd
}

func drawLobby(lobby *parlorv1.ListSessionsResponse) string {
	if len(lobby.GetSessions()) == 0 {
		return "No games are listed. To offer one: parlor play GAME --open --listed"
	}
	return drawSessions(lobby)
}

func drawSeats(session *parlorv1.Session) string {
	var seats []string
	for _, seat := range session.GetSeats() {
		switch {
		case seat.GetOpen():
			seats = append(seats, style.Green.Render("(open)"))
		case seat.GetBot() != "":
			seats = append(seats, seat.GetName()+" (bot)")
		default:
			seats = append(seats, seat.GetName())
		}
	}
	return strings.Join(seats, ", ")
}

func roughly(age time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case age < time.Minute:
		return fmt.Sprintf("%ds", max(0, age)/time.Second)
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh", age/time.Hour)
	}
	return fmt.Sprintf("%dd", age/day)
}
