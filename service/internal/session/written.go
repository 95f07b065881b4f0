package session

import (
	"bytes"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/parlor-games/parlor/service/internal/store"
)

// These bound the memory of written to some megabytes.
const (
	writtenSessions = 2048
	maxWrittenBytes = 2 << 10
)

// written has the sessions of the feed that this server has stored lately. A back end
// watches none of them singly, so without it each move would decode its session twice:
// to play, and for the feed.
type written struct {
	byID *lru.Cache[string, writtenSession]
}

type writtenSession struct {
	session *session
	data    []byte
}

func newWritten() written {
	byID, _ := lru.New[string, writtenSession](writtenSessions) // only a size below 1 fails
	return written{byID}
}

func (w written) add(s *session, record *store.Record) {
	if record.InFeed() && len(record.Data) <= maxWrittenBytes {
		w.byID.Add(s.id, writtenSession{s, record.Data})
	}
}

// newest returns a session as it was last stored from here, or nil. The store may have a newer version.
func (w written) newest(id string) *session {
	kept, _ := w.byID.Peek(id)
	return kept.session
}

// decoded returns the session that a record holds, or nil if it has to be decoded.
func (w written) decoded(record *store.Record) *session {
	if kept, _ := w.byID.Peek(record.ID); bytes.Equal(kept.data, record.Data) {
		return kept.session
	}
	return nil
}

// invalidate forgets a session that has changed elsewhere, or all if any may have.
func (w written) invalidate(change store.Change) {
	if change.ID == "" {
		w.byID.Purge()
	} else {
		w.byID.Remove(change.ID)
	}
}
