package e2e

import (
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

func TestFailedCallIsLoggedWithItsSession(t *testing.T) {
	core, logs := observer.New(zap.DebugLevel)
	s := start(t, inMemory, withGames(testgames.Trap(nil)), func(c *service.Config) { c.Logger = zap.New(core) })
	g := s.create(`{"game": "trap", "seats": [{}, {}]}`)
	const fault = "panic in apply"
	logged := func(message string) (sessions []any) {
		for _, entry := range logs.TakeAll() {
			if entry.Message == message {
				sessions = append(sessions, entry.ContextMap()["session"])
			}
		}
		return sessions
	}

	wantReason(t, errOf(s.Act(g.as(1), &pb.ActRequest{Id: g.id, Text: fault})), "INTERNAL")
	wantReason(t, s.rest("POST "+g.path(":act"), `{"text": "`+fault+`"}`, g.bearer(1)).err(), "INTERNAL")
	must(s.BatchAct(g.as(1), &pb.BatchActRequest{Requests: []*pb.BatchAction{{Id: g.id, Text: fault}}}))
	play := must(s.Play(g.as(1)))
	for _, request := range []string{`{"start": {"id": "` + g.id + `"}}`, `{"act": {"text": "` + fault + `"}}`} {
		must(must(play, play.Send(parse[pb.PlayRequest](request))).Recv())
	}
	wantEqual(t, "the failures", logged("a call failed"), []any{g.id, g.id, g.id, g.id})

	wantReason(t, errOf(g.watch(1, 99).Recv()), "OUT_OF_RANGE")
	wantEqual(t, "a stream's refusal", logged("call"), []any{g.id})
	wantReason(t, errOf(s.GetSession(t.Context(), &pb.GetSessionRequest{Id: g.tokens[1]})), "SESSION_NOT_FOUND")
	wantEqual(t, "a token in the id's place", logged("call"), []any{nil})
}
