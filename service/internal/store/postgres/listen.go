package postgres

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
)

// channel carries one notification for each write: "ORIGIN ID:VERSION ID:VERSION …". An
// announcement's entries are ID+HOLDER.
const channel = "parlor"

const (
	reconnectDelay = 250 * time.Millisecond
	// quietLimit is the silence after which a listener checks its connection.
	quietLimit = 5 * time.Second
)

// Listen implements [store.Store]. It reports that any session may have changed
// whenever it has connected, the first time too.
func (s *Store) Listen(ctx context.Context, changed func(store.Change)) {
	for {
		err := s.listen(ctx, changed)
		select {
		case <-ctx.Done():
			return
		case <-time.After(reconnectDelay):
			s.log.Debug("listening to PostgreSQL again", zap.Error(err))
		}
	}
}

// presencesPerNotification keeps a payload under PostgreSQL's limit of 8,000 bytes.
const presencesPerNotification = 60

// Announce implements [store.Store].
func (s *Store) Announce(ctx context.Context, present []store.Presence) error {
	var payloads []string
	for chunk := range slices.Chunk(present, presencesPerNotification) {
		entries := []string{s.origin}
		for _, who := range chunk {
			entries = append(entries, who.SessionID+"+"+who.Holder)
		}
		payloads = append(payloads, strings.Join(entries, " "))
	}
	return s.try(ctx, func(ctx context.Context) error {
		// A notification takes a lock that other commits wait for, so it must not wait for the disk or a standby.
		_, err := s.pool.Exec(ctx, `SELECT set_config('synchronous_commit', 'off', true), pg_notify($1, unnest($2::text[]))`, channel, payloads)
		return err
	})
}

// listen returns when its connection fails.
func (s *Store) listen(ctx context.Context, changed func(store.Change)) error {
	var conn *pgx.Conn
	err := s.try(ctx, func(ctx context.Context) (err error) {
		if conn, err = pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig); err == nil {
			_, err = conn.Exec(ctx, "LISTEN "+channel)
		}
		return err
	})
	if conn != nil {
		defer conn.Close(ctx)
	}
	if err != nil {
		return err
	}
	changed(store.Change{})

	for {
		limited, cancel := context.WithTimeout(ctx, quietLimit)
		notification, err := conn.WaitForNotification(limited)
		cancel()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
			s.report(notification.Payload, changed)
		case pgconn.Timeout(err):
			if err := s.try(ctx, conn.Ping); err != nil {
				return err
			}
		default:
			s.dropConnections()
			return err
		}
	}
}

func (s *Store) report(payload string, changed func(store.Change)) {
	origin, entries, _ := strings.Cut(payload, " ")
	if origin == s.origin {
		return
	}
	for entry := range strings.FieldsSeq(entries) {
		if id, holder, ok := strings.Cut(entry, "+"); ok {
			changed(store.Change{ID: id, Holder: holder})
			continue
		}
		id, number, _ := strings.Cut(entry, ":")
		if version, err := strconv.Atoi(number); err == nil {
			changed(store.Change{ID: id, Version: version})
		}
	}
}
