package faults

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

var floodFlag = flag.Duration("flood", 0, "how long TestAFloodFromOneAddressLeavesOthersPlaying keeps it up, noting the server's memory")

// The price of a create, and the seconds' worth of calls that an idle client may make at once.
const createCost, burstSeconds = 10, 3

// flood is one client that takes all it can get.
type flood struct {
	endpoint *endpoint
	// created and stalled count what it got, and the others its refusals.
	created, createsRefused, stalled, streamsRefused atomic.Int64
}

// create asks for a session once a second.
func (f *flood) create(ctx context.Context, t *testing.T, api parlorv1.SessionServiceClient, request *parlorv1.CreateSessionRequest) {
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		switch _, err := api.CreateSession(ctx, request); {
		case err == nil:
			f.created.Add(1)
		case goclient.Reason(err) == "RATE_LIMITED":
			f.createsRefused.Add(1)
		case goclient.Reason(err) != "": // else it shared a connection with a stalled stream, and was cut off
			t.Errorf("a create of the flood failed with %v", err)
			return
		}
	}
}

// stall opens streams, and reads no more of each than its first frame.
func (f *flood) stall(ctx context.Context, transport, id string) {
	for ctx.Err() == nil {
		attempt, cancel := context.WithCancel(ctx)
		receive, err := f.endpoint.watch(attempt, transport, id, 0)
		if err == nil {
			_, err = receive()
		}
		if err == nil {
			f.stalled.Add(1)
			context.AfterFunc(ctx, cancel)
			continue
		}
		cancel()
		if goclient.Reason(err) == "RATE_LIMITED" && tooManyStreams.MatchString(err.Error()) {
			f.streamsRefused.Add(1)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

var tooManyStreams = regexp.MustCompile(`\d+ streams open`)

func TestAFloodFromOneAddressLeavesOthersPlaying(t *testing.T) {
	begin(t)
	server, capped := launchCapped(t, t.TempDir())
	limits, start := service.DefaultConfig(), time.Now()
	f := &flood{endpoint: connectFrom(t, "127.0.0.2", server.ports.GRPC, server.ports.HTTP)}
	other := connect(t, server.ports.GRPC, server.ports.HTTP)
	note := func(when string) {
		t.Logf("%-8s %4.0f MiB resident, %5.0f goroutines, %3.0f streams, %5d sessions, %7.0f steps", when,
			server.metric("process_resident_memory_bytes")/(1<<20), server.metric("go_goroutines"),
			server.metric("parlor_open_streams"), f.created.Load(), server.metric("parlor_steps_total"))
	}
	note("before")

	// The stalled streams watch a game of large frames, which the other client keeps moving.
	watched := sitDown(t, hugeBoard, other)[0]
	ctx, stop := context.WithTimeout(capped, *floodFlag+patience)
	var flooding sync.WaitGroup
	defer flooding.Wait()
	defer stop()
	for _, transport := range []string{overGRPC, overSSE, overLines, overSocket} {
		flooding.Go(func() { f.stall(ctx, transport, watched.history.id) })
	}
	for _, text := range []string{hugeBoard, `{"config":{"battleship":{}}, "seats":[{"bot":"random"},{"bot":"random"}]}`} {
		request := new(parlorv1.CreateSessionRequest)
		must(t, protojson.Unmarshal([]byte(text), request))
		// Enough at once to pass the limit, however slowly a loaded machine answers them.
		for i := range 200 {
			api := f.endpoint.grpc
			if i%4 == 0 {
				api = f.endpoint.rest
			}
			flooding.Go(func() { f.create(ctx, t, api, request) })
		}
	}
	eventually(t, "the flood meets both limits", func() bool { return f.createsRefused.Load() > 0 && f.streamsRefused.Load() > 0 })

	// A refusal of any of the other client's calls fails the test.
	for moves, noted := 0, start; moves == 0 || time.Since(start) < *floodFlag; {
		for range 8 { // more than a gRPC window holds
			watched.mustMove(t, fidget(moves))
			moves++
		}
		player := sitDown(t, `{"config":{"connectFour":{}}, "seats":[{},{"bot":"random"}]}`, other)[0]
		player.transport = overJSONSocket
		s, receive := player.attach(t, other, overSSE)
		player.playOut(t)
		must(t, s.drain(receive))
		must(t, player.fork(overGRPC).follow(ctx, player.heard))
		player.mustKeepGuarantees(t)
		player.hangUp()

		if open := server.metric("parlor_open_streams"); open > float64(limits.MaxStreamsPerClient)+3 { // the other client's may be closing
			t.Errorf("%v streams are open; one address may have %d", open, limits.MaxStreamsPerClient)
		}
		if *floodFlag > 0 {
			time.Sleep(2 * time.Second)
			if time.Since(noted) > *floodFlag/10 {
				noted = time.Now()
				note(fmt.Sprintf("%.0f s", time.Since(start).Seconds()))
			}
		}
	}
	note("after")

	created := f.created.Load()
	if allowed := limits.RateLimit * (time.Since(start).Seconds() + burstSeconds) / createCost; float64(created) > allowed {
		t.Errorf("the flood created %d sessions; the rate limit allows %.0f", created, allowed)
	}
	t.Logf("creates: %d made, %d refused; streams: %d opened, %d refused", created, f.createsRefused.Load(), f.stalled.Load(), f.streamsRefused.Load())
	stop()
	eventually(t, "the flood's streams are gone", func() bool { return server.metric("parlor_open_streams") == 0 })
}

// metric returns the value of a metric without labels.
func (p *process) metric(name string) float64 {
	p.t.Helper()
	response, err := http.Get("http://" + p.ports.Metrics + "/metrics")
	must(p.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(p.t, err)
	line := regexp.MustCompile(`(?m)^` + name + ` (.*)$`).FindSubmatch(text)
	if line == nil {
		p.t.Fatalf("there is no metric %s", name)
	}
	value, err := strconv.ParseFloat(string(line[1]), 64)
	must(p.t, err)
	return value
}
