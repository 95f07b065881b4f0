package query

import (
	"slices"
	"strings"

	"github.com/parlor-games/parlor/service/internal/player"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// filter is what lists and feeds both select by, and who asks.
type filter struct {
	caller session.Caller
	game   string
	// tags must all be on a session. The first is the one to look sessions up by.
	tags []string
}

func (q *Queries) readFilter(caller session.Caller, game, playerID string, labels []string) (f filter, err error) {
	f.caller = caller
	if f.game, err = q.referee.FindGame(game); err != nil {
		return f, err
	}
	if playerID != "" {
		if err := player.CheckID("playerId", playerID); err != nil {
			return f, err
		}
		f.tags = append(f.tags, session.PlayerTag(playerID))
	}
	if len(labels) > session.MaxLabels {
		return f, refusal.Invalid("label", "is given %d times, but no session has more than %d", len(labels), session.MaxLabels)
	}
	for _, label := range labels {
		key, value, ok := strings.Cut(label, ":")
		if !ok {
			return f, refusal.Invalid("label", "must be KEY:VALUE, as in channel:general")
		}
		if err := session.CheckLabel("label", key, value); err != nil {
			return f, err
		}
		f.tags = append(f.tags, session.LabelTag(key, value))
	}
	return f, nil
}

// matches reports whether a session is wanted, and the caller may see it.
func (f *filter) matches(record *store.Record) bool {
	lacks := func(tag string) bool { return !slices.Contains(record.Tags, tag) }
	if f.game != "" && f.game != record.Game || slices.ContainsFunc(f.tags, lacks) {
		return false
	}
	return record.Listed || f.caller.Operator || f.caller.Player.ID != "" && !lacks(session.PlayerTag(f.caller.Player.ID))
}

// sources returns the parts of the store's indexes that hold every matching session.
func (f *filter) sources() []store.Query {
	switch {
	case len(f.tags) > 0:
		return []store.Query{{Tag: f.tags[0]}}
	case f.caller.Player.ID != "" && !f.caller.Operator:
		return []store.Query{{Game: f.game}, {Tag: session.PlayerTag(f.caller.Player.ID)}}
	default:
		return []store.Query{{Game: f.game, Unlisted: f.caller.Operator}}
	}
}
