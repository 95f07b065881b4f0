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
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (s *server) listGames(ctx context.Context, _ struct{}) (string, error) {
	catalog, err := s.ListGames(ctx, &parlorv1.ListGamesRequest{})
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	for _, game := range catalog.GetGames() {
		fmt.Fprintf(&text, "%s: %s, for %d to %d seats. %s\nDefault config: ", game.GetId(), game.GetTitle(), game.GetMinSeats(), game.GetMaxSeats(), game.GetRules())
		config, err := protojson.Marshal(game.GetDefaultConfig())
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
	Game      string         `json:"game" jsonschema:"the game's id, from list_games"`
	Opponents []string       `json:"opponents,omitempty" jsonschema:"one entry for each other seat: a bot's name, or 'open' for a person to join; by default the game's usual bot"`
	Seat      int            `json:"seat,omitempty" jsonschema:"your seat; by default 1"`
	Name      string         `json:"name,omitempty" jsonschema:"the name to play under"`
	Config    map[string]any `json:"config,omitempty" jsonschema:"settings, shaped like the default config in list_games; any may be left out"`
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
	if len(args.Config) > 0 {
		request.Game, request.Config = "", &parlorv1.Config{}
		config, _ := json.Marshal(args.Config) // it was JSON before
		if err := lenient.Unmarshal(config, request.Config); err != nil {
			return "", fmt.Errorf("config: %w; shape it like the default config that list_games shows", err)
		}
	}
	created, err := s.CreateSession(ctx, request, goclient.Token(s.Player.Token))
	if err != nil {
		return "", err
	}
	return s.sitDown(ctx, created.GetSession(), ordinal.At(created.GetTokens(), 1).GetToken())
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
