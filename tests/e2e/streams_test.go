package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

const (
	acceptEvents = "Accept: text/event-stream"
	fromOrigin   = "Origin: https://games.example"
)

func withCORS(c *service.Config) { c.CORSOrigins = []string{"https://games.example"} }

// lines reads a streamed body.
type lines struct{ *bufio.Reader }

func (g *table) stream(query string, headers ...string) (http.Header, lines) {
	response := g.open("GET "+g.path(":watch"+query), "", headers...) //nolint:bodyclose // open closes it with the test
	wantEqual(g.t, "the stream's status", response.StatusCode, http.StatusOK)
	return response.Header, lines{bufio.NewReader(response.Body)}
}

func (l lines) next() string { return strings.TrimSuffix(must(l.ReadString('\n')), "\n") }

// event returns the fields of the next Server-Sent Event; a comment's name is "".
func (l lines) event() map[string]string {
	fields := make(map[string]string)
	for line := l.next(); line != ""; line = l.next() {
		name, value, _ := strings.Cut(line, ": ")
		fields[name] = value
	}
	return fields
}

func TestIdleStreamGivesAFrameAtOnceAndThenHeartbeats(t *testing.T) {
	// With no heartbeat for an hour, only a frame that is sent at once can arrive.
	g := start(t, withCORS, func(c *service.Config) { c.Heartbeat = time.Hour }).create(twoPeople)
	wantEqual(t, "gRPC", must(g.watch(spectator, 1).Recv()), &pb.Frame{Session: g.get(spectator)})
	_, jsonLines := g.stream("", fromOrigin)
	if line := jsonLines.next(); !strings.HasPrefix(line, `{"result":{"steps":[],"session":{`) {
		t.Errorf("the first JSON line is %s", line)
	}
	header, events := g.stream("?access_token="+g.tokens[2], fromOrigin, acceptEvents)
	wantEqual(t, "the content type", header.Get("Content-Type"), "text/event-stream")
	wantEqual(t, "the first event", parse[pb.Frame](events.event()["data"]), &pb.Frame{Session: g.get(2)})

	g = start(t, func(c *service.Config) { c.Heartbeat = 5 * time.Millisecond }).create(twoPeople)
	stream := g.watch(spectator, 1)
	_, events = g.stream("", acceptEvents)
	must(stream.Recv())
	events.event()
	for range 2 {
		wantEqual(t, "a gRPC heartbeat", must(stream.Recv()), &pb.Frame{})
		wantEqual(t, "an event's heartbeat", events.event(), map[string]string{"id": "1", "data": `{"steps":[],"present":[]}`})
	}
}

func TestServerSentEventsResumeAndStop(t *testing.T) {
	g := start(t).create(twoPeople)
	g.act(1, drop("1"))
	g.act(2, drop("2"))

	_, events := g.stream("?after=0", acceptEvents, "Last-Event-ID: 2")
	resumed := events.event()
	wantEqual(t, "after resuming", []any{resumed["id"], versions(parse[pb.Frame](resumed["data"]).Steps)}, []any{"3", []int32{3}})
	must(g.resign(1))
	wantEqual(t, "the last event", events.event()["id"], "4")
	wantEqual(t, "what follows it", string(must(io.ReadAll(events))), "")
	wantEqual(t, "reconnecting", g.rest("GET "+g.path(":watch?after=0"), "", acceptEvents, "Last-Event-ID: 4").code, http.StatusNoContent)
}

