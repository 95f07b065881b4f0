package query

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/paging"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// maxSkipped bounds the work of a page whose filters reject most sessions.
const maxSkipped = 1000

// List returns a page of sessions.
func (q *Queries) List(ctx context.Context, caller session.Caller, request *parlorv1.ListSessionsRequest) (*parlorv1.ListSessionsResponse, error) {
	playerID := request.PlayerId
	if request.ToAct {
		if playerID = cmp.Or(playerID, caller.Player.ID); playerID == "" {
			return nil, refusal.Invalid("toAct", "needs a player; give playerId, or send a player's token")
		}
	}
	f, err := q.readFilter(caller, request.Game, playerID, request.Label)
	if err != nil {
		return nil, err
	}
	if request.Failing {
		if !caller.Operator {
			return nil, refusal.NeedsKey("failing")
		}
		f.tags = slices.Insert(f.tags, 0, session.FailingTag) // first, since few sessions have it
	}
	size, after, err := q.readPage(request.PageSize, request.PageToken)
	if err != nil {
		return nil, err
	}

	response := new(parlorv1.ListSessionsResponse)
	for skipped := 0; ; {
		// One more than fits, to learn whether there is another page.
		limit := size - len(response.Sessions) + 1 + min(skipped, maxSkipped-skipped)
		records, err := q.scan(ctx, &f, statuses(request), after, limit)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			if len(response.Sessions) == size || skipped == maxSkipped {
				response.NextPageToken = q.pageToken(after)
				return response, nil
			}
			after = positionOf(&record)
			if s := q.summarize(&f, &record); s != nil && (!request.ToAct || awaits(s, playerID)) && (!request.Joinable || joinable(s)) {
				response.Sessions = append(response.Sessions, s)
			} else {
				skipped++
			}
		}
		if len(records) < limit {
			return response, nil
		}
	}
}

// summarize returns nil for a session that does not match.
func (q *Queries) summarize(f *filter, record *store.Record) *parlorv1.Session {
	if !f.matches(record) {
		return nil
	}
	return q.show(&change{record: *record}, f.caller, false)
}

func awaits(s *parlorv1.Session, playerID string) bool {
	return slices.ContainsFunc(s.Seats, func(seat *parlorv1.Seat) bool {
		invited := s.Status == parlorv1.Session_WAITING && !seat.Ready
		return seat.PlayerId == playerID && (invited || slices.Contains(s.ToAct, seat.Number) && !seat.Resigned)
	})
}

func joinable(s *parlorv1.Session) bool {
	return s.Status == parlorv1.Session_WAITING && s.You == 0 && slices.ContainsFunc(s.Seats, (*parlorv1.Seat).GetOpen)
}

var unfinished = []parlorv1.Session_Status{parlorv1.Session_WAITING, parlorv1.Session_ACTIVE}

// statuses returns the statuses that a matching session can have.
func statuses(request *parlorv1.ListSessionsRequest) []parlorv1.Session_Status {
	switch {
	case request.Status != parlorv1.Session_STATUS_UNSPECIFIED:
		return []parlorv1.Session_Status{request.Status}
	case request.Joinable:
		return []parlorv1.Session_Status{parlorv1.Session_WAITING}
	case request.ToAct:
		return unfinished
	default:
		return []parlorv1.Session_Status{parlorv1.Session_STATUS_UNSPECIFIED}
	}
}

// scan returns the next records that may match, newest first: limit of them, unless
// there are no more. Statuses are read in the order that a session passes through
// them, so that one which moves on meanwhile is not missed.
func (q *Queries) scan(ctx context.Context, f *filter, statuses []parlorv1.Session_Status, after store.Position, limit int) ([]store.Record, error) {
	var records []store.Record
	for _, status := range statuses {
		for _, source := range f.sources() {
			source.Status, source.After, source.Limit = int(status), after, limit
			found, err := q.store.List(ctx, source)
			if err != nil {
				return nil, err
			}
			records = append(records, found...)
		}
	}
	slices.SortFunc(records, func(a, b store.Record) int {
		return cmp.Or(b.CreateTime.Compare(a.CreateTime), strings.Compare(b.ID, a.ID), b.Version-a.Version)
	})
	records = slices.CompactFunc(records, func(a, b store.Record) bool { return a.ID == b.ID })
	return records[:min(len(records), limit)], nil
}

func positionOf(record *store.Record) store.Position {
	return store.Position{CreateTime: record.CreateTime, ID: record.ID}
}

func (q *Queries) pageToken(after store.Position) string {
	plain := paging.Token("sessions", after.CreateTime.UnixMicro(), after.ID)
	return base64.RawURLEncoding.EncodeToString(q.sealer.Seal(nil, nil, []byte(plain), nil))
}

func (q *Queries) readPage(size int32, token string) (n int, after store.Position, err error) {
	if token == "" {
		n, err = paging.Read(size, "", "sessions")
		return n, after, err
	}
	plain, err := base64.RawURLEncoding.DecodeString(strings.TrimSpace(token))
	if err == nil {
		plain, err = q.sealer.Open(nil, nil, plain, nil)
	}
	if err != nil {
		return 0, after, paging.ErrToken
	}
	var created int64
	n, err = paging.Read(size, string(plain), "sessions", &created, &after.ID)
	after.CreateTime = time.UnixMicro(created)
	return n, after, err
}
