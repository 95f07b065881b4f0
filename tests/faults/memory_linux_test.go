package faults

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// memoryCap is the most resident memory, in MiB, that a flood may make a server take.
const memoryCap = 400

// launchCapped starts a server with default limits. If it passes memoryCap the test fails,
// the server is killed, so that it cannot exhaust the machine, and the context ends.
func launchCapped(t *testing.T, store string) (*process, context.Context) {
	t.Helper()
	server, serves := launch(t, command(t, "--store", store))
	if !serves {
		t.Fatal(&server.output)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait)
	watching.Go(func() {
		for {
			over := ctx.Err() != nil // so that the last look comes after the last call
			switch peak, err := server.peakMemory(); {
			case err != nil:
				t.Errorf("the server is gone: %v", err)
			case peak > memoryCap:
				t.Errorf("the server took %d MiB; the cap is %d", peak, memoryCap)
			case over:
				t.Logf("the server took at most %d MiB", peak)
			default:
				time.Sleep(10 * time.Millisecond)
				continue
			}
			cancel(errors.New("the server was killed"))
			server.kill()
			return
		}
	})
	return server, ctx
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMemory returns the most resident memory that the process has had, in MiB.
func (p *process) peakMemory() (int, error) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	if err != nil {
		return 0, err
	}
	line := highWaterMark.FindSubmatch(text)
	if line == nil {
		return 0, os.ErrProcessDone
	}
	kiB, err := strconv.Atoi(string(line[1]))
	return kiB >> 10, err
}

func TestAFloodOfDeeplyNestedRequestsIsRefusedCheaply(t *testing.T) {
	begin(t)
	nested := func(depth int) []byte {
		return []byte(`{"action":{"custom":{"value":{"a":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + `}}}}`)
	}
	// Each is about as deep as its decoder goes: on the wire, an array is two messages.
	body, request := nested(9000), new(parlorv1.ActRequest)
	must(t, protojson.Unmarshal(nested(4900), request))
	// Encoding is costly too, so it is done once, and the bytes are sent as they are.
	encoded, err := proto.Marshal(request)
	must(t, err)
	request = &parlorv1.ActRequest{Id: "x"}
	request.ProtoReflect().SetUnknown(encoded)

	for transport, send := range map[string]func(context.Context, *endpoint) error{
		overREST: func(ctx context.Context, e *endpoint) error {
			answer, err := e.send(ctx, http.MethodPost, "/v1/sessions/x:act", body)
			if err == nil {
				answer.Close()
			}
			return err
		},
		overGRPC: func(ctx context.Context, e *endpoint) error {
			_, err := e.grpc.Act(ctx, request)
			return err
		},
	} {
		t.Run(transport, func(t *testing.T) {
			server, ctx := launchCapped(t, t.TempDir())
			e := connectFrom(t, "127.0.0.2", server.ports.GRPC, server.ports.HTTP)
			refusals := make([]error, 300)
			var sending sync.WaitGroup
			for i := range refusals {
				sending.Go(func() { refusals[i] = send(ctx, e) })
			}
			sending.Wait()
			for _, err := range refusals {
				// A server that had decoded the request would say that there is no such session.
				if status.Code(err) != codes.InvalidArgument && goclient.Reason(err) != "TOO_LARGE" && goclient.Reason(err) != "RATE_LIMITED" {
					t.Fatalf("a nested request got %v; want it refused for its depth", err)
				}
			}
			sitDown(t, twoPeople, connect(t, server.ports.GRPC, server.ports.HTTP))[0].mustMove(t, drop(1))
		})
	}
}

func TestAFloodOfForksOfALongGameIsNotKeptInMemory(t *testing.T) {
	begin(t)
	const steps, batchSize, forks = 16_000, 500, 32
	// Waiting for the disk at each step would be slow. The store then counts against the cap too.
	server, ctx := launchCapped(t, ":memory:")
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	// The guest changes address for each costly call, so that the test waits for no limit by address.
	addresses := 1
	elsewhere := func() *endpoint {
		addresses++
		return connectFrom(t, fmt.Sprint("127.0.0.", addresses), server.ports.GRPC, server.ports.HTTP)
	}

	// A player's sessions are in the feed, for whose sake the server remembers what it writes.
	e := elsewhere()
	guest, err := e.players.IssueToken(ctx, new(parlorv1.IssueTokenRequest))
	must(t, err)
	ctx = as(ctx, guest.Token)
	created, err := e.grpc.CreateSession(ctx, &parlorv1.CreateSessionRequest{Game: "minesweeper"})
	must(t, err)
	id := created.Session.Id

	batch := new(parlorv1.BatchActRequest)
	for range batchSize / 2 {
		batch.Requests = append(batch.Requests, &parlorv1.BatchAction{Id: id, Text: "flag A1"}, &parlorv1.BatchAction{Id: id, Text: "clear A1"})
	}
	for range steps / batchSize {
		played, err := elsewhere().grpc.BatchAct(ctx, batch)
		must(t, err)
		for _, result := range played.Results {
			must(t, errorOf(result.Error))
		}
	}
	_, err = e.grpc.ResignSession(ctx, &parlorv1.ResignSessionRequest{Id: id})
	must(t, err)

	for n := range forks {
		fork, err := elsewhere().grpc.ForkSession(ctx, &parlorv1.ForkSessionRequest{Id: id, Version: new(int32(steps))})
		if err != nil {
			t.Fatalf("fork %d: %v", n+1, err)
		}
		if fork.Session.Version < steps {
			t.Fatalf("a fork has only %d steps", fork.Session.Version)
		}
	}
}
