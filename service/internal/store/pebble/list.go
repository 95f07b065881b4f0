package pebble

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/cockroachdb/pebble/v2"

	"github.com/parlor-games/parlor/service/internal/store"
)

// List implements [store.Store].
func (s *Store) List(_ context.Context, query store.Query) ([]store.Record, error) {
	snapshot := s.db.NewSnapshot()
	defer snapshot.Close()
	defer s.awaitSync()

	iter, err := snapshot.NewIter(&pebble.IterOptions{LowerBound: []byte{listSpace}, UpperBound: []byte{listSpace + 1}})
	if err != nil {
		return nil, readFailed(err)
	}
	positions, err := newest(iter, query)
	if err := errors.Join(err, iter.Close()); err != nil {
		return nil, readFailed(err)
	}
	records := make([]store.Record, len(positions))
	for i, position := range positions {
		if records[i], err = load(snapshot, position[timeSize:]); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// newest returns the encoded positions of a page. It visits each partition, of which
// there are a few for each game, and reads at most a page from it.
func newest(iter *pebble.Iterator, query store.Query) ([]string, error) {
	var page []string
	for ok := iter.Last(); ok; {
		s, _, err := readPartition(iter.Key()[1:])
		if err != nil {
			return nil, err
		}
		prefix := appendPartition([]byte{listSpace}, s)
		if s.matches(query) {
			if query.After != (store.Position{}) {
				iter.SeekLT(appendPosition(slices.Clip(prefix), query.After.CreateTime, query.After.ID))
			}
			page = mergePartition(page, iter, prefix, query.Limit)
		}
		// A seek would clear the iterator's error.
		ok = iter.Error() == nil && iter.SeekLT(prefix)
	}
	return page, nil
}

// mergePartition adds to a page what belongs there of one partition, from iter backwards.
func mergePartition(page []string, iter *pebble.Iterator, prefix []byte, limit int) []string {
	for place := 0; iter.Valid() && bytes.HasPrefix(iter.Key(), prefix); iter.Prev() {
		position := string(iter.Key()[len(prefix):])
		for place < len(page) && page[place] > position {
			place++
		}
		if place >= limit {
			break
		}
		page = slices.Insert(page[:min(len(page), limit-1)], place, position)
	}
	return page
}

func (s listPartition) matches(query store.Query) bool {
	return (query.Game == "" || query.Game == s.game) &&
		(query.Status == 0 || query.Status == s.status) &&
		(query.Unlisted || s.listed)
}
