package query

import (
	"slices"

	"github.com/parlor-games/parlor/service/internal/base/player"
	"github.com/parlor-games/parlor/service/internal/referee/session"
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
	tags, err := session.LabelTags(labels)
	f.tags = append(f.tags, tags...)
	return f, err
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
