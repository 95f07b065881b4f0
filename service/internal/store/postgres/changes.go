package postgres

import (
	"context"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/parlor-games/parlor/service/internal/store"
)

// maxScanned bounds the records that one call scans while it filters by tag.
const maxScanned = 2000

// changesSQL returns the current state of the feed, whether this history includes the
// epoch $1 up to the change $2, and the first $7 entries of the feed in the given ranges.
// A range starts after a key in $3 and $4, and ends with a change in $5. An entry that
// lacks the tag $6 comes without its id.
const changesSQL = `
	SELECT epoch.token,
		coalesce((SELECT change FROM parlor_records WHERE listed OR tags IS NOT NULL ORDER BY change DESC LIMIT 1), 0),
		ARRAY(SELECT epoch.shift + xid::text::bigint FROM pg_snapshot_xip(pg_current_snapshot()) xid ORDER BY 1),
		coalesce((SELECT last_change IS NULL OR last_change >= $2 FROM parlor_epochs WHERE token = $1), false),
		page.*
	FROM (SELECT token, shift FROM parlor_epochs ORDER BY number DESC LIMIT 1) epoch, (
		SELECT array_agg(change), array_agg(serial), array_agg(id) FROM (
			SELECT entry.* FROM unnest($3::bigint[], $4::bigint[], $5::bigint[]) AS span (change, serial, through), LATERAL (
				SELECT change, serial, CASE WHEN $6::text = '' OR $6 = ANY (tags) THEN id ELSE '' END AS id
				FROM parlor_records
				WHERE (listed OR tags IS NOT NULL) AND (change, serial) > (span.change, span.serial) AND change <= span.through
				ORDER BY change, serial LIMIT $7) entry
			ORDER BY entry.change, entry.serial LIMIT $7) entries) page`

// feedSnapshot is the feed as one statement saw it.
type feedSnapshot struct {
	epoch, newest int64
	// running has, in order, the change numbers of the cluster's transactions that were in progress.
	running []int64
	// known says that the cursor is from this history.
	known bool
	// These describe the entries after the cursor, in order.
	changes, serials []int64
	ids              []string
}

func (s *Store) readFeed(ctx context.Context, after cursor, tag string, limit int) (feedSnapshot, error) {
	var changes, serials, through []int64
	for _, key := range append(slices.Clip(after.pending), after.tail) {
		changes, serials, through = append(changes, key.change), append(serials, key.serial), append(through, key.change)
	}
	through[len(through)-1] = math.MaxInt64

	var now feedSnapshot
	var transaction pgx.Batch
	transaction.Queue(`SELECT parlor_epoch_shift()`) // so that the newest epoch is the current one
	transaction.Queue(changesSQL, after.epoch, after.newest, changes, serials, through, tag, limit).QueryRow(func(row pgx.Row) error {
		return row.Scan(&now.epoch, &now.newest, &now.running, &now.known, &now.changes, &now.serials, &now.ids)
	})
	err := s.try(ctx, func(ctx context.Context) error { return send(ctx, s.pool, &transaction) })
	return now, err
}

// Now implements [store.Store].
func (s *Store) Now(ctx context.Context) (store.Cursor, error) {
	now, err := s.readFeed(ctx, cursor{}, "", 0)
	if err != nil {
		return nil, err
	}
	return cursor{}.advance(feedKey{now.newest, math.MaxInt64}, true, now).encode(), nil
}

// Changes implements [store.Store].
func (s *Store) Changes(ctx context.Context, query store.ChangeQuery) (store.ChangePage, error) {
	after, err := decodeCursor(query.After)
	if err != nil {
		return store.ChangePage{}, err
	}
	tag, limit := query.Tag, min(query.Limit, maxScanned)
	if tag != "" {
		limit = maxScanned
		if !store.ValidTag(tag) {
			tag = "?" // a stand-in that PostgreSQL accepts; the records are checked again below
		}
	}
	// One entry more tells whether the page is the last.
	now, err := s.readFeed(ctx, after, tag, limit+1)
	if err == nil && !now.known && after.tail != (feedKey{}) {
		after = cursor{}
		now, err = s.readFeed(ctx, after, tag, limit+1)
	}
	if err != nil {
		return store.ChangePage{}, err
	}

	var ids []string
	reached, read := after.tail, 0
	for ; read < min(len(now.ids), limit) && len(ids) < query.Limit; read++ {
		if reached = (feedKey{now.changes[read], now.serials[read]}); now.ids[read] != "" {
			ids = append(ids, now.ids[read])
		}
	}
	page := store.ChangePage{CaughtUp: read == len(now.ids)}
	page.Next = after.advance(reached, page.CaughtUp, now).encode()
	if len(ids) == 0 {
		return page, nil
	}
	if page.Records, err = collect(ctx, s, s.pool, scanRecord, loadInOrderSQL, ids); err != nil {
		return store.ChangePage{}, err
	}
	// A record may have changed since its entry was read.
	page.Records = slices.DeleteFunc(page.Records, func(r store.Record) bool {
		return !r.InFeed() || query.Tag != "" && !slices.Contains(r.Tags, query.Tag)
	})
	return page, nil
}

const loadInOrderSQL = loadSQL + ` ORDER BY change, serial`
