package storetest

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/parlor-games/parlor/service/internal/store"
)

func values(t *testing.T, s *subject) {
	ctx, name := t.Context(), strings.Repeat("n", 128)
	expectError(t, s.Swap(ctx, "other", nil, []byte("kept")), nil)
	stored := ""
	for _, next := range []string{"", "a\x00\xff", "a\x00\xff", "b", "", "c"} {
		for _, wrong := range []string{"", "a", "b"} {
			if wrong != stored {
				expectError(t, s.Swap(ctx, name, []byte(wrong), []byte(next)), store.ErrConflict)
			}
		}
		expectError(t, s.Swap(ctx, name, []byte(stored), []byte(next)), nil)
		stored = next
		value, err := s.Value(ctx, name)
		expectError(t, err, nil)
		expect(t, string(value), stored)
		expect(t, value == nil, stored == "")
	}
	s.reopen()
	value, err := s.Value(ctx, "other")
	expectError(t, err, nil)
	expect(t, string(value), "kept")

	for _, bad := range []string{"", name + "n", "a b", "\x00", "\xff"} {
		_, err := s.Value(ctx, bad)
		for _, err := range []error{err, s.Swap(ctx, bad, nil, []byte("a"))} {
			if err == nil || errors.Is(err, store.ErrUnavailable) {
				t.Errorf("the name %q: got %v", bad, err)
			}
		}
	}
}

func valueNames(t *testing.T, s *subject) {
	for _, name := range []string{"b/a", "b/B", "a", "b/", "b/gone", "c"} {
		expectError(t, s.Swap(t.Context(), name, nil, []byte("x")), nil)
	}
	expectError(t, s.Swap(t.Context(), "b/gone", []byte("x"), nil), nil)
	for after, want := range map[string][]string{"b": {"b/", "b/B"}, "b/": {"b/B", "b/a"}, "b/a": {"c"}, "c": nil} {
		names, err := s.ValueNames(t.Context(), after, 2)
		expectError(t, err, nil)
		expect(t, names, want)
	}
}

func racingSwaps(t *testing.T, s *subject) {
	for range 5 {
		old, err := s.Value(t.Context(), "lease")
		expectError(t, err, nil)
		var wg sync.WaitGroup
		var wins atomic.Int32
		for i := range 8 {
			wg.Go(func() {
				if err := s.Swap(t.Context(), "lease", old, fmt.Append(nil, old, i)); err == nil {
					wins.Add(1)
				} else if !errors.Is(err, store.ErrConflict) {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		expect(t, wins.Load(), 1)
	}
}
