package session

import (
	"bytes"

	"github.com/parlor-games/parlor/service/internal/base/lru"
	"github.com/parlor-games/parlor/service/internal/store"
)

const maxWrittenBytes = 12 << 20

// writeCache holds the sessions in the feed that this server has stored recently. A back
// end that follows the feed opens no watcher on them, so without this cache each move
// would decode its session twice: once to play, and once for the feed.
//
// It keeps no views, since their size does not follow from the record's.
type writeCache struct {
	byID *lru.Cache[writtenSession]
}

type writtenSession struct {
	session Session
	data    []byte
}

func newWriteCache() writeCache { return writeCache{lru.New[writtenSession](maxWrittenBytes)} }

func (w writeCache) add(s *Session, record *store.Record) {
	if record.InFeed() {
		kept := writtenSession{*s, record.Data}
		kept.session.shown = nil
		w.byID.Add(s.id, kept, lru.HeapBytes(len(record.Data)))
	}
}

// newest returns a session as this server last stored it, or nil. The store may have a newer version.
func (w writeCache) newest(id string) *Session { return w.byID.Get(id).open() }

// decoded returns the session that a record holds, or nil if it has to be decoded.
func (w writeCache) decoded(record *store.Record) *Session {
	if kept := w.byID.Get(record.ID); bytes.Equal(kept.data, record.Data) {
		return kept.open()
	}
	return nil
}

func (w writtenSession) open() *Session {
	if w.data == nil {
		return nil
	}
	return newSession(w.session.id, w.session.derived, w.session.record, w.session.match)
}
