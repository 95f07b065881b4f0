package session

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/plaintext"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
)

const (
	maxNameLength      = 64
	maxSeedLength      = 256
	maxRequestIDLength = 128
	minTurnLimit       = 100 * time.Millisecond
	maxTurnLimit       = 30 * 24 * time.Hour
)

// readTerms checks a request for a session, and fills in its defaults.
func (r *Referee) readTerms(request *parlorv1.CreateSessionRequest) (*engines.Game, *storagev1.Terms, []*storagev1.Seat, error) {
	gameID, config := wire.Unwrap(request.Config)
	game, ok := r.games[gameID]
	if !ok {
		return nil, nil, nil, &refusal.Error{
			Reason:  engines.ReasonInvalidConfig,
			Field:   "config",
			Message: fmt.Sprintf(`config must name a game, as in {"config": {"%s": {}}}; the games are %s`, jsonName(r.options.Games[0].Info().ID), r.gameNames(jsonName)),
		}
	}

	wanted := request.Seats
	if len(wanted) == 0 {
		bot := &parlorv1.SeatRequest{Bot: game.Info().DefaultBot}
		wanted = append([]*parlorv1.SeatRequest{{}}, slices.Repeat([]*parlorv1.SeatRequest{bot}, game.Info().DefaultSeats-1)...)
	}
	hasBot := slices.ContainsFunc(wanted, func(seat *parlorv1.SeatRequest) bool { return seat.Bot != "" })
	config, err := game.Configure(config, engines.Table{HasBot: hasBot})
	if err != nil {
		return nil, nil, nil, within("config", gameID, err)
	}
	seats := make([]*storagev1.Seat, len(wanted))
	for i, seat := range wanted {
		if seats[i], err = readSeat(game, config, i, seat); err != nil {
			return nil, nil, nil, err
		}
	}

	terms := &storagev1.Terms{
		Config:     wire.Wrap[*parlorv1.Config](gameID, config),
		Seed:       request.Seed,
		SeedChosen: request.Seed != "",
		Listed:     request.Listed,
		Hints:      cmp.Or(request.Hints, parlorv1.Session_ALLOWED),
	}
	if request.Hints == parlorv1.Session_HINTS_UNSPECIFIED && countPeople(seats) > 1 {
		terms.Hints = parlorv1.Session_FORBIDDEN
	}
	if err := CheckSeed(terms.Seed); err != nil {
		return nil, nil, nil, err
	}
	if terms.SeedChosen && slices.ContainsFunc(seats, isOpen) {
		return nil, nil, nil, refusal.Invalid("seed", "whoever chooses it can know every secret, so it cannot go with open seats; leave it out, or name every seat")
	}
	return game, terms, seats, readClock(request, terms)
}

func readSeat(game *engines.Game, config proto.Message, index int, request *parlorv1.SeatRequest) (*storagev1.Seat, error) {
	field := fmt.Sprintf("seats[%d]", index)
	name, err := readName(field+".name", request.Name)
	switch {
	case err != nil:
		return nil, err
	case request.Open && (name != "" || request.Bot != ""):
		return nil, refusal.Invalid(field, "an open seat has no name or bot; whoever joins gives the name")
	case request.Open:
		return &storagev1.Seat{}, nil
	case request.Bot != "":
		bot, err := game.FindBot(config, request.Bot)
		if err != nil {
			return nil, refusal.Invalid(field+".bot", "%v", err)
		}
		return &storagev1.Seat{Name: cmp.Or(name, bot.Name), Bot: bot.Name, Ready: true}, nil
	default:
		return newPerson(engines.Seat(index+1), name), nil
	}
}

func newPerson(seat engines.Seat, name string) *storagev1.Seat {
	return &storagev1.Seat{Name: nameOrDefault(seat, name), Token: rand.Text(), Ready: true}
}

func nameOrDefault(seat engines.Seat, name string) string {
	return cmp.Or(name, fmt.Sprint("Player ", seat))
}

func countPeople(seats []*storagev1.Seat) (people int) {
	for _, seat := range seats {
		if seat.Bot == "" {
			people++
		}
	}
	return people
}

func readClock(request *parlorv1.CreateSessionRequest, terms *storagev1.Terms) error {
	limit := request.TurnLimit.AsDuration()
	switch {
	case request.TurnLimit == nil && request.OnTimeout != parlorv1.Session_ON_TIMEOUT_UNSPECIFIED:
		return refusal.Invalid("onTimeout", `needs a turnLimit, such as "30s"`)
	case request.TurnLimit == nil:
		return nil
	case limit < minTurnLimit || limit > maxTurnLimit:
		return refusal.Invalid("turnLimit", "must be from 0.1 s to 30 days; leave it out for no clock")
	}
	terms.TurnLimit, terms.OnTimeout = limit.Microseconds(), cmp.Or(request.OnTimeout, parlorv1.Session_FORFEIT)
	return nil
}

func readName(field, name string) (string, error) {
	name = strings.TrimSpace(name)
	if err := checkText(field, name, maxNameLength); err != nil || plaintext.IsBlank(name) {
		return "", err
	}
	return name, nil
}

// CheckSeed refuses a seed that is too long, or is not plain text.
func CheckSeed(seed string) error { return checkText("seed", seed, maxSeedLength) }

// checkText does not quote the text, which may be a secret.
func checkText(field, text string, maxLength int) error {
	if length := utf8.RuneCountInString(text); length > maxLength {
		return refusal.Invalid(field, "has %d characters; the most is %d", length, maxLength)
	}
	if strings.ContainsFunc(text, plaintext.IsControl) {
		return refusal.Invalid(field, "must have no control characters, such as a line end or a tab")
	}
	return nil
}

// within turns a game's refusal of its config or action into one of the request,
// where that message is in the given envelope.
func within(envelope, gameID string, err error) error {
	return refusal.FromEngine(err, envelope, jsonName(gameID))
}

// jsonName returns how JSON spells a game's field in the oneofs.
func jsonName(gameID string) string {
	return (*parlorv1.Config)(nil).ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(gameID)).JSONName()
}

func (r *Referee) gameNames(spell func(gameID string) string) string {
	var names []string
	for _, game := range r.options.Games {
		names = append(names, spell(game.Info().ID))
	}
	return strings.Join(names, ", ")
}
