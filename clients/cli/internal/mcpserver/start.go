package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/lenient"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type listGamesArgs struct {
	Game string `json:"game,omitempty" jsonschema:"a game's id, to list only that game"`
}

func (s *server) listGames(ctx context.Context, args listGamesArgs) (string, error) {
	catalog, err := s.ListGames(ctx, &parlorv1.ListGamesRequest{})
	if err != nil {
		return "", err
	}
	games := catalog.GetGames()
	if i := slices.IndexFunc(games, func(game *parlorv1.Game) bool { return game.GetId() == args.Game }); i >= 0 {
		games = games[i : i+1]
	}
	var text bytes.Buffer
	for _, game := range games {
		fmt.Fprintf(&text, "%s: %s, for %d to %d seats. %s\nDefault config: ", game.GetId(), game.GetTitle(), game.GetMinSeats(), game.GetMaxSeats(), game.GetRules())
		_, settings := wire.Unwrap(game.GetDefaultConfig())
		config, err := protojson.Marshal(settings)
		if err == nil {
			err = json.Compact(&text, config)
		}
		if err != nil {
			return "", err
		}
		text.WriteString("\n")
		if game.GetMaxSeats() > 1 {
			for _, bot := range game.GetBots() {
				fmt.Fprintf(&text, "Bot %s: %s\n", bot.GetName(), bot.GetDescription())
			}
		}
		text.WriteString("\n")
	}
	return text.String(), nil
}

type newGameArgs struct {
	Game      string   `json:"game" jsonschema:"the game's id, from list_games"`
	Opponents []string `json:"opponents,omitempty" jsonschema:"one entry for each other seat: a bot's name, or 'open' for a person to join; by default the game's usual bot"`
	Seat      int      `json:"seat,omitempty" jsonschema:"your seat; by default 1"`
	Name      string   `json:"name,omitempty" jsonschema:"the name to play under"`
	Config    string   `json:"config,omitempty" jsonschema:"settings as a JSON object, shaped like the default config in list_games; any may be left out"`
}

func (s *server) newGame(ctx context.Context, args newGameArgs) (string, error) {
	game, err := s.Game(ctx, args.Game)
	if errors.Is(err, remote.ErrNoGame) {
		return "", fmt.Errorf("there is no game %.40q; call list_games, and give one of its ids", args.Game)
	} else if err != nil {
		return "", err
	}

	request := &parlorv1.CreateSessionRequest{Game: game.GetId()}
	if request.Seats, err = args.seats(game); err != nil {
		return "", err
	}
	if args.Config != "" {
		request.Game = ""
		if request.Config, err = readConfig(game, []byte(args.Config)); err != nil {
			return "", fmt.Errorf("config: %w; shape it like the default config that list_games shows", err)
		}
	}
	created, err := s.CreateSession(ctx, request, goclient.Token(s.Player.Token))
	if err != nil {
		return "", err
	}
	return s.sitDown(ctx, created.GetSession(), ordinal.At(created.GetTokens(), 1).GetToken())
}

// readConfig reads a game's settings, alone or with the game's name around them, as the API has them.
func readConfig(game *parlorv1.Game, data []byte) (*parlorv1.Config, error) {
	whole := &parlorv1.Config{}
	wholeErr := lenient.Unmarshal(data, whole)
	if id, _ := wire.Unwrap(whole); wholeErr == nil && id == game.GetId() {
		return whole, nil
	}
	_, defaults := wire.Unwrap(game.GetDefaultConfig())
	settings := defaults.ProtoReflect().New().Interface()
	err := lenient.Unmarshal(data, settings)
	if mistake, ok := errors.AsType[*lenient.Error](err); ok && mistake.Field != "" && slices.Contains([]string{game.GetId(), wire.Field(game.GetId())}, mistake.Field) {
		err = cmp.Or(wholeErr, err) // the name is there, so the mistake is inside it
	}
	return wire.Wrap[*parlorv1.Config](game.GetId(), settings), err
}

// seats returns the opponents, with the model's seat among them.
func (args newGameArgs) seats(game *parlorv1.Game) ([]*parlorv1.SeatRequest, error) {
	if args.Opponents == nil {
		args.Opponents = slices.Repeat([]string{game.GetDefaultBot()}, int(game.GetDefaultSeats())-1)
	}
	var seats []*parlorv1.SeatRequest
	for _, opponent := range args.Opponents {
		if opponent = cmp.Or(strings.TrimSpace(opponent), game.GetDefaultBot()); strings.EqualFold(opponent, "open") {
			seats = append(seats, &parlorv1.SeatRequest{Open: true})
		} else {
			seats = append(seats, &parlorv1.SeatRequest{Bot: opponent})
		}
	}
	seat := cmp.Or(args.Seat, 1)
	if seat < 1 || seat > len(seats)+1 {
		return nil, fmt.Errorf("there is no seat %d; give one from 1 to %d", seat, len(seats)+1)
	}
	return slices.Insert(seats, seat-1, &parlorv1.SeatRequest{Name: args.Name}), nil
}

type joinGameArgs struct {
	Session string `json:"session" jsonschema:"the session's id, or a link to it"`
	Name    string `json:"name,omitempty" jsonschema:"the name to play under"`
}

func (s *server) joinGame(ctx context.Context, args joinGameArgs) (string, error) {
	id := parse.ID(args.Session)
	if held, ok := s.ticket(id); ok && !held.Over { // a model that asks twice must not take two seats
		return s.look(ctx, lookArgs{Session: id})
	}
	if err := s.CheckPlayable(ctx, id); err != nil {
		return "", err
	}
	joined, err := s.Join(ctx, id, args.Name, 0)
	if err != nil {
		return "", err
	}
	return s.sitDown(ctx, joined.GetSession(), joined.GetToken())
}

// sitDown keeps a new seat in the wallet, so that it outlasts the process, and shows its session.
// It waits for bots that move first, but not for people, who may need the id before they can come.
func (s *server) sitDown(ctx context.Context, session *parlorv1.Session, token string) (string, error) {
	tokens := map[int32]string{session.GetYou(): cmp.Or(token, s.Player.Token)} // a player's seat has no token of its own
	if err := s.Wallet.Keep(wallet.Ticket{Endpoint: s.Endpoint, ID: session.GetId(), Tokens: tokens, Model: true}, session); err != nil {
		return "", fmt.Errorf("the seat could not be saved; ask the user to check parlor's config folder: %w", err)
	}
	othersPlay := slices.ContainsFunc(session.GetSeats(), func(seat *parlorv1.Seat) bool {
		return seat.GetBot() == "" && seat.GetNumber() != session.GetYou()
	})
	text, err := s.look(ctx, lookArgs{Session: session.GetId(), Wait: !othersPlay})
	if err != nil {
		return "", fmt.Errorf("you have a seat in session %s, but: %s", session.GetId(), advise("look", err).Error())
	}
	if session.GetStatus() == parlorv1.Session_WAITING {
		text += "\nTo take an open seat, a person runs: parlor join " + session.GetId()
	}
	return text, nil
}
