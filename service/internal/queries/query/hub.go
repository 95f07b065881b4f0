package query

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/parlor-games/parlor/service/internal/store"
)

const (
	// changesPerRead is the most sessions that one read of the store's changes returns.
	changesPerRead = 256
	// maxPending is how far a feed may fall behind before it goes back to the store.
	maxPending = 4 * changesPerRead
	// readSpacing is a pause between reads, so that on a busy server one read returns many changes.
	readSpacing = 10 * time.Millisecond
	// pollInterval bounds the delay of a change whose notification was lost.
	pollInterval = time.Second
)

// hub reads each change from the store once, and hands it to the feeds that have
// caught up and that it matches. It reads only while a feed is open.
type hub struct {
	store store.Store
	wake  chan struct{}
	// catchingUp bounds the feeds that read the store at once, and so how long they delay the hub.
	catchingUp *semaphore.Weighted

	// reading is locked by the hub from a read until it has handed the changes out, and
	// read-locked by a feed from its own read until it has subscribed. So a feed never
	// gets from the hub an older version than it has read itself.
	reading sync.RWMutex

	mu sync.Mutex
	// open counts the feeds, subscribed or not.
	open int
	// cursor is how far the changes have been handed out; nil while the hub is idle.
	cursor      store.Cursor
	subscribers map[topic]map[*subscription]struct{}
}

// topic is a part of the store's indexes, as in [filter.sources].
type topic struct {
	tag, game string
	unlisted  bool
}

// subscription is a feed's registration in the hub. The hub's mu guards its fields.
type subscription struct {
	filter *filter
	// pending has the newest change of each session; it is nil while unsubscribed.
	pending map[string]*change
	// err is why the hub could not read for the feed, which must then end.
	err error
	// ready is signalled when there is something to take.
	ready chan struct{}
}

func newHub(s store.Store) *hub {
	return &hub{store: s, wake: make(chan struct{}, 1), catchingUp: semaphore.NewWeighted(4), subscribers: make(map[topic]map[*subscription]struct{})}
}

// Notify says that the feed may have a new change.
func (q *Queries) Notify() { signal(q.hub.wake) }

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Run keeps the feeds up to date until ctx ends.
func (q *Queries) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if !q.hub.read(ctx) {
			continue
		}
		time.Sleep(readSpacing)
		select {
		case <-q.hub.wake:
		case <-time.After(pollInterval):
		case <-ctx.Done():
		}
	}
}

// read hands out one page of changes, and reports whether the hub may wait before the next read.
func (h *hub) read(ctx context.Context) (rest bool) {
	h.reading.Lock()
	defer h.reading.Unlock()
	h.mu.Lock()
	if h.open == 0 {
		h.cursor = nil
	}
	cursor := h.cursor
	h.mu.Unlock()
	if cursor == nil {
		return true
	}

	page, err := h.store.Changes(ctx, store.ChangeQuery{After: cursor, Limit: changesPerRead})
	if ctx.Err() != nil {
		return true // the server is stopping, and tells the feeds so itself
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil {
		h.fail(err)
		return true
	}
	for _, record := range page.Records {
		h.handOut(&change{record: record})
	}
	h.cursor = page.Next
	return page.CaughtUp
}

// fail ends the subscribed feeds. They would otherwise seem to be caught up while other
// replicas make changes. The caller holds h.mu.
func (h *hub) fail(err error) {
	for _, subscribers := range h.subscribers {
		for s := range subscribers {
			s.err = err
			h.unsubscribe(s)
			signal(s.ready)
		}
	}
}

func (h *hub) handOut(c *change) {
	offer := func(t topic) {
		for s := range h.subscribers[t] {
			if !s.filter.matches(&c.record) {
				continue
			}
			if s.pending[c.record.ID] = c; len(s.pending) > maxPending {
				h.unsubscribe(s)
			}
			signal(s.ready)
		}
	}
	for _, game := range [...]string{"", c.record.Game} {
		offer(topic{game: game, unlisted: true})
		if c.record.Listed {
			offer(topic{game: game})
		}
	}
	for _, tag := range c.record.Tags {
		offer(topic{tag: tag})
	}
}

// join counts a feed as open until leave, and makes sure that the hub's cursor is no later
// than the present.
func (h *hub) join(ctx context.Context) error {
	h.mu.Lock()
	h.open++
	idle := h.cursor == nil
	h.mu.Unlock()
	if !idle {
		return nil
	}
	now, err := h.store.Now(ctx)
	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil {
		h.open--
	} else if h.cursor == nil {
		h.cursor = now
	}
	return err
}

func (h *hub) leave(s *subscription) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.open--
	h.unsubscribe(s)
}

// catchUp reads a page of a feed's changes from the store, and subscribes the feed if
// that was the last.
func (h *hub) catchUp(ctx context.Context, s *subscription, after store.Cursor) (store.ChangePage, error) {
	query := store.ChangeQuery{After: after, Limit: changesPerRead}
	if len(s.filter.tags) > 0 {
		query.Tag = s.filter.tags[0]
	}
	if err := h.catchingUp.Acquire(ctx, 1); err != nil {
		return store.ChangePage{}, err
	}
	defer h.catchingUp.Release(1)
	h.reading.RLock()
	defer h.reading.RUnlock()
	page, err := h.store.Changes(ctx, query)
	if err != nil || !page.CaughtUp {
		return page, err
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	s.pending = make(map[string]*change)
	for _, t := range s.topics() {
		if h.subscribers[t] == nil {
			h.subscribers[t] = make(map[*subscription]struct{})
		}
		h.subscribers[t][s] = struct{}{}
	}
	return page, nil
}

// take empties a subscription, and returns the cursor that its changes lead to. It
// reports false if the feed is not subscribed, with an error if the hub could not read.
func (h *hub) take(s *subscription) (changes []*change, cursor store.Cursor, subscribed bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, c := range s.pending {
		changes = append(changes, c)
	}
	clear(s.pending)
	return changes, h.cursor, s.pending != nil, s.err
}

// unsubscribe drops what a feed has yet to take. The caller holds h.mu.
func (h *hub) unsubscribe(s *subscription) {
	s.pending = nil
	for _, t := range s.topics() {
		if delete(h.subscribers[t], s); len(h.subscribers[t]) == 0 {
			delete(h.subscribers, t)
		}
	}
}

func (s *subscription) topics() (topics []topic) {
	for _, source := range s.filter.sources() {
		topics = append(topics, topic{source.Tag, source.Game, source.Unlisted})
	}
	return topics
}
