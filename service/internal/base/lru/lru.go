// Package lru is a cache that is bounded by the bytes that it holds.
package lru

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// HeapBytes estimates the memory of a decoded session or position from its encoded size.
// The referee's BenchmarkCacheMemory compares it with what the heap really holds.
func HeapBytes(encoded int) int { return 2<<10 + 12*encoded }

// Cache holds values by key, and drops the least recently used to stay within a number of
// bytes. It is safe for concurrent use.
type Cache[V any] struct {
	mu              sync.Mutex
	entries         *simplelru.LRU[string, sized[V]]
	bytes, maxBytes int
}

type sized[V any] struct {
	value V
	bytes int
}

// New returns an empty cache.
func New[V any](maxBytes int) *Cache[V] {
	c := &Cache[V]{maxBytes: maxBytes}
	// Only a size below 1 fails.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ string, dropped sized[V]) { c.bytes -= dropped.bytes })
	return c
}

// Add keeps a value that holds so many bytes, unless it would push out many others.
func (c *Cache[V]) Add(key string, value V, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries.Remove(key); bytes > c.maxBytes/16 {
		return
	}
	c.entries.Add(key, sized[V]{value, bytes})
	for c.bytes += bytes; c.bytes > c.maxBytes; {
		c.entries.RemoveOldest()
	}
}

// Get returns a key's value, or the zero value.
func (c *Cache[V]) Get(key string) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	kept, _ := c.entries.Get(key)
	return kept.value
}

// Remove drops a key's value, or for "" all values.
func (c *Cache[V]) Remove(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if key == "" {
		c.entries.Purge()
	} else {
		c.entries.Remove(key)
	}
}

// Bytes returns how much the cache holds.
func (c *Cache[V]) Bytes() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bytes
}
