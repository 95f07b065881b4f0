package session

import (
	"cmp"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/store"
)

// holder identifies whoever has a seat, without giving their token away. Presence goes by
// holder, since matching moves people between seats.
func (s *Session) holder(seat engines.Seat) store.Presence {
	return store.Presence{SessionID: s.id, Holder: DeriveID(s.id, cmp.Or(s.seat(seat).PlayerId, s.seat(seat).Token))}
}

// present returns the seats that are connected. It is
// nil in a session without presence.
func (w *Watcher) present() (seats []int32) {
	s := w.seen.head
	if !s.record.Terms.Presence {
		return nil
	}
	for i, seat := range s.record.Seats {
		if seat.Bot == "" && !isOpen(seat) && w.referee.presence.Has(s.holder(engines.Seat(i+1))) {
			seats = append(seats, int32(i+1))
		}
	}
	return seats
}

// connect makes the watcher's seat present, once it has one, until the watcher is closed.
func (w *Watcher) connect() {
	if s := w.seen.head; s.record.Terms.Presence && w.disconnect == nil && w.viewer != engines.Spectator {
		w.disconnect = w.referee.presence.Connect(s.holder(w.viewer))
	}
}
