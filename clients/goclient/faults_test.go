package goclient_test

import (
	"context"
	"net"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// faulty is a server that fails as scripted, in memory so that time can be fake.
type faulty struct {
	parlorv1.UnimplementedSessionServiceServer

	failures []error                                                  // of the first calls of Act
	streams  []func(parlorv1.SessionService_WatchSessionServer) error // one for each stream

	mu         sync.Mutex
	requestIDs []string
	cursors    []int32 // -1 for none
}

func (f *faulty) Act(_ context.Context, request *parlorv1.ActRequest) (*parlorv1.ActResponse, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.requestIDs = append(f.requestIDs, request.GetRequestId())
	if n := len(f.requestIDs); n <= len(f.failures) {
		return nil, f.failures[n-1]
	}
	return &parlorv1.ActResponse{}, nil
}

func (f *faulty) WatchSession(request *parlorv1.WatchSessionRequest, stream parlorv1.SessionService_WatchSessionServer) error {
	cursor := int32(-1)
	if request.After != nil {
		cursor = request.GetAfter()
	}
	f.mu.Lock()
	f.cursors = append(f.cursors, cursor)
	serve := f.streams[len(f.cursors)-1]
	f.mu.Unlock()
	return serve(stream)
}

func (f *faulty) client(t *testing.T) *goclient.Client {
	t.Helper()
	listener, server := bufconn.Listen(1<<16), grpc.NewServer()
	parlorv1.RegisterSessionServiceServer(server, f)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)

	dialer := grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) })
	client, err := goclient.New("passthrough:///faulty", goclient.WithDialOptions(dialer))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

var errDown = status.Error(codes.Unavailable, "the store is down")

func TestRetriesKeepTheirRequestIDAndNewCallsGetAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &faulty{failures: []error{errDown, errDown}}
		client, request := server.client(t), &parlorv1.ActRequest{}
		for _, request := range []*parlorv1.ActRequest{request, request, {RequestId: "mine"}} {
			if _, err := client.Act(t.Context(), request); err != nil {
				t.Fatal(err)
			}
		}
		ids := server.requestIDs
		if len(ids) != 5 || ids[0] == "" || ids[1] != ids[0] || ids[2] != ids[0] || ids[3] == ids[0] || ids[4] != "mine" {
			t.Errorf("request ids are %q; want one thrice, another, and the caller's own", ids)
		}
	})
}

func TestRetryWaitsAsLongAsTheServerAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limited, _ := status.New(codes.ResourceExhausted, "slow down").WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(7 * time.Second)})
		client, start := (&faulty{failures: []error{limited.Err()}}).client(t), time.Now()
		_, err := client.Act(t.Context(), &parlorv1.ActRequest{})
		if took := time.Since(start); err != nil || took < 7*time.Second || took > 8*time.Second {
			t.Errorf("Act took %v and returned %v; want success after 7 s", took, err)
		}
	})
}

func TestLastingErrorsAreNotRetried(t *testing.T) {
	for _, code := range []codes.Code{codes.FailedPrecondition, codes.Aborted, codes.Internal, codes.ResourceExhausted} {
		synctest.Test(t, func(t *testing.T) {
			client := (&faulty{failures: []error{status.Error(code, "no")}}).client(t)
			if _, err := client.Act(t.Context(), &parlorv1.ActRequest{}); status.Code(err) != code {
				t.Errorf("Act returned %v, want %v", err, code)
			}
		})
	}
}

func TestRetriesEndAfterAMinuteOrWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, start := (&faulty{failures: slices.Repeat([]error{errDown}, 1000)}).client(t), time.Now()
		_, err := client.Act(t.Context(), &parlorv1.ActRequest{})
		if took := time.Since(start); status.Code(err) != codes.Unavailable || took.Round(5*time.Second) != time.Minute {
			t.Errorf("Act took %v and returned %v; want UNAVAILABLE after a minute", took, err)
		}

		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		if _, err := client.Act(ctx, &parlorv1.ActRequest{}); status.Code(err) != codes.DeadlineExceeded {
			t.Errorf("Act returned %v, want DEADLINE_EXCEEDED", err)
		}
	})
}

func TestWatchResumesAfterEveryKindOfBreak(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type stream = parlorv1.SessionService_WatchSessionServer
		step := func(version int32) *parlorv1.Frame {
			return &parlorv1.Frame{Steps: []*parlorv1.Step{{Version: version}}}
		}
		server := &faulty{streams: []func(stream) error{
			func(s stream) error { // breaks, having told only where the present is
				_ = s.Send(&parlorv1.Frame{Session: &parlorv1.Session{Version: 3}})
				return errDown
			},
			func(s stream) error { // falls silent
				_ = s.Send(step(4))
				<-s.Context().Done()
				return nil
			},
			func(s stream) error { // lives on heartbeats for long, then ends too early
				for range 10 {
					time.Sleep(15 * time.Second)
					_ = s.Send(&parlorv1.Frame{})
				}
				return s.Send(step(5))
			},
			func(s stream) error {
				last := step(6)
				last.Session = &parlorv1.Session{Version: 6, Status: parlorv1.Session_FINISHED}
				return s.Send(last)
			},
		}}

		var versions []int32
		frames := 0
		for frame, err := range server.client(t).Watch(t.Context(), &parlorv1.WatchSessionRequest{}) {
			if err != nil {
				t.Fatal(err)
			}
			frames++
			for _, step := range frame.GetSteps() {
				versions = append(versions, step.GetVersion())
			}
		}
		if frames != 4 || !slices.Equal(versions, []int32{4, 5, 6}) || !slices.Equal(server.cursors, []int32{-1, 3, 4, 5}) {
			t.Errorf("got steps %v in %d frames from streams after %v", versions, frames, server.cursors)
		}
	})
}

func TestFollowingOutlastsAStreamThatEndsAfterTheGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type stream = parlorv1.SessionService_WatchSessionServer
		endWith := func(next string) func(stream) error {
			return func(s stream) error {
				return s.Send(&parlorv1.Frame{Session: &parlorv1.Session{Status: parlorv1.Session_FINISHED, NextSessionId: next}})
			}
		}
		server := &faulty{streams: []func(stream) error{endWith(""), endWith("next")}}
		for frame, err := range server.client(t).Watch(t.Context(), &parlorv1.WatchSessionRequest{Follow: true}) {
			if err != nil {
				t.Fatal(err)
			}
			if frame.GetSession().GetNextSessionId() == "next" {
				return
			}
		}
		t.Error("the frames ended before the restart")
	})
}

func (*faulty) ListSteps(_ context.Context, request *parlorv1.ListStepsRequest) (*parlorv1.ListStepsResponse, error) {
	if request.GetPageToken() == "" {
		return &parlorv1.ListStepsResponse{Steps: []*parlorv1.Step{{Version: 1}, {Version: 2}}, NextPageToken: "more"}, nil
	}
	return &parlorv1.ListStepsResponse{Steps: []*parlorv1.Step{{Version: 3}}}, nil
}

func TestHistoryTurnsThePages(t *testing.T) {
	var versions []int32
	for step, err := range (&faulty{}).client(t).History(t.Context(), "id") {
		if err != nil {
			t.Fatal(err)
		}
		versions = append(versions, step.GetVersion())
	}
	if !slices.Equal(versions, []int32{1, 2, 3}) {
		t.Errorf("got the steps %v", versions)
	}
}
