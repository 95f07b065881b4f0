package e2e

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

// quickConfig shortens the games that would take long, or pause, by default.
func quickConfig(game *pb.Game) string {
	return cmp.Or(map[string]string{
		"blackjack": `{"blackjack": {"maxRounds": 2}}`,
		"memory":    `{"memory": {"pairs": 5, "delays": {"secondCard": "0s", "reveal": "0s"}}}`,
	}[game.Id], protojson.Format(game.DefaultConfig))
}

func TestClientThatKnowsNoRulesFinishesEveryGameOverREST(t *testing.T) {
	s := start(t)
	for _, game := range parse[pb.ListGamesResponse](s.rest("GET /v1/games", "").body).Games {
		config := quickConfig(game)
		g := s.tableOf(parse[pb.CreateSessionResponse](s.rest("POST /v1/sessions", `{"seed": "rest", "config": `+config+`}`).body))
		random := rand.New(rand.NewPCG(1, 2))
		session := parse[pb.WaitTurnResponse](s.rest("GET "+g.path(":wait"), "", g.bearer(1)).body).Session
		for session.Status != pb.Session_FINISHED {
			listed := parse[pb.ListActionsResponse](s.rest("GET "+g.path("/actions"), "", g.bearer(1)).body).Actions
			action := protojson.Format(listed[random.IntN(len(listed))])
			session = parse[pb.ActResponse](s.rest("POST "+g.path(":act"), `{"wait": true, "action": `+action+`}`, g.bearer(1)).body).Session
		}

		wantEqual(t, game.Id+": reason", session.Outcome.Reason, pb.Outcome_COMPLETED)
		wantEqual(t, game.Id+": results", len(session.Outcome.Results), int(game.DefaultSeats))
		wantEqual(t, game.Id+": the spectator's view of the finished game", g.get(spectator).View, session.View)
		wantEqual(t, game.Id+": the history's length", len(g.history(spectator)), int(session.Version))
		again := s.create(`{"config": ` + protojson.Format(session.Config) + `}`)
		wantEqual(t, game.Id+": the config, given again", again.get(1).Config, session.Config)
	}
}

func TestBotsAlonePlayEveryGameToItsEnd(t *testing.T) {
	s := start(t)
	for _, game := range must(pb.NewCatalogServiceClient(s.Conn).ListGames(t.Context(), &pb.ListGamesRequest{})).Games {
		config := quickConfig(game)
		seats := strings.Repeat(`,{"bot": "`+game.DefaultBot+`"}`, int(game.DefaultSeats))[1:]
		var histories [2][]*pb.Step
		for i := range histories {
			g := s.create(`{"seed": "bots", "config": ` + config + `, "seats": [` + seats + `]}`)
			untilEnd(t, g.watch(spectator, 0))
			if histories[i] = g.history(spectator); len(g.tokens) != 0 {
				t.Errorf("%s: the creator of a bots' table got tokens", game.Id)
			}
		}
		wantEqual(t, game.Id+": two games of one seed", histories[0], histories[1], ignoreCircumstances...)
	}
}

// untilEnd returns the steps of a stream, which must end normally.
func untilEnd(t *testing.T, stream pb.SessionService_WatchSessionClient) (steps []*pb.Step) {
	t.Helper()
	for {
		frame, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return steps
		} else if err != nil {
			t.Fatalf("the stream failed: %v", err)
		}
		steps = append(steps, frame.Steps...)
	}
}

func TestSeedIsCommittedToAndRevealedOnlyAtTheEnd(t *testing.T) {
	g := start(t).create(twoPeople)
	before := g.get(1)
	if before.Seed != "" || before.SeedSalt != "" || before.SeedChosen {
		t.Errorf("a running session shows %v", before)
	}
	after := must(g.resign(1)).Session
	sum := sha256.Sum256([]byte(after.SeedSalt + after.Seed))
	wantEqual(t, "the commitment", before.SeedCommitment, hex.EncodeToString(sum[:]))
	wantEqual(t, "the lengths of salt and seed", []int{len(after.SeedSalt), len(after.Seed)}, []int{32, 64})
}

func TestPlayAnswersEachActionAndOutlivesRefusals(t *testing.T) {
	g := start(t).create(twoPeople)
	stream := must(g.Play(g.as(1)))
	send := func(request string) *pb.PlayResponse {
		t.Helper()
		if err := stream.Send(parse[pb.PlayRequest](request)); err != nil {
			t.Fatal(err)
		}
		return must(stream.Recv())
	}

	wantEqual(t, "the first frame's seat", send(`{"start": {"id": "`+g.id+`"}}`).Frame.Session.You, int32(1))
	wantEqual(t, "off the board", send(`{"act": {"action": `+drop("9")+`}}`).Result.Error.Reason, "INVALID_ACTION")
	wantEqual(t, "a second start", send(`{"start": {}}`).Result.Error.Reason, "INVALID_REQUEST")
	wantEqual(t, "oversized", send(`{"act": {"requestId": "`+strings.Repeat("x", 70_000)+`"}}`).Result.Error.Reason, "TOO_LARGE")

	move := `{"act": {"requestId": "first", "action": ` + drop("4") + `}}`
	played := send(move)
	wantEqual(t, "the result", played.Result, &pb.PlayResult{RequestId: "first", Version: 2})
	wantEqual(t, "its frame's version", played.Frame.Session.Version, int32(2))
	wantEqual(t, "a repeat", send(move), &pb.PlayResponse{Result: played.Result})
	wantEqual(t, "out of turn", send(`{"act": {"action": `+drop("4")+`}}`).Result.Error.Reason, "NOT_YOUR_TURN")

	if err := stream.CloseSend(); err != nil {
		t.Fatal(err)
	}
	must(g.resign(2))
	wantEqual(t, "the last frame", kinds(must(stream.Recv()).Frame.Steps...), "resigned finished")
	if _, err := stream.Recv(); !errors.Is(err, io.EOF) {
		t.Errorf("after the game: %v, want a normal end", err)
	}
}