func TestStreamErrorsAreNeverTakenForACleanEnd(t *testing.T) {
	s := start(t, withKey)
	for _, accept := range []string{acceptEvents, "Accept: */*"} {
		got := s.rest("GET /v1/sessions/"+unknownID+":watch", "", accept)
		wantEqual(t, "an unknown session", []any{got.code, reason(got.err())}, []any{http.StatusNotFound, "SESSION_NOT_FOUND"})
	}

	for want, end := range map[string]func(*table){
		"SESSION_NOT_FOUND": func(g *table) { s.rest("DELETE "+g.path(""), "", "X-Api-Key: sesame") },
		"SHUTTING_DOWN":     func(*table) { s.Restart() },
	} {
		g := s.tableOf(must(s.CreateSession(withHeader(t.Context(), "x-api-key", "sesame"), parse[pb.CreateSessionRequest](twoPeople))))
		stream := g.watch(spectator, 0)
		_, jsonLines := g.stream("")
		_, events := g.stream("", acceptEvents)
		must(stream.Recv())
		jsonLines.next()
		events.event()
		end(g)

		wantReason(t, errOf(stream.Recv()), want)
		if line := jsonLines.next(); !strings.HasPrefix(line, `{"error":{"code":`) || !strings.Contains(line, want) {
			t.Errorf("the last JSON line is %s", line)
		}
		event := events.event()
		if final := event["event"] == "failure" && strings.Contains(event["data"], want); final != (want == "SESSION_NOT_FOUND") || final == (event["retry"] != "") {
			t.Errorf("after %s the last event is %v", want, event)
		}
	}
}

func TestLongHistoryIsSplitIntoFramesWithoutGapOrRepeat(t *testing.T) {
	g := start(t).create(loneSweeper)
	const selects = 1100
	first := &pb.ActRequest{Id: g.id, Action: parse[pb.Action](selectA1), RequestId: "first"}
	must(g.Act(g.as(1), first))
	stalled := g.watch(1, 0)
	for range selects - 1 {
		g.act(1, selectA1)
	}
	must(g.resign(1))

	history := g.history(1)
	wantEqual(t, "a reader that stalled", versions(untilEnd(t, stalled)), versions(history))
	late := g.watch(1, 0)
	frame := must(late.Recv())
	if frame.Session != nil || proto.Size(frame) > 1<<20 {
		t.Errorf("the first frame has %d steps in %d bytes, and the session %v", len(frame.Steps), proto.Size(frame), frame.Session)
	}
	wantEqual(t, "a reader that came late", append(frame.Steps, untilEnd(t, late)...), history)
	wantEqual(t, "more, in a late repeat", must(g.Act(g.as(1), first)).More, true)
}

func TestReplicasSeeEachOthersMoves(t *testing.T) {
	store := withStore(pgtest.Start(t).URL)
	here := start(t, store).create(twoPeople)
	there := &table{server: start(t, store), id: here.id, tokens: here.tokens}
	streams := []pb.SessionService_WatchSessionClient{here.watch(spectator, 0), there.watch(spectator, 0)}
	for move := range 6 {
		// Each replica has the session in memory, one move behind.
		[]*table{here, there}[move%2].act(int32(1+move%2), drop(fmt.Sprint(1+move)))
	}
	must(here.resign(1))
	for _, stream := range streams {
		wantEqual(t, "the versions", versions(untilEnd(t, stream)), []int32{1, 2, 3, 4, 5, 6, 7, 8})
	}
}

func TestCORSCoversPreflightsErrorsAndStreams(t *testing.T) {
	g := start(t, withCORS).create(twoPeople)
	const allowOrigin, ours = "Access-Control-Allow-Origin", "authorization,content-type,last-event-id,x-api-key"
	preflight := []string{"Access-Control-Request-Method: POST", "Access-Control-Request-Headers: " + ours}
	passed := g.rest("OPTIONS "+g.path(":act"), "", append(preflight, fromOrigin)...).header
	wantEqual(t, "the allowed headers", passed.Get("Access-Control-Allow-Headers"), ours)

	streamed, _ := g.stream("", fromOrigin, acceptEvents)
	for _, header := range []http.Header{passed, streamed, g.rest("GET /v1/sessions/"+unknownID, "", fromOrigin).header} {
		wantEqual(t, "the allowed origin", header.Get(allowOrigin), "https://games.example")
	}
	wantEqual(t, "another origin", g.rest("OPTIONS "+g.path(":act"), "", append(preflight, "Origin: https://other.example")...).header.Get(allowOrigin), "")
	wantEqual(t, "with none configured", start(t).rest("GET /v1/games", "", fromOrigin).header.Get(allowOrigin), "")
}
