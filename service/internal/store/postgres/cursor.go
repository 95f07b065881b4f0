package postgres

import (
	"slices"

	"github.com/parlor-games/parlor/service/internal/store"
)

const cursorKind = 'p'

// feedKey is a place in the feed's index. The records of one transaction share a change.
type feedKey struct{ change, serial int64 }

// cursor is how far a reader has got. Transactions do not commit in the order of their
// ids, so it remembers those that were still running when it passed them. A long
// transaction thus costs each read one look-up, and blocks no reader.
type cursor struct {
	// epoch and newest identify the newest change when the cursor was made. A history that
	// lacks that change, as after a restore, may again hold an old version of a record that
	// the reader has passed.
	epoch, newest int64
	// tail is where the reader is. All that follows is unread.
	tail feedKey
	// pending has, in order, the transactions before tail whose records after serial are unread.
	pending []feedKey
}

func (c cursor) encode() store.Cursor {
	numbers := []uint64{uint64(c.epoch), uint64(c.newest), uint64(c.newest - c.tail.change), uint64(c.tail.serial)}
	for _, key := range c.pending {
		numbers = append(numbers, uint64(c.tail.change-key.change), uint64(key.serial))
	}
	return store.NewCursor(cursorKind, numbers...)
}

// decodeCursor decodes a cursor. Another kind of store's gives the zero cursor, which is
// the beginning.
func decodeCursor(encoded store.Cursor) (cursor, error) {
	numbers, err := encoded.Numbers(cursorKind)
	if numbers == nil {
		return cursor{}, err
	}
	if len(numbers) < 4 || len(numbers)%2 != 0 {
		return cursor{}, store.ErrBadCursor
	}
	c := cursor{epoch: int64(numbers[0]), newest: int64(numbers[1])}
	c.tail = feedKey{c.newest - int64(numbers[2]), int64(numbers[3])}
	previous := int64(0)
	for pair := range slices.Chunk(numbers[4:], 2) {
		key := feedKey{c.tail.change - int64(pair[0]), int64(pair[1])}
		if key.change <= previous || key.change >= c.tail.change {
			return cursor{}, store.ErrBadCursor
		}
		c.pending, previous = append(c.pending, key), key.change
	}
	return c, nil
}

// advance returns the cursor after a read that saw everything up to reached, and all
// that follows too if it caught up, except the work of the running transactions.
func (c cursor) advance(reached feedKey, caughtUp bool, now feedSnapshot) cursor {
	next := cursor{epoch: now.epoch, newest: max(now.newest, c.tail.change), tail: c.tail}
	for _, key := range c.pending {
		if key.change == reached.change {
			key = reached
		}
		if slices.Contains(now.running, key.change) || !caughtUp && key.change >= reached.change {
			next.pending = append(next.pending, key)
		}
	}
	if reached.change >= c.tail.change {
		next.tail = reached
		for _, change := range now.running {
			if c.tail.change < change && change < reached.change {
				next.pending = append(next.pending, feedKey{change: change})
			}
		}
	}
	return next
}
