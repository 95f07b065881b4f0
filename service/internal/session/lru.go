package session

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// heapBytes estimates the memory of a decoded session or position from its encoded size.
// BenchmarkCacheMemory compares it with what the heap really holds.
func heapBytes(encoded int) int { return 2<<10 + 12*encoded }

// lru holds values by session id. It drops the least recently used to stay within a number
// of bytes, and is safe for concurrent use.
type lru[V any] struct {
	mu              sync.Mutex
	entries         *simplelru.LRU[string, sized[V]]
	bytes, maxBytes int
}

type sized[V any] struct {
	value V
	bytes int
}

func newLRU[V any](maxBytes int) *lru[V] {
	c := &lru[V]{maxBytes: maxBytes}
	// Only a size below 1 fails.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ string, dropped sized[V]) { c.bytes -= dropped.bytes })
	return c
}

// add keeps a value that holds so many bytes, unless it would push out many others.
func (c *lru[V]) add(id string, value V, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries.Remove(id); bytes > c.maxBytes/16 {
		return
	}
	c.entries.Add(id, sized[V]{value, bytes})
	for c.bytes += bytes; c.bytes > c.maxBytes; {
		c.entries.RemoveOldest()
	}
}

// get returns a session's value, or the zero value.
func (c *lru[V]) get(id string) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, _ := c.entries.Get(id)
	return kept.value
}

// remove drops a session's value, or for "" all values.
func (c *lru[V]) remove(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if id == "" {
		c.entries.Purge()
	} else {
		c.entries.Remove(id)
	}
}
