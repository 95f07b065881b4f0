// Package verify checks that a finished session was played by the rules, from the
// seed that its server committed to. It trusts nothing that the server sent.
package verify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// saltPattern fixes where the salt ends. Otherwise one commitment would stand for
// as many seeds as its text has suffixes.
var saltPattern = regexp.MustCompile(`^[0-9a-f]{32}$`)

// Session replays the whole history of a finished session. It checks the seed
// against the commitment, and every event, the final view and the outcome against
// the replay. Its error names the first step that does not hold.
func Session(session *parlorv1.Session, history []*parlorv1.Step) error {
	switch salt := session.GetSeedSalt(); {
	case session.GetStatus() != parlorv1.Session_FINISHED:
		return errors.New("the game is not over, so its seed is still secret")
	case !saltPattern.MatchString(salt):
		return fmt.Errorf("the salt %q is not 32 hex digits", salt)
	case wire.Commitment(salt, session.GetSeed()) != session.GetSeedCommitment():
		return errors.New("the revealed seed does not match the commitment")
	}
	match, err := start(session)
	if err != nil {
		return err
	}

	r := replay{session: session, match: match}
	for i, step := range history {
		if int(step.GetVersion()) != i+1 {
			return fmt.Errorf("step %d is missing; step %d stands in its place", i+1, step.GetVersion())
		}
		if err := r.step(step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	if len(history) != int(session.GetVersion()) {
		return fmt.Errorf("the history has %d steps, but the session %d", len(history), session.GetVersion())
	}
	if err := r.end(); err != nil {
		return fmt.Errorf("after step %d: %w", len(history), err)
	}
	return nil
}

// start sets up the match that a session claims to be.
func start(session *parlorv1.Session) (engines.Match, error) {
	game, err := catalog.Find(session.GetGame())
	if err != nil {
		return engines.Match{}, fmt.Errorf("this program lacks the rules, so it cannot tell whether the game was fair: %w", err)
	}
	_, claimed := wire.Unwrap(session.GetConfig())
	if game, err = game.AtVersion(claimed, int(session.GetRulesVersion())); err != nil {
		return engines.Match{}, fmt.Errorf("%w, so it cannot tell whether the game was fair; use a release with those rules", err)
	}
	hasBot := slices.ContainsFunc(session.GetSeats(), func(seat *parlorv1.Seat) bool { return seat.GetBot() != "" })
	config, err := game.Configure(claimed, engines.Table{HasBot: hasBot})
	if err != nil {
		return engines.Match{}, fmt.Errorf("the rules do not allow the config: %w", err)
	}
	return game.Start(engines.Setup{Config: config, Seats: len(session.GetSeats()), Seed: session.GetSeed()})
}

// end compares the session with where the replay has come to.
func (r *replay) end() error {
	if r.outcome == nil {
		return errors.New("the session is finished, but its history is not")
	}
	view := wire.Wrap[*parlorv1.View](r.session.GetGame(), r.match.View(engines.Seat(r.session.GetYou())))
	if !proto.Equal(r.session.GetView(), view) {
		return differs("the final view", r.session.GetView(), view)
	}
	if !proto.Equal(r.session.GetOutcome(), r.outcome) {
		return differs("the outcome", r.session.GetOutcome(), r.outcome)
	}
	return nil
}

// differs shows two messages from a little before the point where they part.
func differs(what string, recorded, replayed proto.Message) error {
	const before, length = 60, 160
	a, b := text(recorded), text(replayed)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	excerpt := func(text []rune) string {
		from := max(0, same-before)
		to := min(len(text), from+length)
		shown := string(text[from:to])
		if from > 0 {
			shown = "…" + shown
		}
		if to < len(text) {
			shown += "…"
		}
		return shown
	}
	return fmt.Errorf("%s differs from the replay\n  recorded: %s\n  replayed: %s", what, excerpt(a), excerpt(b))
}

func text(message proto.Message) []rune {
	if !message.ProtoReflect().IsValid() {
		return []rune("nothing")
	}
	return []rune(fmt.Sprint(message))
}
