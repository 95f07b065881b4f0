package session

import (
	"errors"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/internal/verify"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
)

const twoPeople = `{"game": "connect_four", "seats": [{}, {}]}`

func lives(life time.Duration) func(*Options) {
	return func(o *Options) { o.WaitingExpiry, o.ActiveExpiry, o.Retention = life, life, life }
}

// stalled returns the seats that standings blame for an abandoned session.
func (g *rig) stalled() []int32 {
	stored, err := g.store.Load(g.t.Context(), g.id)
	check(g.t, err)
	record := new(storagev1.Session)
	check(g.t, proto.Unmarshal(stored.Data, record))
	return record.Stalled
}

func TestExpiryThatCameInAnOutageIsRenewed(t *testing.T) {
	for _, request := range []string{twoPeople, `{"game": "connect_four", "seats": [{}, {"open": true}]}`} {
		withRig(t, request, lives(time.Minute), func(g *rig) {
			g.outage(10 * time.Minute)
			pass(59 * time.Second)
			g.wantStory("deadline_renewed")
			pass(time.Second)
			g.wantStory("deadline_renewed; finished ABANDONED NONE NONE")
			check(g.t, verify.Session(g.spectate(), g.history()))
		})
	}
}

func TestSeatThatLetsASessionExpireIsToBlame(t *testing.T) {
	withRig(t, twoPeople, lives(time.Minute), func(g *rig) {
		pass(time.Minute)
		if stalled := g.stalled(); len(stalled) != 1 || stalled[0] != 1 {
			g.t.Errorf("the seats %v are blamed", stalled)
		}
	})
}

func TestExpiryAndRetentionFollowTodaysSettings(t *testing.T) {
	for _, finished := range []bool{false, true} {
		for _, today := range []time.Duration{0, 3 * time.Minute} {
			withRig(t, twoPeople, lives(time.Minute), func(g *rig) {
				story := ""
				if finished {
					_, err := g.Resign(g.t.Context(), g.tokens[1], g.id)
					check(g.t, err)
					story = "resigned finished RESIGNED LOSS WIN"
				}
				start := time.Now()
				lives(today)(&g.options)
				g.outage(0)
				pass(3*time.Minute - time.Second)
				g.wantStory(story)
				if shown := g.spectate().ExpireTime; (shown == nil) != (today == 0) || shown != nil && !shown.AsTime().Equal(start.Add(today)) {
					g.t.Errorf("with a life of %v the session shows the expiry %v", today, shown)
				}

				pass(time.Second)
				stored, err := g.store.Load(g.t.Context(), g.id)
				switch {
				case today == 0:
					if err != nil || !stored.WakeTime.IsZero() {
						g.t.Errorf("a session that is kept for ever wakes at %v, %v", stored.WakeTime, err)
					}
				case finished:
					if _, err := g.load(g.t.Context(), g.id); !errors.Is(err, errNoSession) {
						g.t.Errorf("after its retention: %v", err)
					}
				default:
					g.wantStory("finished ABANDONED NONE NONE")
				}
			})
		}
	}
}
