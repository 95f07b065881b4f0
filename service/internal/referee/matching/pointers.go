package matching

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.uber.org/zap"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// pointerPrefix starts the name of every pointer.
	pointerPrefix = "match/"
	// creationTime is how long a session may still be created after its id was stored. One
	// that is missing later has been deleted, and its id is not used again.
	creationTime = 30 * time.Second
	// minSweptAge leaves time for a creation that began at the last moment to end, and for
	// replicas' clocks to differ.
	minSweptAge   = 4 * creationTime
	sweepInterval = 5 * time.Minute
	namesRead     = 1000
)

func newPointer(id string) []byte { return fmt.Appendln(nil, id, time.Now().Unix()) }

// readPointer returns the id of a pointer's session, and how long ago the pointer was stored.
func readPointer(pointer []byte) (id string, age time.Duration, ok bool) {
	var stored int64
	_, err := fmt.Sscan(string(pointer), &id, &stored)
	return id, time.Since(time.Unix(stored, 0)), err == nil
}

// Sweep deletes the pointers whose sessions take no more players, at once and then every few
// minutes, until ctx ends. Any number of replicas may run it.
func Sweep(ctx context.Context, s store.Store, log *zap.Logger) {
	for ctx.Err() == nil {
		if err := sweep(ctx, s); err != nil && ctx.Err() == nil {
			log.Warn("cannot delete matching's unused pointers; trying again later", zap.Error(err))
		}
		select {
		case <-time.After(sweepInterval):
		case <-ctx.Done():
		}
	}
}

func sweep(ctx context.Context, s store.Store) error {
	for after := pointerPrefix; ; {
		names, err := s.ValueNames(ctx, after, namesRead)
		if err != nil || len(names) == 0 {
			return err
		}
		for _, name := range names {
			if !strings.HasPrefix(name, pointerPrefix) || ctx.Err() != nil {
				return ctx.Err()
			}
			// A conflict means that the pointer has moved on, or that another replica deleted it.
			err := deleteIfUnused(ctx, s, name)
			if err != nil && !errors.Is(err, store.ErrConflict) && !errors.Is(err, store.ErrDamaged) {
				return err
			}
			after = name
		}
	}
}

func deleteIfUnused(ctx context.Context, s store.Store, name string) error {
	pointer, err := s.Value(ctx, name)
	if err != nil || pointer == nil {
		return err
	}
	id, age, ok := readPointer(pointer)
	if ok && age < minSweptAge {
		return nil
	}
	record, err := s.Load(ctx, id)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if record.Status == int(parlorv1.Session_WAITING) {
		return nil
	}
	// A session never goes back to waiting, so nobody can need this pointer again.
	return s.Swap(ctx, name, pointer, nil)
}
