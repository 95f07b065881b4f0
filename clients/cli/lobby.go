package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (a *app) gamesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "games",
		Short: "List the games, their rules and their bots",
		Args:  cobra.NoArgs,
		RunE: a.online(func(ctx context.Context, _ []string) error {
			catalog, err := a.client.ListGames(ctx, &parlorv1.ListGamesRequest{})
			if err != nil {
				return err
			}
			return report(a, catalog, drawCatalog)
		}),
	}
}

func drawCatalog(catalog *parlorv1.ListGamesResponse) string {
	var entries []string
	for _, game := range catalog.GetGames() {
		seats := count(game.GetMaxSeats(), "seat")
		if game.GetMinSeats() != game.GetMaxSeats() {
			seats = fmt.Sprintf("%d to %s", game.GetMinSeats(), seats)
		}
		lines := []string{
			dotted(bold.Render(game.GetTitle()), seats, "parlor play "+dashed(game.GetId())),
			indent(wrap(game.GetRules(), pageWidth-2)),
		}
		for _, bot := range game.GetBots() {
			text := bot.GetDescription()
			if bot.GetName() == game.GetDefaultBot() && game.GetMaxSeats() > 1 {
				text += " (default)"
			}
			name := cyan.Render(fmt.Sprintf("  --bot %-10s", bot.GetName()))
			lines = append(lines, name+strings.ReplaceAll(wrap(text, pageWidth-18), "\n", "\n"+strings.Repeat(" ", 18)))
		}
		entries = append(entries, stack(lines...))
	}
	return paragraphs(entries...)
}

const noLimit = math.MaxInt32

var errLimit = errors.New("--limit must be at least 1")

func (a *app) lobbyCommand() *cobra.Command {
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
			lobby, err := a.listSessions(ctx, request, limit)
			if err != nil {
				return err
			}
			return report(a, lobby, drawLobby)
		}),
	}
	cmd.Flags().Int32Var(&limit, "limit", 20, "the `number` of games to list at most, newest first")
	addGameFlag(cmd, &request.Game, "list only this `game`")
	addSettings(cmd, request, [][2]string{{"status", "list only games that are `waiting`, active or finished"}})
	return cmd
}

// listSessions joins pages into one of up to limit sessions.
func (a *app) listSessions(ctx context.Context, request *parlorv1.ListSessionsRequest, limit int32) (*parlorv1.ListSessionsResponse, error) {
	found := &parlorv1.ListSessionsResponse{}
	for request.PageSize = limit; request.PageSize > 0; request.PageSize = limit - int32(len(found.Sessions)) {
		page, err := a.client.ListSessions(ctx, request, goclient.Token(a.listingToken(request.GetPlayerId())))
		if err != nil {
			return nil, err
		}
		found.Sessions, found.NextPageToken = append(found.Sessions, page.GetSessions()...), page.GetNextPageToken()
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			break
		}
	}
	return found, nil
}

func drawLobby(lobby *parlorv1.ListSessionsResponse) string {
	if len(lobby.GetSessions()) == 0 {
		return "No games are listed. To offer one: parlor play GAME --open --listed"
	}
	rows := [][]string{headings("ID", "GAME", "STATUS", "AGE", "SEATS")}
	for _, session := range lobby.GetSessions() {
		rows = append(rows, []string{
			session.GetId(), dashed(session.GetGame()), dashed(session.GetStatus().String()),
			roughly(time.Since(session.GetCreateTime().AsTime())), drawSeats(session),
		})
	}
	return stack(align(rows), drawMore(lobby))
}

func drawSeats(session *parlorv1.Session) string {
	var seats []string
	for _, seat := range session.GetSeats() {
		switch {
		case seat.GetOpen():
			seats = append(seats, green.Render("(open)"))
		case seat.GetBot() != "":
			seats = append(seats, seat.GetName()+" (bot)")
		default:
			seats = append(seats, seat.GetName())
		}
	}
	return strings.Join(seats, ", ")
}

func drawMore(found *parlorv1.ListSessionsResponse) string {
	if found.GetNextPageToken() == "" {
		return ""
	}
	return faint.Render("There are more; raise --limit to see them.")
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
