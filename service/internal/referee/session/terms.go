package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/base/usertext"
	"github.com/parlor-games/parlor/service/internal/referee/library"
)

// MaxRequestIDLength is the most characters that a request id may have.
const MaxRequestIDLength = 128

const (
	minClock     = 100 * time.Millisecond
	maxBotPause  = time.Minute
	maxClock     = 30 * 24 * time.Hour
	maxWaitLimit = 365 * 24 * time.Hour
)

// ReadTerms checks a request for a session, and fills in its defaults.
func (r *Referee) ReadTerms(creator Caller, request *parlorv1.CreateSessionRequest) (*library.Game, *storagev1.Terms, []*storagev1.Seat, error) {
	game, config, err := r.readGame(request.Game, request.Config)
	if err != nil {
		return nil, nil, nil, err
	}
	wanted, gameID := request.Seats, game.Info().ID
	if len(wanted) == 0 {
		wanted = defaultSeats(game.Game)
	}
	config, seats, err := readConfigAndSeats(creator, game.Game, config, wanted)
	if err != nil {
		return nil, nil, nil, err
	}

	terms := &storagev1.Terms{
		Config:      wire.Wrap[*parlorv1.Config](gameID, config),
		Seed:        request.Seed,
		SeedChosen:  request.Seed != "",
		Listed:      request.Listed,
		Labels:      request.Labels,
		Ranked:      request.Ranked,
		RotateSeats: request.RotateSeats,
		Presence:    request.Presence,
	}
	return game, terms, seats, cmp.Or(
		checkLabels(request.Labels), checkSeed(request.Seed, seats),
		readHints(request, seats, terms), readTimes(request, terms),
	)
}

// readGame returns the game that a request names, by its id or by its config, and that
// config if there is one.
func (r *Referee) readGame(name string, envelope *parlorv1.Config) (*library.Game, proto.Message, error) {
	named, err := r.FindGame(name)
	if err != nil {
		return nil, nil, err
	}
	configured, config := wire.Unwrap(envelope)
	game := r.library.Newest(cmp.Or(configured, named))
	switch {
	case game == nil:
		return nil, nil, &refusal.Error{
			Reason:  engines.ReasonInvalidConfig,
			Field:   "config",
			Problem: "must name a game",
			Message: fmt.Sprintf(`name a game in "game", or in "config" as in {"config": %s}; the games are %s`, example(r.library.Games()[0].Info().ID, "{}"), r.gameNames(fieldOrID)),
		}
	case named != "" && named != game.Info().ID:
		return nil, nil, refusal.Invalid("game", "is %s, but config is of %s; give one of the two", named, configured)
	}
	return game, config, nil
}

func checkSeed(seed string, seats []*storagev1.Seat) error {
	if seed != "" && slices.ContainsFunc(seats, isOpen) {
		return refusal.Invalid("seed", "cannot go with open seats, since whoever chooses it can know every secret; leave it out, or invite nobody")
	}
	return usertext.CheckSeed(seed)
}

func readHints(request *parlorv1.CreateSessionRequest, seats []*storagev1.Seat, terms *storagev1.Terms) error {
	byDefault := parlorv1.Session_ALLOWED
	if request.Ranked || countPeople(seats) > 1 {
		byDefault = parlorv1.Session_FORBIDDEN
	}
	if terms.Hints = cmp.Or(request.Hints, byDefault); request.Ranked && terms.Hints == parlorv1.Session_ALLOWED {
		return refusal.Invalid("hints", "cannot be allowed in a ranked session")
	}
	return nil
}

// readTimes checks the clock and the other durations.
func readTimes(request *parlorv1.CreateSessionRequest, terms *storagev1.Terms) error {
	for _, term := range []struct {
		field       string
		given       *durationpb.Duration
		micros      *int64
		least, most time.Duration
		advice      string
	}{
		{"turnLimit", request.TurnLimit, &terms.TurnLimit, minClock, maxClock, "0.1 s to 30 days; leave it out for no such limit"},
		{"timeBank", request.TimeBank, &terms.TimeBank, minClock, maxClock, "0.1 s to 30 days; leave it out for no bank"},
		{"increment", request.Increment, &terms.Increment, 0, maxClock, "0 s to 30 days"},
		{"botPause", request.BotPause, &terms.BotPause, 0, maxBotPause, "0 s to 1 minute"},
		{"waitLimit", request.WaitLimit, &terms.WaitLimit, time.Second, maxWaitLimit, "1 s to 365 days; leave it out for the default"},
	} {
		length := term.given.AsDuration()
		if term.given != nil && (length < term.least || length > term.most) {
			return refusal.Invalid(term.field, "must be from %s", term.advice)
		}
		*term.micros = length.Microseconds()
	}
	switch {
	case terms.Increment != 0 && terms.TimeBank == 0:
		return refusal.Invalid("increment", "needs a time bank to add to")
	case hasClock(terms):
		terms.OnTimeout = cmp.Or(request.OnTimeout, parlorv1.Session_FORFEIT)
	case request.OnTimeout != parlorv1.Session_ON_TIMEOUT_UNSPECIFIED:
		return refusal.Invalid("onTimeout", "needs a turn limit or a time bank")
	}
	return nil
}

// refusalIn converts a game's refusal of its config or action to a refusal of the request,
// whose field path starts at the given envelope.
func refusalIn(envelope, gameID string, err error) error {
	return refusal.FromEngine(err, envelope, cmp.Or(wire.Field(gameID), "custom.value"))
}

// example returns the JSON of a game's envelope around a message.
func example(gameID, message string) string {
	if field := wire.Field(gameID); field != "" {
		return fmt.Sprintf(`{%q: %s}`, field, message)
	}
	return fmt.Sprintf(`{"custom": {"game": %q, "value": %s}}`, gameID, message)
}

func fieldOrID(gameID string) string { return cmp.Or(wire.Field(gameID), gameID) }

func (r *Referee) gameNames(spell func(gameID string) string) string {
	var ids []string
	for _, game := range r.library.Games() {
		ids = append(ids, spell(game.Info().ID))
	}
	return strings.Join(ids, ", ")
}
