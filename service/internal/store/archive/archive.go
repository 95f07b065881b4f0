// Package archive copies sessions between any store and a file, as a backup or to
// move to another store. The file holds every token and seed, so it is as secret as
// the store. docs/reference/storage.md describes its format.
package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// exportPage is how many sessions Export reads at once.
	exportPage = 32
	// Import writes up to importWriters sessions at once, so that they share syncs. Together
	// they take at most importBytes, unless one alone is larger.
	importWriters = 128
	importBytes   = 16 << 20
)

// Export writes a store's player secrets, its bundles and its sessions to w, and returns how many.
// Replicas may run meanwhile: each session is written whole, as it was at one moment, and one that
// is created or deleted during the export may be left out. After an error, what has
// been written is an archive that Check and Import refuse as cut off.
func Export(ctx context.Context, from store.Store, w io.Writer) (sessions int, err error) {
	keys, err := readSecrets(ctx, from)
	if err != nil {
		return 0, err
	}
	file := newWriter(w, keys)
	if err := file.writeBundles(ctx, from); err != nil {
		return 0, err
	}
	for query := (store.Query{Unlisted: true, Limit: exportPage}); ; {
		if err := ctx.Err(); err != nil {
			return sessions, err
		}
		records, err := from.List(ctx, query)
		if err != nil {
			return sessions, fmt.Errorf("cannot list the sessions: %w", err)
		}
		if len(records) == 0 {
			// A mended script may have taken a session over meanwhile.
			if err := file.writeBundles(ctx, from); err != nil {
				return sessions, err
			}
			return sessions, file.end()
		}

		page := make([]*session, len(records))
		var readers errgroup.Group
		for i, record := range records {
			readers.Go(func() (err error) {
				if page[i], err = fetch(ctx, from, record); err != nil {
					return fmt.Errorf("cannot read session %s: %w", record.ID, err)
				}
				return nil
			})
		}
		if err := readers.Wait(); err != nil {
			return sessions, err
		}
		for _, s := range page {
			if s == nil {
				continue
			}
			if err := file.write(s); err != nil {
				return sessions, err
			}
			sessions++
		}
		last := records[len(records)-1]
		query.After = store.Position{CreateTime: last.CreateTime, ID: last.ID}
	}
}

// Losses are what Salvage could not read.
type Losses struct {
	// Sessions has their ids.
	Sessions []string
	// PlayerSecret says that the store's own secret, or an imported one, may be missing.
	PlayerSecret bool
	// Bundles says that some scripts' bundles may be missing.
	Bundles bool
}

// Salvage writes to w those of the sessions with these ids that can be read whole,
// and the player secrets that can be read. Nothing may write to the store meanwhile.
func Salvage(ctx context.Context, from store.Store, ids []string, w io.Writer) (lost Losses, err error) {
	keys, err := readSecrets(ctx, from)
	if lost.PlayerSecret = errors.Is(err, store.ErrDamaged); err != nil && !lost.PlayerSecret {
		return lost, err
	}
	file := newWriter(w, keys)
	err = file.writeBundles(ctx, from)
	if lost.Bundles = errors.Is(err, store.ErrDamaged); err != nil && !lost.Bundles {
		return lost, err
	}
	for _, id := range ids {
		var s *session
		record, err := from.Load(ctx, id)
		if err == nil {
			s, err = fetch(ctx, from, record)
		}
		switch {
		case errors.Is(err, store.ErrDamaged), errors.Is(err, store.ErrNotFound):
			lost.Sessions = append(lost.Sessions, id)
			continue
		case err != nil:
			return lost, fmt.Errorf("cannot read session %s: %w", id, err)
		}
		if err := cmp.Or(file.write(s), ctx.Err()); err != nil {
			return lost, err
		}
	}
	return lost, file.end()
}

// fetch adds to a record the steps that led to it. It returns nil if the session
// has since been deleted.
func fetch(ctx context.Context, from store.Store, record store.Record) (*session, error) {
	steps, err := readLog(ctx, from, record)
	if err != nil {
		return nil, err
	}
	// A log only grows, so these are the record's steps unless it was deleted, in
	// which case a new session may even have taken the id.
	now, err := from.Load(ctx, record.ID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, nil
	case err != nil:
		return nil, err
	case !now.CreateTime.Equal(record.CreateTime):
		return nil, nil
	case len(steps) != record.Version:
		return nil, fmt.Errorf("%w: it has %d of the session's %d steps", store.ErrDamaged, len(steps), record.Version)
	}
	return &session{record, steps}, nil
}

