package session

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
)

// defaultSeats are one for the creator, and the game's default bot in the rest.
func defaultSeats(game *engines.Game) []*parlorv1.SeatRequest {
	bot := &parlorv1.SeatRequest{Bot: game.Info().DefaultBot}
	return append([]*parlorv1.SeatRequest{{}}, slices.Repeat([]*parlorv1.SeatRequest{bot}, game.Info().DefaultSeats-1)...)
}

// readConfigAndSeats checks the seats of a request, and fills in the config's defaults,
// which may depend on them.
func readConfigAndSeats(creator Caller, game *engines.Game, config proto.Message, wanted []*parlorv1.SeatRequest) (proto.Message, []*storagev1.Seat, error) {
	hasBot := slices.ContainsFunc(wanted, func(seat *parlorv1.SeatRequest) bool { return seat.Bot != "" })
	config, err := game.Configure(config, engines.Table{HasBot: hasBot})
	if err != nil {
		return nil, nil, refusalIn("config", game.Info().ID, err)
	}
	seats, err := readSeats(creator, game, config, wanted)
	return config, seats, err
}

// readSeats checks who is to sit where. If the creator is a player whom no seat names,
// they take the first seat that is not open, a bot's or another player's.
func readSeats(creator Caller, game *engines.Game, config proto.Message, wanted []*parlorv1.SeatRequest) ([]*storagev1.Seat, error) {
	unseated := creator.Player
	if slices.ContainsFunc(wanted, func(seat *parlorv1.SeatRequest) bool { return seat.PlayerId == unseated.ID }) {
		unseated = player.Player{}
	}
	seats := make([]*storagev1.Seat, len(wanted))
	for i, request := range wanted {
		field, number := fmt.Sprintf("seats[%d]", i), engines.Seat(i+1)
		name, err := usertext.Name(field+".name", request.Name)
		switch {
		case err != nil:
			return nil, err
		case request.Open && (name != "" || request.Bot != "" || request.PlayerId != ""):
			return nil, refusal.Invalid(field, "is open, so it has no name, bot or player; whoever joins gives the name")
		case request.Bot != "" && request.PlayerId != "":
			return nil, refusal.Invalid(field, "must be a bot's or a player's, not both")
		case request.Invited && request.PlayerId == "":
			return nil, refusal.Invalid(field+".invited", "needs the playerId of whoever is invited")

		case request.Open:
			seats[i] = &storagev1.Seat{}
		case request.Bot != "":
			bot, err := game.FindBot(config, request.Bot)
			if err != nil {
				return nil, refusal.Invalid(field+".bot", "is unknown: %v", err)
			}
			seats[i] = &storagev1.Seat{Name: cmp.Or(name, bot.Name), Bot: bot.Name, Ready: true}
		case request.PlayerId != "":
			named, err := readPlayer(creator, field+".playerId", request.PlayerId, seats[:i])
			if err != nil {
				return nil, err
			}
			seats[i] = NewPerson(number, name, named)
			seats[i].Ready = !request.Invited
		default:
			seats[i], unseated = NewPerson(number, name, unseated), player.Player{}
		}
	}
	return seats, nil
}

func readPlayer(creator Caller, field, id string, earlier []*storagev1.Seat) (player.Player, error) {
	switch err := player.CheckID(field, id); {
	case err != nil:
		return player.Player{}, err
	case indexOfPlayer(earlier, id) >= 0:
		return player.Player{}, refusal.Invalid(field, "names a player who has a seat already, and can hold only one")
	case id == creator.Player.ID:
		return creator.Player, nil
	case !creator.Operator:
		return player.Player{}, refusal.NeedsKey(field)
	}
	return player.Player{ID: id}, nil
}

// NewPerson returns a ready seat for a player. If p is zero, the seat gets a token of its own instead.
func NewPerson(seat engines.Seat, name string, p player.Player) *storagev1.Seat {
	person := &storagev1.Seat{Name: nameOrDefault(seat, name, p), PlayerId: p.ID, Ready: true}
	if p.ID == "" {
		person.Token = rand.Text()
	}
	return person
}

func nameOrDefault(seat engines.Seat, name string, p player.Player) string {
	id := p.ID
	if player.IsGuest(id) || len(id) > usertext.MaxNameLength {
		id = ""
	}
	return cmp.Or(name, p.Name, id, fmt.Sprint("Player ", seat))
}

func isOpen(seat *storagev1.Seat) bool {
	return seat.Bot == "" && seat.Token == "" && seat.PlayerId == ""
}

func countPeople(seats []*storagev1.Seat) (people int) {
	for _, seat := range seats {
		if seat.Bot == "" {
			people++
		}
	}
	return people
}
