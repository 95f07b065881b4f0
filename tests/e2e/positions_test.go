package e2e

import (
	"bytes"
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

func TestEntrantGetsPositionsButNoBotsToPlayThem(t *testing.T) {
	s := start(t, withKey, func(c *service.Config) { c.PlayersCreate = true })
	ann := s.withToken(must(s.issue(s.asOperator(), `{"playerId": "ann"}`)).Token)
	const connectFour = `{"config": {"connectFour": {}}, "count": 1`
	earlier := must(train(ann, s.Conn, connectFour+`, "opponent": "easy"}`))
	ranked := s.createAs(s.asOperator(), `{"game": "connect_four", "ranked": true, "seats": [{"playerId": "ann"}, {"bot": "random"}]}`).Id
	s.move("ann", ranked, drop("4"))

	seen := must(pb.NewEnvServiceClient(s.Conn).GetObservation(ann, &pb.GetObservationRequest{Id: ranked}))
	restart := &pb.RunRequest{Kind: &pb.RunRequest_Restart{Restart: &pb.RunRestart{Games: map[int32]*pb.Origin{0: {Position: seen.Position}}}}}
	wantReason(t, earlier.ask(restart), "RANKED")
	wantReason(t, errOf(train(ann, s.Conn, connectFour+`, "hints": true}`)), "RANKED")
	must(train(ann, s.Conn, `{"config": {"memory": {}}, "count": 1, "hints": true}`))

	alone := must(train(ann, s.Conn, connectFour+`}`))
	must(alone, alone.ask(restart))
	if got, want := bytes.Count(alone.Observations, []byte{1}), bytes.Count(seen.Observation, []byte{1}); got != want || want == 0 {
		t.Errorf("the position has %d discs, and the session %d", got, want)
	}
}

func TestBadSearchOrRestartIsRefused(t *testing.T) {
	s := start(t, inMemory)
	for request, reason := range map[string]string{
		`{"restart": {"games": {"1": {}}}}`:                                                              "INVALID_REQUEST",
		`{"restart": {"games": {"0": {"moves": [-1]}}}}`:                                                 "INVALID_REQUEST",
		`{"restart": {"games": {"0": {"position": "AAAA"}}}}`:                                            "INVALID_REQUEST",
		`{"search": {"playouts": 65}}`:                                                                   "INVALID_REQUEST",
		`{"search": {"playouts": 1, "children": true}}`:                                                  "INVALID_REQUEST",
		`{"search": {"children": true, "origins": [` + string(bytes.Repeat([]byte("{},"), 39)) + `{}]}}`: "TOO_LARGE",
	} {
		run := s.train(`{"config": {"minesweeper": {"mode": "EXPERT"}}, "count": 1}`)
		wantReason(t, run.ask(parse[pb.RunRequest](request)), reason)
	}
}
