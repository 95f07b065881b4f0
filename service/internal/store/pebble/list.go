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

	index := []byte{listSpace}
	if query.Tag != "" {
		if !store.ValidTag(query.Tag) {
			return nil, nil
		}
		index = appendTagPrefix(nil, query.Tag)
	}
	iter, err := snapshot.NewIter(&pebble.IterOptions{LowerBound: index, UpperBound: append(slices.Clip(index), 0xff, 0xff)})
	if err != nil {
		return nil, readFailed(err)
	}
	positions, err := newest(iter, query)
	if err := errors.Join(err, iter.Close()); err != nil {
		return nil, readFailed(err)
	}
	records := make([]store.Record, len(positions))
	for i, position := range positions {
		record, err := load(snapshot, position[timeSize:])
		if err != nil {
			return nil, err
		}
		records[i] = record.Record
	}
	return records, nil
}

// newest returns the encoded positions of a page. It visits each partition, of which
// there are a few for each game or tag, and reads at most a page from it.
func newest(iter *pebble.Iterator, query store.Query) ([]string, error) {
	var page []string
	for ok := iter.Last(); ok; {
		prefix, matches, err := partitionAt(iter.Key(), query)
		if err != nil {
			return nil, err
		}
		if matches {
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

// partitionAt returns the prefix of the partition that has a key, and whether the
// query selects it. A tag has a partition for each status.
func partitionAt(key []byte, query store.Query) (prefix []byte, matches bool, err error) {
	if query.Tag == "" {
		s, _, err := readPartition(key[1:])
		return appendPartition([]byte{listSpace}, s), s.matches(query), err
	}
	prefix = appendTagPrefix(nil, query.Tag)
	if len(key) <= len(prefix) {
		return nil, false, errMalformed
	}
	status := key[len(prefix)]
	return append(prefix, status), query.Status == 0 || query.Status == int(status), nil
}

// mergePartition merges one partition's positions into a page, reading backwards from iter.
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
