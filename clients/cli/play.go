package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/table"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func playCommand(a *app) *cobra.Command {
	play := &cobra.Command{
		Use:   "play GAME",
		Short: "Start a game",
		Long: "Start a game. To see a game's settings and moves: parlor play GAME --help\n" +
			"Any other game that the server offers takes these flags.",
		SuggestionsMinimumDistance: 3,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a game: " + style.List(games.Names(), "or"))
			}
			return nil
		},
	}
	startsGame(a, play, games.Game{})
	// A misspelt game comes here with its own flags, and the spelling is then the thing to report.
	play.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if name := strings.Join(cmd.Flags().Args(), " "); name != "" && len(cmd.SuggestionsFor(name)) > 0 {
			return unknownGame(cmd, name)
		}
		return cmd.Root().FlagErrorFunc()(cmd, err)
	})
	for _, game := range games.All() {
		play.AddCommand(playGameCommand(a, game))
	}
	return play
}

func playGameCommand(a *app, g games.Game) *cobra.Command {
	cmd := &cobra.Command{
		Use:     style.Dashed(g.ID),
		Aliases: g.Nicknames,
		Short:   "Play " + g.Title,
		Long: style.Paragraphs("Play "+g.Title+". At the table, type:", style.Indent(g.Help()),
			"Seats are dealt out in the order of --name, --bot, --open and --invite. Without\n"+
				"--name you sit first, if there is room. The default bot takes any seat left over."),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("%q is not a flag; settings are written --name value or --name=value; see %s --help", args[0], cmd.CommandPath())
			}
			return nil
		},
	}
	for _, flags := range g.Examples {
		cmd.Example = style.Stack(cmd.Example, "  parlor play "+cmd.Use+" "+flags)
	}
	startsGame(a, cmd, g)
	settings.Complete(cmd, "bot", completeBots(a, g.ID))
	return cmd
}

// startsGame gives a command the flags of a game and its seats, and has it start the game.
// For a game without an id, the arguments name the game.
func startsGame(a *app, cmd *cobra.Command, g games.Game) {
	cmd.Flags().SortFlags = false
	request := &parlorv1.CreateSessionRequest{Config: g.AddSettings(cmd)}
	var seating seating
	seating.addFlags(cmd)
	settings.Add(cmd, request, [][2]string{
		{"listed", "show the game in the lobby"},
		{"hints", "whether hints are `allowed` or forbidden (default: allowed for a lone person)"},
		{"turn_limit", "the `time` for each move, such as 30s"},
		{"time_bank", "each seat's total thinking `time`, such as 5m"},
		{"increment", "the `time` that each move adds to its seat's bank"},
		{"on_timeout", "what a late player gets: `forfeit` (default) or autoplay"},
		{"wait_limit", "the `time` to wait for others to come (default for a match: 2m)"},
		{"bot_pause", "the least `time` before a bot moves"},
		{"presence", "show who is away; a match always does"},
		{"rotate_seats", "move everyone on by one seat for each rematch"},
		{"seed", "fix all chance by this `text`, to get the same game again"},
	})

	match := addMatchFlags(cmd)

	cmd.RunE = a.online(func(ctx context.Context, args []string) error {
		name := cmp.Or(g.ID, strings.Join(args, " "))
		offer, err := a.server.Game(ctx, name)
		if errors.Is(err, remote.ErrNoGame) {
			return unknownGame(cmd, name)
		} else if err != nil {
			return err
		}
		if custom := request.GetConfig().GetCustom(); custom != nil {
			custom.Game = offer.GetId()
		} else if request.GetConfig().GetGame() == nil {
			request.Config, request.Game, match.Game = nil, offer.GetId(), offer.GetId()
		}
		if wanted, err := wantsMatch(a); err != nil {
			return err
		} else if wanted {
			request.Seats, match.Seats = seating.seats, seating.size
			return findMatch(ctx, a, match, request)
		}
		if request.Seats, err = seating.fill(offer); err != nil {
			return err
		}
		if slices.ContainsFunc(request.GetSeats(), isOurs) {
			if err := a.server.Wallet.Check(); err != nil {
				return err
			}
		}
		if err := games.AskCustomBoard(ctx, a.term, request.GetConfig().GetMinesweeper()); err != nil {
			return err
		}
		created, err := create(ctx, a, request)
		if err != nil {
			return err
		}
		tokens := map[int32]string{}
		if you := created.GetSession().GetYou(); ordinal.At(created.GetSession().GetSeats(), you).GetPlayerId() != "" {
			tokens[you] = a.server.Player.Token
		}
		for _, token := range created.GetTokens() {
			tokens[token.GetSeat()] = token.GetToken()
		}
		return table.Play(ctx, a.term, a.server, created.GetSession(), tokens)
	})
}

// create creates a session as the user's player, if they are one. Only the operator may
// invite others, so the key then goes alone, and the request names the player's seat.
func create(ctx context.Context, a *app, request *parlorv1.CreateSessionRequest) (*parlorv1.CreateSessionResponse, error) {
	seats := request.GetSeats()
	if a.server.Player.ID == "" || a.server.APIKey == "" || !slices.ContainsFunc(seats, (*parlorv1.SeatRequest).GetInvited) {
		return a.server.CreateSession(ctx, request, goclient.Token(a.server.Player.Token))
	}
	named := slices.ContainsFunc(seats, func(seat *parlorv1.SeatRequest) bool { return seat.GetPlayerId() == a.server.Player.ID })
	if i := slices.IndexFunc(seats, isOurs); i >= 0 && !named {
		seats[i].PlayerId, seats[i].Name = a.server.Player.ID, cmp.Or(seats[i].GetName(), a.server.Player.Name)
	}
	created, err := a.server.CreateSession(ctx, request)
	if err != nil {
		return nil, err
	}
	seen, err := a.server.Session(ctx, created.GetSession().GetId(), a.server.Player.Token)
	if seen.GetYou() != 0 {
		created.Session = seen
	}
	return created, err
}

// unknownGame suggests the subcommand of play that was most likely meant.
func unknownGame(play *cobra.Command, name string) error {
	if near := play.SuggestionsFor(strings.ReplaceAll(name, "4", "-four")); len(near) > 0 {
		return refusal.InvalidRequest(fmt.Errorf("there is no game %q; did you mean %s?", name, near[0]))
	}
	return refusal.InvalidRequest(fmt.Errorf("this server has no game %q; parlor games lists them", name))
}

func completeBots(a *app, id string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if a.server.Connect() == nil {
			offer, _ := a.server.Game(cmd.Context(), id) // without a server there is nothing to suggest
			for _, bot := range offer.GetBots() {
				names = append(names, cobra.CompletionWithDesc(style.Scrub(bot.GetName()), style.Scrub(bot.GetDescription())))
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
