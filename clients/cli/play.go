package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/gamename"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (a *app) playCommand() *cobra.Command {
	play := &cobra.Command{
		Use:   "play GAME",
		Short: "Start a game",
		Long: "Start a game. To see a game's settings and moves: parlor play GAME --help\n" +
			"Any other game that the server offers is played by text, with these flags.",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name a game: " + list(gameNames(), "or"))
			}
			return nil
		},
	}
	a.startsGame(play, textGame{})
	// A misspelt game comes here with its own flags, and the spelling is then the thing to report.
	play.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if name := strings.Join(cmd.Flags().Args(), " "); cmd == play && nearestGame(name) != "" {
			return invalidRequest(unknownGame(name))
		}
		return cmd.Root().FlagErrorFunc()(cmd, err)
	})
	for _, game := range games() {
		play.AddCommand(a.playGameCommand(game))
	}
	return play
}

func (a *app) playGameCommand(g game) *cobra.Command {
	about := g.about()
	cmd := &cobra.Command{
		Use:     dashed(about.id),
		Aliases: about.nicknames,
		Short:   "Play " + about.title,
		Long: paragraphs("Play "+about.title+". At the table, type:", indent(drawHelp(g)),
			"Seats are dealt out in the order of --name, --bot, --open and --invite. Without\n"+
				"--name you sit first, if there is room. The default bot takes any seat left over."),
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("%q is not a flag; settings are written --name value or --name=value; see %s --help", args[0], cmd.CommandPath())
			}
			return nil
		},
	}
	for _, flags := range about.examples {
		cmd.Example = stack(cmd.Example, "  parlor play "+cmd.Use+" "+flags)
	}
	a.startsGame(cmd, g)
	completeFlag(cmd, "bot", a.completeBots(about.id))
	return cmd
}

// startsGame gives a command the flags of a game and its seats, and has it start the game.
// For a [textGame] without an id, the arguments name the game.
func (a *app) startsGame(cmd *cobra.Command, g game) {
	cmd.Flags().SortFlags = false
	request := &parlorv1.CreateSessionRequest{Config: g.settings(cmd)}
	var seating seating
	seating.addFlags(cmd)
	addSettings(cmd, request, [][2]string{
		{"listed", "show the game in the lobby"},
		{"hints", "whether hints are `allowed` or forbidden (default: allowed for a lone person)"},
		{"turn_limit", "the `time` for each move, such as 30s"},
		{"on_timeout", "what a late player gets: `forfeit` (default) or autoplay"},
		{"rotate_seats", "move everyone on by one seat for each rematch"},
		{"seed", "fix all chance by this `text`, to get the same game again"},
	})

	match := addMatchFlags(cmd)

	cmd.RunE = a.online(func(ctx context.Context, args []string) error {
		offer, err := a.offer(ctx, cmp.Or(g.about().id, strings.Join(args, " ")))
		if err != nil {
			return err
		}
		if custom := request.GetConfig().GetCustom(); custom != nil {
			custom.Game = offer.GetId()
		} else if request.GetConfig().GetGame() == nil {
			request.Config, request.Game, match.Game = nil, offer.GetId(), offer.GetId()
		}
		if wanted, err := a.wantsMatch(); err != nil {
			return err
		} else if wanted {
			request.Seats = seating.seats
			return a.match(ctx, match, request)
		}
		request.Seats = seating.fill(offer)
		if slices.ContainsFunc(request.GetSeats(), isOurs) {
			if err := a.checkWallet(); err != nil {
				return err
			}
		}
		if board := request.GetConfig().GetMinesweeper(); board != nil {
			if err := a.askCustomBoard(ctx, board); err != nil {
				return err
			}
		}
		created, err := a.create(ctx, request)
		if err != nil {
			return err
		}
		tokens := map[int32]string{}
		if you := created.GetSession().GetYou(); at(created.GetSession().GetSeats(), you).GetPlayerId() != "" {
			tokens[you] = a.player.token
		}
		for _, token := range created.GetTokens() {
			tokens[token.GetSeat()] = token.GetToken()
		}
		return a.sit(ctx, created.GetSession(), tokens, false)
	})
}

