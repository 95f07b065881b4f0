package pebble

import (
	"bytes"
	"context"
	"errors"

	"github.com/cockroachdb/pebble/v2"

	"github.com/parlor-games/parlor/service/internal/store"
)

// Value implements [store.Store].
func (s *Store) Value(_ context.Context, name string) ([]byte, error) {
	if err := store.CheckValueName(name); err != nil {
		return nil, err
	}
	s.values.Lock()
	defer s.values.Unlock()
	value, err := get(s.db, valueKey(name))
	return value, readFailed(err)
}

// ValueNames implements [store.Store].
func (s *Store) ValueNames(_ context.Context, after string, limit int) ([]string, error) {
	if err := store.CheckValueName(after); err != nil {
		return nil, err
	}
	s.values.Lock()
	defer s.values.Unlock()
	var names []string
	err := s.scan(append(valueKey(after), 0), []byte{valueSpace + 1}, func(key []byte) bool {
		names = append(names, string(key[1:]))
		return len(names) < limit
	})
	return names, err
}

// Swap implements [store.Store].
func (s *Store) Swap(_ context.Context, name string, old, value []byte) error {
	if err := store.CheckValueName(name); err != nil {
		return err
	}
	s.values.Lock()
	defer s.values.Unlock()
	stored, err := get(s.db, valueKey(name))
	if err != nil {
		return readFailed(err)
	}
	if !bytes.Equal(stored, old) {
		return store.ErrConflict
	}
	batch := s.db.NewBatch()
	if len(value) == 0 {
		_ = batch.Delete(valueKey(name), nil)
	} else {
		_ = batch.Set(valueKey(name), value, nil)
	}
	s.commitOrDie(batch, pebble.Sync)
	return nil
}

// get returns a copy of a key's value, or nil if it has none.
func get(from pebble.Reader, key []byte) ([]byte, error) {
	value, closer, err := from.Get(key)
	if errors.Is(err, pebble.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer closer.Close()
	return bytes.Clone(value), nil
}
