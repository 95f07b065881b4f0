// Package store is the contract between the referee and durable storage. A store
// keeps, for each session, one record and an append-only log of steps, both as
// bytes that it does not read.
package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Format is the version of the stored format that this build writes. A store
// records it, migrates an older one when it opens, and refuses a newer one.
const Format = 3

// PlayerSecret names the value that signs players' tokens. Archives carry it.
const PlayerSecret = "player-secret"

// FailingTag is the one tag that does not put a record in the feed.
const FailingTag = "failing"

// BundlePrefix and a [BundleDigest] name the value that holds a script's bundle. Archives carry those.
const BundlePrefix = "bundle/"

// BundleDigest returns the hex SHA-256 of a bundle.
func BundleDigest(code []byte) string { return fmt.Sprintf("%x", sha256.Sum256(code)) }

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
	// ErrBadCursor says that no store can have made a cursor.
	ErrBadCursor = errors.New("the cursor is malformed")
)

// Store is safe for concurrent use, and linearizable: a read sees every write that has
// returned, through any replica, and none that a crash could undo, or the promotion of a
// synchronous standby. No method waits more than a few seconds for a store that is
// unreachable.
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

	// Reindex replaces only the WakeTime and Tags of a session, durably, with no step and no
	// new version. It fails with ErrConflict unless the stored Version and CreateTime are the
	// record's, or with ErrNotFound. The feed need not report it, nor Listen.
	Reindex(ctx context.Context, record Record) error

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

	// Changes returns the InFeed records that were committed after a cursor. Following
	// Next misses no commit, across crashes and replicas; a record may come again. A call
	// does bounded work, so a page may be short or empty without being CaughtUp. A call
	// with nothing new is very cheap.
	Changes(ctx context.Context, query ChangeQuery) (ChangePage, error)

	// Now returns the cursor of the present: each commit is either visible to a read
	// that begins after this call, or after the cursor.
	Now(ctx context.Context) (Cursor, error)

	// Value returns a named value that belongs to no session, or nil if there is
	// none. A name is up to 128 visible ASCII characters.
	Value(ctx context.Context, name string) ([]byte, error)

	// ValueNames returns, in order, the first limit names of values that sort after a name,
	// as bytes. The limit is at least 1.
	ValueNames(ctx context.Context, after string, limit int) ([]string, error)

	// Swap durably replaces a value if it is old, and otherwise fails with ErrConflict.
	// Empty stands for none, on either side.
	Swap(ctx context.Context, name string, old, value []byte) error

	// Delete removes a session with its steps, durably, or fails with ErrNotFound.
	// Unless version is 0, it fails with ErrConflict if the session is at another.
	Delete(ctx context.Context, id string, version int) error

	// Claim takes up to limit sessions whose WakeTime is at or before now, earliest
	// first, by moving it to until, which is later.
	// No two callers get the same one before then. A claim changes no version, and a
	// crash may undo it. The result next is the earliest WakeTime that is left, or
	// until if none is earlier.
	Claim(ctx context.Context, now, until time.Time, limit int) (ids []string, next time.Time, err error)

	// Announce tells the other replicas, through their Listen, who is connected to this one.
	// It stores nothing, and a replica may miss it.
	Announce(ctx context.Context, present []Presence) error

	// Listen reports other replicas' writes and announcements until ctx ends, calling changed from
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

	// The rest is what List selects and sorts by. Only Status and Tags ever change.
	Game       string
	Status     int // from 1 to 255
	Listed     bool
	CreateTime time.Time
	// Tags are further terms to find the session by, such as its players and labels: up
	// to MaxTags different ones, each of 1 to 1,024 bytes of UTF-8 without NUL. A store
	// returns them in the order given.
	Tags []string
}

// InFeed reports whether Changes returns the record. The feed adds no cost to other records.
func (r *Record) InFeed() bool {
	return r.Listed || slices.ContainsFunc(r.Tags, func(tag string) bool { return tag != FailingTag })
}

// HasTags reports whether the record has every one of the tags.
func (r *Record) HasTags(tags ...string) bool {
	return !slices.ContainsFunc(tags, func(tag string) bool { return !slices.Contains(r.Tags, tag) })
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
	// Tag, unless empty, selects the records that have it, listed or not. Status and
	// After still apply, by an index; Game and Unlisted do not.
	Tag string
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

// ChangeQuery selects a page of changes.
type ChangeQuery struct {
	// After is where to start. An empty one is the beginning, and so is one that this
	// store's own history does not contain: another store's, or one from beyond the point
	// that a backup or standby was restored to. One that no store can have made fails
	// with ErrBadCursor.
	After Cursor
	// Tag, unless empty, skips the records that lack it, cheaply. Cursors mean the same
	// whatever the Tag.
	Tag string
	// Limit is at least 1.
	Limit int
}

// ChangePage is the answer to a ChangeQuery.
type ChangePage struct {
	// Records are each the newest version at some moment of the call. No session comes
	// twice in a page.
	Records []Record
	// Next is the After of the next call.
	Next Cursor
	// CaughtUp says that every commit that had returned before this call began is at or
	// before Next. It is reached under a steady stream of commits too, as long as the
	// caller reads faster than they come.
	CaughtUp bool
}

// Change is a hint to read the store again. It may be late or needless, and is no
// proof that the write will last.
type Change struct {
	// ID is empty when any session may have changed, as on each new connection.
	ID string
	// Version is the session's new version, or 0 if it was deleted.
	Version int
	// Holder, unless empty, makes this an announcement of a [Presence], and no write.
	Holder string
}

// Presence is someone who is connected to a session.
type Presence struct {
	SessionID string
	// Holder stands for the person, in at most 64 ASCII letters and digits.
	Holder string
}

// Shared is a store that several servers may use at once.
type Shared interface {
	Store
	// ExchangePulses stores this server's pulse, and returns those of the other servers. Each
	// server has a value of its own for its pulse, so that none waits for another.
	ExchangePulses(ctx context.Context, pulse []byte) ([]Pulse, error)
}

// Pulse is what another server last said of itself.
type Pulse struct {
	// Name is that of the value that holds Data.
	Name string
	Data []byte
	// Connected is set if the server has a connection to the store. A frozen server has one,
	// and a dead server does not.
	Connected bool
}
