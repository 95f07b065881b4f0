// Package verify checks that a finished session was played by the rules, from the
// seed that its server committed to. It trusts nothing that the server sent.
package verify

import (
	"errors"
	"fmt"
	"regexp"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/replay"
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
	return check(session, history, nil)
}

// With returns [Session] for a program that has more games than the catalog's.
func With(added ...*engines.Game) func(*parlorv1.Session, []*parlorv1.Step) error {
	return func(session *parlorv1.Session, history []*parlorv1.Step) error { return check(session, history, added) }
}

func check(session *parlorv1.Session, history []*parlorv1.Step, added []*engines.Game) error {
	switch salt := session.GetSeedSalt(); {
	case session.GetStatus() != parlorv1.Session_FINISHED:
		return errors.New("the game is not over, so its seed is still secret")
	case !saltPattern.MatchString(salt):
		return fmt.Errorf("the salt %q is not 32 hex digits", salt)
	case wire.Commitment(salt, session.GetSeed()) != session.GetSeedCommitment():
		return errors.New("the revealed seed does not match the commitment")
	}
	game, err := findGame(session.GetGame(), added)
	if err != nil {
		return fmt.Errorf("this program lacks the rules, so it cannot tell whether the game was fair: %w. A server with games of its own has a verify command for them", err)
	}
	r, err := replay.New(game, session)
	if err != nil {
		return err
	}
	for _, step := range history {
		if err := r.Step(step); err != nil {
			return err
		}
	}
	if len(history) != int(session.GetVersion()) {
		return fmt.Errorf("the history has %d steps, but the session %d", len(history), session.GetVersion())
	}
	if err := compareEnd(session, &r); err != nil {
		return fmt.Errorf("after step %d: %w", len(history), err)
	}
	return nil
}

func findGame(id string, added []*engines.Game) (*engines.Game, error) {
	for _, game := range added {
		if game.Info().ID == id {
			return game, nil
		}
	}
	return catalog.Find(id)
}

// compareEnd compares the session with where the replay has come to.
func compareEnd(session *parlorv1.Session, r *replay.Replay) error {
	if r.Outcome() == nil {
		return errors.New("the session is finished, but its history is not")
	}
	view := wire.Wrap[*parlorv1.View](session.GetGame(), r.Match().View(engines.Seat(session.GetYou())))
	if !proto.Equal(session.GetView(), view) {
		return replay.Differs("the final view", session.GetView(), view)
	}
	if !proto.Equal(session.GetOutcome(), r.Outcome()) {
		return replay.Differs("the outcome", session.GetOutcome(), r.Outcome())
	}
	return nil
}