// create creates a session as the user's player, if they are one. Only the operator may
// invite others, so the key then goes alone, and the request names the player's seat.
func (a *app) create(ctx context.Context, request *parlorv1.CreateSessionRequest) (*parlorv1.CreateSessionResponse, error) {
	seats := request.GetSeats()
	if a.player.id == "" || a.apiKey == "" || !slices.ContainsFunc(seats, (*parlorv1.SeatRequest).GetInvited) {
		return a.client.CreateSession(ctx, request, goclient.Token(a.player.token))
	}
	named := slices.ContainsFunc(seats, func(seat *parlorv1.SeatRequest) bool { return seat.GetPlayerId() == a.player.id })
	if i := slices.IndexFunc(seats, isOurs); i >= 0 && !named {
		seats[i].PlayerId, seats[i].Name = a.player.id, cmp.Or(seats[i].GetName(), a.player.name)
	}
	created, err := a.client.CreateSession(ctx, request)
	if err != nil {
		return nil, err
	}
	seen, err := a.session(ctx, created.GetSession().GetId(), a.player.token)
	if seen.GetYou() != 0 {
		created.Session = seen
	}
	return created, err
}

// offer returns the server's entry for a game, by its id or its name as people type it.
func (a *app) offer(ctx context.Context, name string) (*parlorv1.Game, error) {
	catalog, err := a.client.ListGames(ctx, &parlorv1.ListGamesRequest{})
	if err != nil {
		return nil, err
	}
	for _, game := range catalog.GetGames() {
		if gamename.Means(name, game.GetId()) {
			return game, nil
		}
	}
	if _, err := findGame(name); err != nil {
		return nil, invalidRequest(err)
	}
	return nil, fmt.Errorf("this server does not offer %s; see parlor games", dashed(name))
}

func (a *app) completeBots(id string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if a.connect() == nil {
			offer, _ := a.offer(cmd.Context(), id) // without a server there is nothing to suggest
			for _, bot := range offer.GetBots() {
				names = append(names, cobra.CompletionWithDesc(scrub(bot.GetName()), scrub(bot.GetDescription())))
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// seating is who the flags put in the seats.
type seating struct {
	seats        []*parlorv1.SeatRequest
	watch, alone bool
}

func (s *seating) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("name", "seat a person of this `name` at this screen; repeat it for several", func(name string) error {
		s.seats = append(s.seats, &parlorv1.SeatRequest{Name: name})
		return nil
	})
	flags.Func("bot", "seat this `bot`; parlor games lists them", func(bot string) error {
		if strings.TrimSpace(bot) == "" {
			return errors.New("name a bot")
		}
		s.seats = append(s.seats, &parlorv1.SeatRequest{Bot: bot})
		return nil
	})
	flags.BoolFunc("open", "leave a seat open, and print an invitation to it", func(value string) error {
		if value != "true" {
			return errors.New("give --open once for each open seat, without a value")
		}
		s.seats = append(s.seats, &parlorv1.SeatRequest{Open: true})
		return nil
	})
	flags.Func("invite", "keep a seat for the player with this `id`; needs the API key", func(id string) error {
		seat := &parlorv1.SeatRequest{Invited: true}
		s.seats = append(s.seats, seat)
		return setText(&seat.PlayerId)(id)
	})
	flags.BoolVar(&s.watch, "watch", false, "take no seat yourself")
	flags.BoolVar(&s.alone, "alone", false, "add no bot that the game can do without")
	cmd.MarkFlagsMutuallyExclusive("watch", "name")
}

// fill returns a request for every seat.
func (s *seating) fill(offer *parlorv1.Game) []*parlorv1.SeatRequest {
	seats, size := s.seats, offer.GetDefaultSeats()
	if !s.watch && !slices.ContainsFunc(seats, isOurs) && len(seats) < int(offer.GetMaxSeats()) {
		seats = slices.Insert(seats, 0, &parlorv1.SeatRequest{})
	}
	if s.alone {
		size = offer.GetMinSeats()
	}
	for len(seats) < int(size) {
		seats = append(seats, &parlorv1.SeatRequest{Bot: offer.GetDefaultBot()})
	}
	return seats
}

// isOurs reports whether a seat is for a person at this screen.
func isOurs(seat *parlorv1.SeatRequest) bool {
	return !seat.GetOpen() && !seat.GetInvited() && seat.GetBot() == ""
}
