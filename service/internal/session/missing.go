package session

import (
	"context"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/store"
)

// A session whose game this server lacks is kept for a server that has the game. This
// server can only expire it.

func lacksGame(err error) bool {
	refused, ok := errors.AsType[*refusal.Error](err)
	return ok && refused.Reason == parlorv1.Error_GAME_UNAVAILABLE.String()
}

// expireWithoutGame abandons or deletes such a session if it has expired, and reports whether it had.
func (r *Referee) expireWithoutGame(ctx context.Context, id string) (expired bool, err error) {
	stored, err := r.store.Load(ctx, id)
	record, now := new(storagev1.Session), time.Now()
	if err == nil {
		err = proto.Unmarshal(stored.Data, record)
	}
	if err != nil || !due(record.ExpireTime, now) {
		return false, err
	}
	if record.Status == parlorv1.Session_FINISHED {
		return true, r.delete(ctx, id, stored.Version)
	}

	record.Outcome = &parlorv1.Outcome{Reason: parlorv1.Outcome_ABANDONED}
	for i := range record.Seats {
		record.Outcome.Results = append(record.Outcome.Results, &parlorv1.SeatResult{Seat: int32(i + 1), Result: parlorv1.SeatResult_NONE})
	}
	record.Version++
	record.Status, record.CalledOff, record.Deadline, record.BotTime = parlorv1.Session_FINISHED, true, 0, 0
	record.UpdateTime, record.ExpireTime = now.UnixMicro(), expiry(now, r.options.Retention)
	finished := &parlorv1.Event{Kind: &parlorv1.Event_Finished{Finished: &parlorv1.Finished{Outcome: record.Outcome}}}
	step, err := proto.Marshal(&storagev1.Step{Version: record.Version, Time: record.UpdateTime, Events: []*storagev1.Event{{Event: finished}}})
	if err != nil {
		return false, err
	}
	stored.Version, stored.Status, stored.WakeTime = int(record.Version), int(record.Status), earliest(record.ExpireTime)
	if stored.Data, err = proto.Marshal(record); err != nil {
		return false, err
	}
	if err = r.store.Commit(stored, store.Step{Data: step}); err == nil {
		r.committed.Add(1)
	}
	return true, err
}
