package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
)

// bare is a session without its game. A server can keep, renew and expire one even if it
// lacks the game, or the game fails.
type bare struct {
	stored store.Record
	record *storagev1.Session
}

func (r *Referee) loadRecord(ctx context.Context, id string) (store.Record, error) {
	if !isID(id) {
		return store.Record{}, errNoSession
	}
	start := time.Now()
	stored, err := r.store.Load(ctx, id)
	r.uptime.Observe(ctx, start, err)
	if errors.Is(err, store.ErrNotFound) {
		return stored, errNoSession
	}
	return stored, err
}

func (r *Referee) loadBare(ctx context.Context, id string) (*bare, error) {
	stored, err := r.loadRecord(ctx, id)
	if err != nil {
		return nil, err
	}
	record, err := r.unmarshal(&stored)
	if err != nil {
		return nil, err
	}
	if record.UpdateTime == 0 && due(record.ExpireTime, time.Now()) {
		// Format 1 kept the time of the newest step only in the step.
		last, err := r.ReadSteps(ctx, id, stored.Version-1, stored.Version)
		if err != nil {
			return nil, err
		}
		record.ExpireTime = r.options.todaysExpiry(record, last[0].Time)
	}
	return &bare{stored, record}, nil
}

// unmarshal decodes a record, whose expiry it judges by today's settings.
func (r *Referee) unmarshal(stored *store.Record) (*storagev1.Session, error) {
	record := new(storagev1.Session)
	if err := proto.Unmarshal(stored.Data, record); err != nil {
		return nil, fmt.Errorf("decode session %s: %w", stored.ID, err)
	}
	if record.Terms == nil {
		return nil, fmt.Errorf("session %s has no terms: %w", stored.ID, store.ErrDamaged)
	}
	record.ExpireTime = r.options.todaysExpiry(record, record.UpdateTime)
	return record, nil
}

// commitBare stores the record, which the caller has changed, with a step of one event.
func (r *Referee) commitBare(b *bare, now time.Time, event *parlorv1.Event) error {
	stored, record := b.stored, b.record
	record.Version, record.UpdateTime = record.Version+1, now.UnixMicro()
	record.ExpireTime = r.options.expiry(record, record.UpdateTime)
	step, err := proto.Marshal(&storagev1.Step{Version: record.Version, Time: record.UpdateTime, Events: []*storagev1.Event{{Event: event}}})
	if err != nil {
		return err
	}
	stored.Version, stored.Status = int(record.Version), int(record.Status)
	stored.WakeTime = earliest(record.Deadline, record.BotTime, record.ExpireTime)
	if stored.Data, err = proto.Marshal(record); err != nil {
		return err
	}
	if stored, err = Retag(stored); err != nil {
		return err
	}
	defer r.invalidate(store.Change{ID: stored.ID, Version: stored.Version})
	return r.write(&stored, store.Step{Data: step})
}

// reindex stores a new wake-up time and tags, without a step.
func (r *Referee) reindex(ctx context.Context, stored store.Record) error {
	err := r.store.Reindex(ctx, stored)
	if errors.Is(err, store.ErrNotFound) {
		return errNoSession
	}
	r.scheduler.Expect(stored.WakeTime)
	return err
}