func TestPlayNeedsASeatAndAStart(t *testing.T) {
	g := start(t).create(twoPeople)
	wantReason(t, errOf(must(g.Play(g.as(spectator))).Recv()), "TOKEN_MISSING")

	stream := must(g.Play(g.as(1)))
	if err := stream.Send(parse[pb.PlayRequest](`{"act": {}}`)); err != nil {
		t.Fatal(err)
	}
	wantReason(t, errOf(stream.Recv()), "INVALID_REQUEST")
}

func TestListsArePaged(t *testing.T) {
	g := start(t).create(`{"config": {"minesweeper": {"columns": 40, "rows": 40, "mines": 10}}}`)
	actions := func(size int32, token string) (*pb.ListActionsResponse, error) {
		return g.ListActions(g.as(1), &pb.ListActionsRequest{Id: g.id, PageSize: size, PageToken: token})
	}
	first := must(actions(5000, ""))
	last := must(actions(5000, first.NextPageToken))
	wantEqual(t, "page lengths", []int{len(must(actions(0, "")).Actions), len(first.Actions), len(last.Actions)}, []int{100, 1000, 600})
	wantEqual(t, "the last page's token", last.NextPageToken, "")
	wantEqual(t, "a spectator's actions", len(must(g.ListActions(g.as(spectator), &pb.ListActionsRequest{Id: g.id})).Actions), 0)

	for range 4 {
		g.act(1, selectA1)
	}
	wantReason(t, errOf(actions(0, first.NextPageToken)), "VERSION_MISMATCH")
	page := must(g.ListSteps(g.as(1), &pb.ListStepsRequest{Id: g.id, After: 1, PageSize: 3}))
	rest := must(g.ListSteps(g.as(1), &pb.ListStepsRequest{Id: g.id, PageToken: page.NextPageToken}))
	wantEqual(t, "versions", [][]int32{versions(page.Steps), versions(rest.Steps)}, [][]int32{{2, 3, 4}, {5}})
	wantReason(t, errOf(actions(0, page.NextPageToken)), "INVALID_REQUEST")
}

func versions(steps []*pb.Step) (all []int32) {
	for _, step := range steps {
		all = append(all, step.Version)
	}
	return all
}

func TestHintsFollowTheSessionsSetting(t *testing.T) {
	s := start(t)
	hint := func(g *table, seat int32) (*pb.GetHintResponse, error) {
		return s.GetHint(g.as(seat), &pb.GetHintRequest{Id: g.id})
	}
	wantReason(t, errOf(hint(s.create(twoPeople), 1)), "HINTS_FORBIDDEN")
	wantReason(t, errOf(hint(s.create(`{"config": {"minesweeper": {}}, "hints": "FORBIDDEN"}`), 1)), "HINTS_FORBIDDEN")

	// Late in the game, so that the answer comes at once.
	g := s.create(`{"config": {"connectFour": {"opening": "22525762534622441115633653436713514"}}, "seats": [{}, {}], "hints": "ALLOWED"}`)
	wantReason(t, errOf(hint(g, 1)), "NOT_YOUR_TURN")
	wantReason(t, errOf(hint(g, spectator)), "TOKEN_MISSING")
	got := must(hint(g, 2))
	wantEqual(t, "the hinted action", got.Action, got.Options[0].Action)
	wantEqual(t, "exact", got.Exact, true)
	must(g.Act(g.as(2), &pb.ActRequest{Id: g.id, Action: got.Action, IfVersion: &got.Version}))
}

func TestStatelessAnalysis(t *testing.T) {
	s := start(t)
	solved := parse[pb.SolveConnectFourResponse](s.rest("POST /v1/connect-four:solve", `{"moves": 4455, "timeout": "60s"}`).body)
	wantEqual(t, "4455", []any{solved.Score, solved.Exact}, []any{int32(18), true})

	diagram := parse[pb.DrawMemoryDiagramResponse](s.rest("POST /v1/memory:diagram", `{"bot": "Forgetful", "seed": "x"}`).body)
	if never := diagram.NeverRemembered; never < 0.11 || never > 0.15 || diagram.Mind.Add.Max != 2 {
		t.Errorf("the forgetful bot's diagram is %v", diagram)
	}
}
