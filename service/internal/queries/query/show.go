package query

import (
	"sync"

	"go.uber.org/zap"
	"google.golang.org/protobuf/types/known/timestamppb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// change is a version of a session. All the feeds that get it share one decoding.
type change struct {
	record  store.Record
	once    sync.Once
	decoded *session.Stored
}

// show returns a session as the caller may know it. One that cannot be decoded comes as an
// outline, so that it is neither hidden nor in the way of the others.
func (q *Queries) show(c *change, caller session.Caller, view bool) (shown *parlorv1.Session) {
	defer func() {
		if cause := recover(); cause != nil {
			q.log.Error("showing a session panicked", zap.String("session", c.record.ID), zap.Any("cause", cause), zap.Stack("stack"))
			shown = outline(&c.record)
		}
	}()
	c.once.Do(func() {
		var err error
		if c.decoded, err = q.referee.Decode(c.record); err != nil {
			q.log.Error("a session cannot be decoded", zap.String("session", c.record.ID), zap.Error(err))
		}
	})
	if c.decoded == nil {
		return outline(&c.record)
	}
	return c.decoded.Show(caller, view)
}

// outline returns what the store itself knows of a session.
func outline(record *store.Record) *parlorv1.Session {
	return &parlorv1.Session{
		Id: record.ID, Game: record.Game, Version: int32(record.Version), Status: parlorv1.Session_Status(record.Status),
		Listed: record.Listed, CreateTime: timestamppb.New(record.CreateTime),
	}
}
