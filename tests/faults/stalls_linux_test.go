package faults

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// watchForStalls finds the outages that no fault caused, as when a busy machine starves a
// server, by timing a steady series of moves on each. It does so until stop is called.
func watchForStalls(t *testing.T, endpoints []*endpoint) (stop func() []outage) {
	t.Helper()
	// A server looks at its clock every 250 ms, and takes a gap of 600 ms for an outage.
	const pause, shortestStall = 50 * time.Millisecond, 350 * time.Millisecond
	ctx, cancel := context.WithCancel(t.Context())
	var (
		probing sync.WaitGroup
		mu      sync.Mutex
		stalls  []outage
	)
	for _, e := range endpoints {
		players, session, err := newClient(overGRPC, e).create(with(patient(t), operator), `{"game":"minesweeper"}`)
		must(t, err)
		probing.Go(func() {
			for n := 0; ctx.Err() == nil; n++ {
				start := time.Now()
				time.Sleep(pause)
				_, err := e.grpc.Act(as(ctx, players[0].token), &parlorv1.ActRequest{Id: session.Id, Action: fidget(n)})
				// A broken connection says nothing about the server.
				if time.Since(start) > shortestStall && (err == nil || goclient.Reason(err) != "") {
					mu.Lock()
					stalls = append(stalls, outage{start, time.Now()})
					mu.Unlock()
				}
			}
		})
	}
	return func() []outage {
		cancel()
		probing.Wait()
		return stalls
	}
}
