package webhook

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	// maxBacklog is the size at which the feed is read no further. The last frame may exceed it.
	maxBacklog = 1000
	// parallelPosts is how many posts run at once. They are always for different sessions, so
	// each session's posts stay in order.
	parallelPosts = 8
	// parallelRetries leaves room for other sessions, even if every retry hangs.
	parallelRetries = parallelPosts / 2

	minBackoff = 250 * time.Millisecond
	maxBackoff = time.Minute
	// After throttleAfter failures in a row, a lane's posts start throttleInterval apart until any post
	// succeeds. The interval does not grow, since the receiver may be well and refuse only those sessions.
	throttleAfter    = 8
	throttleInterval = time.Second
)

// backlog has the sessions that the feed has reported and the receiver has yet to take, and
// decides which to post when. It is safe for concurrent use.
type backlog struct {
	mu       sync.Mutex
	progress progress
	entries  map[string]*entry
	// First attempts and retries are throttled apart, so that sessions which keep failing
	// slow down no new change.
	firsts, retries lane
}

// lane paces one kind of post.
type lane struct {
	posting        int
	failuresInARow int
	lastStart      time.Time
}

func (l *lane) throttled() bool { return l.failuresInARow >= throttleAfter }

func (b *backlog) laneOf(e *entry) *lane {
	if e.failures == 0 {
		return &b.firsts
	}
	return &b.retries
}

// entry is one session of the backlog.
type entry struct {
	id       string
	failures int
	due      time.Time
	posting  bool
	// reported is the last version that the feed has reported since the post began, or 0.
	reported int32
}

func newBacklog(from checkpoint) *backlog {
	b := &backlog{progress: from.progress, entries: make(map[string]*entry)}
	for _, id := range from.sessions {
		b.entries[id] = &entry{id: id, failures: 1} // it may have failed, so it must not hold up new changes
	}
	return b
}

func (b *backlog) checkpoint() checkpoint {
	b.mu.Lock()
	defer b.mu.Unlock()
	return checkpoint{b.progress, slices.Sorted(maps.Keys(b.entries))}
}

func (b *backlog) full() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.entries) >= maxBacklog
}

// add takes in a frame of the feed. A session that is waiting already keeps its time.
func (b *backlog) add(frame *parlorv1.WatchSessionsResponse) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	for _, s := range frame.Sessions {
		if b.entries[s.Id] == nil {
			b.entries[s.Id] = &entry{id: s.Id, due: now}
		}
		b.entries[s.Id].reported = s.Version
	}
	if b.progress.Cursor = frame.Cursor; frame.CaughtUp {
		b.progress.CaughtUp = now
	}
}

// start picks a session to post now, which the caller must finish. If there is none, it returns
// "" and how long to wait, unless a frame is added or a post finishes first.
func (b *backlog) start() (id string, wait time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	if now.Before(b.progress.PausedUntil) {
		return "", b.progress.PausedUntil.Sub(now)
	}
	if wait = maxBackoff; b.firsts.posting+b.retries.posting == parallelPosts {
		return "", wait
	}

	var next *entry
	for _, e := range b.entries {
		l, left := b.laneOf(e), e.due.Sub(now)
		if l.throttled() {
			left = max(left, l.lastStart.Add(throttleInterval).Sub(now))
		}
		switch {
		case e.posting || l == &b.retries && l.posting == parallelRetries:
		case left > 0:
			wait = min(wait, left)
		case next == nil || b.compare(e, next) < 0:
			next = e
		}
	}
	if next == nil {
		return "", wait
	}
	l := b.laneOf(next)
	l.posting++
	next.posting, next.reported, l.lastStart = true, 0, now
	return next.id, 0
}

// compare puts first the session that has been due longest. A throttled lane instead spends its
// few posts on those likeliest to succeed, since one success ends the throttling.
func (b *backlog) compare(x, y *entry) int {
	if l := b.laneOf(x); l.throttled() && l == b.laneOf(y) {
		return cmp.Or(cmp.Compare(x.failures, y.failures), y.due.Compare(x.due))
	}
	return x.due.Compare(y.due)
}

// succeed finishes a post that delivered a version. Version 0 says that the session is no more,
// so that nothing was posted.
func (b *backlog) succeed(id string, version int32) {
	b.mu.Lock()
	defer b.mu.Unlock()
	e, l := b.finish(id)
	if version > 0 {
		b.firsts.failuresInARow, b.retries.failuresInARow = 0, 0
	} else {
		l.lastStart = time.Time{} // the receiver heard nothing, so the next post need not wait
	}
	if e.reported == 0 || e.reported == version {
		delete(b.entries, id)
	} else {
		e.failures, e.due = 0, time.Now()
	}
}

// fail finishes a post that failed, and returns how long the session waits for its next.
func (b *backlog) fail(id string, err error) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	var answer statusError // stays zero if there was none
	errors.As(err, &answer)

	e, l := b.finish(id)
	e.failures++
	wait := max(backoff(e.failures), answer.retryAfter)
	e.due = time.Now().Add(wait)

	l.failuresInARow++
	if answer.overloaded() {
		l.failuresInARow = max(l.failuresInARow, throttleAfter)
		if until := time.Now().Add(answer.retryAfter); until.After(b.progress.PausedUntil) {
			b.progress.PausedUntil = until
		}
	}
	if answer.code == http.StatusGone {
		b.progress.Disabled = true
	}
	return wait
}

func (b *backlog) disabled() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.progress.Disabled
}

// finish frees the place of a post. The caller holds b.mu.
func (b *backlog) finish(id string) (*entry, *lane) {
	e := b.entries[id]
	l := b.laneOf(e)
	e.posting = false
	l.posting--
	return e, l
}

// backoff doubles with each failure. Up to half of it is taken off at random, so that
// sessions that failed together do not come back together.
func backoff(failures int) time.Duration {
	limit := min(minBackoff<<min(failures-1, 16), maxBackoff)
	return limit - rand.N(limit/2)
}
