package session

import (
	"bytes"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/parlor-games/parlor/service/internal/store"
)

// These limit a writeCache to a few megabytes.
const (
	writtenSessions = 2048
	maxWrittenBytes = 2 << 10
)

// writeCache holds the sessions in the feed that this server has stored recently. A back
// end that follows the feed opens no watcher on them, so without this cache each move
// would decode its session twice: once to play, and once for the feed.
type writeCache struct {
	byID *lru.Cache[string, writtenSession]
}

type writtenSession struct {
	session *session
	data    []byte
}

func newWriteCache() writeCache {
	byID, _ := lru.New[string, writtenSession](writtenSessions) // only a size below 1 fails
	return writeCache{byID}
}

func (w writeCache) add(s *session, record *store.Record) {
	if record.InFeed() && len(record.Data) <= maxWrittenBytes {
		w.byID.Add(s.id, writtenSession{s, record.Data})
	}
}

// newest returns a session as this server last stored it, or nil. The store may have a newer version.
func (w writeCache) newest(id string) *session {
	kept, _ := w.byID.Peek(id)
	return kept.session
}

// decoded returns the session that a record holds, or nil if it has to be decoded.
func (w writeCache) decoded(record *store.Record) *session {
	if kept, _ := w.byID.Peek(record.ID); bytes.Equal(kept.data, record.Data) {
		return kept.session
	}
	return nil
}

// invalidate forgets a session that has changed elsewhere, or all if any may have.
func (w writeCache) invalidate(change store.Change) {
	if change.ID == "" {
		w.byID.Purge()
	} else {
		w.byID.Remove(change.ID)
	}
}
