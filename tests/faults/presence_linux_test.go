package faults

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	// linger is how long a seat stays present after its last connection.
	linger = 10 * time.Second
	// presenceRefresh is how often a replica tells the others who is connected to it.
	presenceRefresh = 2 * time.Second
)

// onlooker keeps a stream of a session open on one server, and opens another whenever it breaks.
type onlooker struct {
	// disconnect returns once the stream is closed for good.
	disconnect func()

	mu sync.Mutex
	// lists has the present seats of each frame.
	lists [][]int32
}

func (c *client) stayConnected(t *testing.T, e *endpoint, transport string) *onlooker {
	ctx, cancel := context.WithCancel(c.speaking(t.Context()))
	var watching sync.WaitGroup
	o := &onlooker{disconnect: func() { cancel(); watching.Wait() }}
	t.Cleanup(o.disconnect)
	watching.Go(func() {
		_, _ = persist(ctx, func() error { // a stream that is refused never shows what a test awaits
			receive, err := e.watch(ctx, transport, c.history.id, 0)
			for err == nil {
				var frame *parlorv1.Frame
				if frame, err = receive(); err == nil {
					o.mu.Lock()
					o.lists = append(o.lists, frame.Present)
					o.mu.Unlock()
				}
			}
			return err
		})
	})
	return o
}

// await returns once a frame lists just these seats. It returns the lists of the frames since
// the previous call, up to that one.
func (o *onlooker) await(t *testing.T, seats ...int32) (lists [][]int32) {
	t.Helper()
	slices.Sort(seats)
	eventually(t, "a frame lists the seats that are connected", func() bool {
		o.mu.Lock()
		defer o.mu.Unlock()
		i := slices.IndexFunc(o.lists, func(present []int32) bool { return slices.Equal(present, seats) })
		lists, o.lists = o.lists[:i+1], o.lists[i+1:]
		return i >= 0
	})
	return lists
}

func presenceThroughADeath(t *testing.T) {
	d := deployOnPostgreSQL(t, "--heartbeat=1h")
	doomed, survivor := d.endpoints[0], d.endpoints[1]
	players := sitDown(t, `{"game":"memory", "seats":[{},{},{},{}], "presence":true}`, d.endpoints...)
	// Seat 4 never connects.
	ann := players[0].stayConnected(t, doomed, overGRPC)
	bob := players[1].stayConnected(t, survivor, overSSE)
	ann.await(t, 1, 2)
	bob.await(t, 1, 2)
	cy := players[2].stayConnected(t, doomed, overLines)
	cy.await(t, 1, 2, 3)
	bob.await(t, 1, 2, 3)

	// The replica dies before it can say that anyone has left. Only Ann comes back.
	died := time.Now()
	d.servers[0].kill()
	cy.disconnect()
	ann.disconnect()
	d.servers[0].start()
	players[0].stayConnected(t, doomed, overGRPC).await(t, 1, 2) // Bob's replica has told the new one of him
	back := time.Since(died)

	lists := bob.await(t, 1, 2)
	if gone := time.Since(died); gone < linger-2*presenceRefresh {
		t.Errorf("seat 3 was shown as away only %v after its replica died", gone)
	}
	if back < linger/2 && slices.ContainsFunc(lists, func(present []int32) bool { return !slices.Contains(present, 1) }) {
		t.Errorf("seat 1 was back after %v, but the other replica listed %v", back, lists)
	}
	if must(t, players[3].readBack(patient(t))); len(players[3].history.log) != 1 {
		t.Errorf("presence made steps: %v", players[3].history.log)
	}
}