// readLog returns the stored steps up to a record's version. It asks for a part at
// a time, since a store gives each call only a few seconds.
func readLog(ctx context.Context, from store.Store, record store.Record) ([]store.Step, error) {
	var log []store.Step
	for len(log) < record.Version {
		part, err := from.Steps(ctx, record.ID, store.Span{After: len(log), Through: record.Version, MaxBytes: 256 << 10})
		if err != nil || len(part) == 0 {
			return log, err
		}
		log = append(log, part...)
	}
	return log, nil
}

// Check reads a whole archive, and returns the error for which Import would refuse it.
func Check(r io.Reader) error {
	file, err := newReader(r)
	if err != nil {
		return err
	}
	for _, err := range file.sessions() {
		if err != nil {
			return err
		}
	}
	return nil
}

// Summary counts an archive's sessions by what Import did with them.
type Summary struct {
	// Added were not in the store.
	Added int
	// Advanced were there at an earlier version, and got the steps that they lacked.
	Advanced int
	// Unchanged were there already, at the same version or a later one.
	Unchanged int
	// Diverged were there with other steps than the archive's, and were left alone.
	Diverged int
	// PlayerSecretDiffers says that the archive brought a secret which the store does not
	// sign with, and did not know. It is now among the ImportedSecrets.
	PlayerSecretDiffers bool
}

// Import stores the sessions of an archive. It never takes a step away from a stored
// session, so it is safe to repeat, also while replicas run.
//
// It stores each session whole or not at all, but as it reads: when it meets damage,
// the sessions before it stay, and the Summary counts them. Call Check first to
// change nothing in that case.
func Import(ctx context.Context, into store.Store, r io.Reader) (Summary, error) {
	var (
		summary Summary
		mu      sync.Mutex
		room    = semaphore.NewWeighted(importBytes)
	)
	file, err := newReader(r)
	if err != nil {
		return summary, err
	}
	added, err := file.secrets.addTo(ctx, into)
	if err != nil {
		return summary, fmt.Errorf("cannot store the player secrets: %w", err)
	}
	summary.PlayerSecretDiffers = added > 0
	writers, ctx := errgroup.WithContext(ctx)
	file.keepBundle = func(code []byte) error { return storeBundle(ctx, into, code) }
	var readErr error
	for s, err := range file.sessions() {
		if readErr = err; err != nil {
			break
		}
		weight := int64(min(max(s.size(), importBytes/importWriters), importBytes))
		if readErr = room.Acquire(ctx, weight); readErr != nil {
			break
		}
		writers.Go(func() error {
			defer room.Release(weight)
			count, err := restore(ctx, into, s, &summary)
			if err != nil {
				return fmt.Errorf("cannot store session %s: %w", s.record.ID, err)
			}
			mu.Lock()
			defer mu.Unlock()
			*count++
			return nil
		})
	}
	if err := writers.Wait(); err != nil {
		return summary, err
	}
	return summary, readErr
}

// restore stores what is missing of a session, and returns the field that counts it.
func restore(ctx context.Context, into store.Store, s *session, summary *Summary) (*int, error) {
	if err := into.Commit(s.record, s.steps...); !errors.Is(err, store.ErrConflict) {
		return &summary.Added, err
	}
	stored, err := readLog(ctx, into, s.record)
	switch {
	case err != nil:
		return nil, err
	case !slices.EqualFunc(stored, s.steps[:len(stored)], sameStep):
		return &summary.Diverged, nil
	case len(stored) == len(s.steps):
		return &summary.Unchanged, nil
	}
	if err := into.Commit(s.record, s.steps[len(stored):]...); !errors.Is(err, store.ErrConflict) {
		return &summary.Advanced, err
	}
	return &summary.Diverged, nil // it is being played, or is another session
}

func sameStep(a, b store.Step) bool {
	return bytes.Equal(a.Data, b.Data) && bytes.Equal(a.RequestKey, b.RequestKey)
}
