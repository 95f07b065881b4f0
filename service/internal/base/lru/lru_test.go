package lru

import (
	"fmt"
	"testing"
)

func TestCacheStaysWithinItsBytes(t *testing.T) {
	c := New[int](1600)
	for i := range 100 {
		c.Add(fmt.Sprint(i), i, 100)
		c.Get("1")
	}
	c.Add("99", 99, 101)
	if c.bytes != 1500 || c.Get("1") != 1 || c.Get("84") != 0 || c.Get("85") != 85 || c.Get("99") != 0 {
		t.Errorf("it holds %v in %d bytes", c.entries.Keys(), c.bytes)
	}
	if c.Remove(""); c.bytes != 0 {
		t.Errorf("empty, it holds %d bytes", c.bytes)
	}
}
