// Package store is the contract between the referee and durable storage. A store
// keeps, for each session, one record and an append-only log of steps, both as
// bytes that it does not read.
package store

import (
	"context"
	"errors"
	"time"
)

// Format is the version of the stored format that this build writes. A store
// records it, migrates an older one when it opens, and refuses a newer one.
const Format = 1

var (
	// ErrNotFound says that there is no such session or request.
	ErrNotFound = errors.New("not found")
	// ErrConflict says that a condition of a write did not hold, so nothing was written.
	ErrConflict = errors.New("the session has changed")
	// ErrUnavailable is wrapped by every failure to reach the store. A write that
	// fails with it may have happened all the same.
	ErrUnavailable = errors.New("the store is unavailable")
	// ErrDamaged is wrapped by every failure to read what was stored. Trying again
	// does not help, but other sessions may be whole.
	ErrDamaged = errors.New("the store is damaged")
)

// Store is safe for concurrent use, and linearizable: a read sees every write
// that has returned, through any replica, and none that a crash could undo, or
// the promotion of a synchronous standby. No method waits more than a few seconds
// for a store that is away.
type Store interface {
	// Commit replaces a session's record and appends its newest steps, at least
	// one, all or nothing, and returns once they are on disk. It fails with
	// ErrConflict unless the stored version is record.Version - len(steps), where
	// an absent session has version 0, and no step's RequestKey is in the log yet.
	// It also does if the stored CreateTime differs: that is another session, which
	// took the id of a deleted one.
	//
	// It takes no context, since a caller that leaves cannot take a write back.
	Commit(record Record, steps ...Step) error

	// Load returns a session's record, or ErrNotFound.
	Load(ctx context.Context, id string) (Record, error)

	// Steps returns those of a session's steps that are in span, in order. It stops
	// after the step that brings their Data to span.MaxBytes. An absent session has none.
	Steps(ctx context.Context, id string, span Span) ([]Step, error)

	// FindRequest returns the version of the step with a RequestKey, or ErrNotFound.
	FindRequest(ctx context.Context, id string, key []byte) (version int, err error)

	// List returns the records that match, newest first: by CreateTime and then by
	// ID as bytes, both descending.
	List(ctx context.Context, query Query) ([]Record, error)

	// Delete removes a session with its steps, durably, or fails with ErrNotFound.
	// Unless version is 0, it fails with ErrConflict if the session is at another.
	Delete(ctx context.Context, id string, version int) error

	// Claim takes up to limit sessions whose WakeTime is at or before now, earliest
	// first, by moving it to until, which is later.
	// No two callers get the same one before then. A claim changes no version, and a
	// crash may undo it. The result next is the earliest WakeTime that is left, or
	// until if none is earlier.
	Claim(ctx context.Context, now, until time.Time, limit int) (ids []string, next time.Time, err error)

	// Listen reports other replicas' writes until ctx ends, calling changed from
	// one goroutine. A store that has no replicas may return at once.
	Listen(ctx context.Context, changed func(Change))

	// Ping reports whether the store can be reached, and would take a write.
	Ping(ctx context.Context) error

	// Close releases the store. No call may be under way, or follow.
	Close() error
}

// Record is the newest state of a session. Its times are kept to the microsecond.
type Record struct {
	// ID is at most 64 ASCII letters and digits.
	ID      string
	Version int
	Data    []byte
	// WakeTime is when the session needs attention without a caller; zero for never.
	WakeTime time.Time

	// The rest is what List selects and sorts by. Only Status ever changes.
	Game       string
	Status     int // from 1 to 255
	Listed     bool
	CreateTime time.Time
}

// Step is one entry of a session's log.
type Step struct {
	Data []byte
	// RequestKey identifies the call that made the step, in at most 32 bytes; it
	// is empty if the call cannot be repeated.
	RequestKey []byte
}

// Span selects the steps with After < version <= Through.
type Span struct {
	After, Through int
	// MaxBytes is no limit when 0.
	MaxBytes int
}

// Query selects a page of records.
type Query struct {
	// Game and Status match anything when zero.
	Game   string
	Status int
	// Unlisted includes the records that are not Listed.
	Unlisted bool
	// After, unless zero, is the last record of the previous page.
	After Position
	// Limit is at least 1.
	Limit int
}

// Position is the place of a record in the order of List.
type Position struct {
	CreateTime time.Time
	ID         string
}

// Change is a hint to read the store again. It may be late or needless, and is no
// proof that the write will last.
type Change struct {
	// ID is empty when any session may have changed, as on each new connection.
	ID string
	// Version is the session's new version, or 0 if it was deleted.
	Version int
}
