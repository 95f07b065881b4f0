package e2e

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// training is a stream of EnvService, with its newest answer.
type training struct {
	pb.EnvService_RunClient
	*pb.RunResponse
}

func train(ctx context.Context, conn *grpc.ClientConn, start string) (*training, error) {
	r := &training{EnvService_RunClient: must(pb.NewEnvServiceClient(conn).Run(ctx, grpc.MaxCallRecvMsgSize(17<<20)))}
	return r, r.ask(&pb.RunRequest{Kind: &pb.RunRequest_Start{Start: parse[pb.RunStart](start)}})
}

func (s *server) train(start string) *training { return must(train(s.t.Context(), s.Conn, start)) }

func (r *training) ask(request *pb.RunRequest) (err error) {
	_ = r.Send(request) // if it fails, the receive says why
	r.RunResponse, err = r.Recv()
	return err
}

func stepRequest(actions ...int32) *pb.RunRequest {
	return &pb.RunRequest{Kind: &pb.RunRequest_Step{Step: &pb.RunStep{Actions: actions}}}
}

func (r *training) step(actions ...int32) *training { return must(r, r.ask(stepRequest(actions...))) }

func (r *training) rewards() []float32 {
	rewards := make([]float32, len(r.Rewards)/4)
	must(binary.Decode(r.Rewards, binary.LittleEndian, rewards))
	return rewards
}

// anyLegal picks a legal action for each game.
func (r *training) anyLegal(random *rand.Rand) (actions []int32) {
	for mask := range slices.Chunk(r.Masks, len(r.Masks)/len(r.Seats)) {
		action := random.IntN(len(mask))
		for mask[action] == 0 {
			action = random.IntN(len(mask))
		}
		actions = append(actions, int32(action))
	}
	return actions
}

func inMemory(c *service.Config) { c.Store = ":memory:" }

func TestEnvironmentAndSessionPlayTheSameGame(t *testing.T) {
	s := start(t, inMemory)
	for _, c := range []struct{ config, opponent, prelude string }{
		{`{"blackjack": {"rules": "CASINO"}}`, "", dealBlackjack},
		{`{"connectFour": {}}`, "medium", ""},
		{`{"memory": {"pairs": 5, "delays": {"secondCard": "0s", "reveal": "0s"}}}`, "sharp", ""},
		{`{"minesweeper": {}}`, "", ""},
		{`{"battleship": {"columns": 6, "rows": 6}}`, "hunter", autoPlace},
	} {
		// The second game of the run, so that its number is seen to count.
		r := s.train(fmt.Sprintf(`{"config": %s, "count": 2, "seed": "s", "opponent": %q, "text": true}`, c.config, c.opponent))
		spec := must(pb.NewEnvServiceClient(s.Conn).GetSpec(t.Context(), &pb.GetSpecRequest{Config: parse[pb.Config](c.config)}))
		request := &pb.CreateSessionRequest{Config: spec.Config, Seed: "s/1/0", Seats: []*pb.SeatRequest{{}, {Bot: c.opponent}}[:spec.Seats]}
		g := s.tableOf(must(s.CreateSession(t.Context(), request)))
		act := func(action *pb.Action) {
			must(g.Act(g.as(1), &pb.ActRequest{Id: g.id, Action: action, Wait: true}))
		}
		demandBoard := func(board string) {
			t.Helper()
			if text := must(g.GetText(g.as(1), &pb.GetTextRequest{Id: g.id})).Board; board == "" || !strings.Contains(text, board) {
				t.Fatalf("the environment shows\n%s\nand the session\n%s", board, text)
			}
		}
		if c.prelude != "" {
			if c.opponent != "" {
				for slices.Contains(g.get(1).ToAct, 2) { // both place at once
					time.Sleep(time.Millisecond)
				}
			}
			act(parse[pb.Action](c.prelude))
		}

		for random := rand.New(rand.NewPCG(1, 2)); r.Terminated[1] == 0; {
			demandBoard(r.Boards[1])
			actions := r.anyLegal(random)
			act(spec.Actions[actions[1]])
			r.step(actions...)
		}
		demandBoard(r.FinalBoards[len(r.FinalBoards)-1])
	}
}

func TestRunIsTheSameWithAnyNumberOfWorkers(t *testing.T) {
	play := func(workers int, seed string) (answers []*pb.RunResponse) {
		s := start(t, inMemory, func(c *service.Config) { c.EnvWorkers = workers })
		r, random := s.train(`{"config": {"blackjack": {}}, "count": 300, "seed": "`+seed+`"}`), rand.New(rand.NewPCG(1, 2))
		for range 10 {
			answers = append(answers, r.step(r.anyLegal(random)...).RunResponse)
		}
		return answers
	}
	same := func(a, b []*pb.RunResponse) bool {
		return slices.EqualFunc(a, b, func(a, b *pb.RunResponse) bool { return proto.Equal(a, b) })
	}
	if one := play(1, "a"); !same(one, play(4, "a")) || same(one, play(1, "b")) {
		t.Error("the answers must depend on the seed, and not on the workers")
	}
}

func TestIllegalActionEndsOnlyItsOwnGame(t *testing.T) {
	r := start(t, inMemory).train(`{"config": {"connectFour": {"opening": "111111"}}, "count": 4}`)
	first := r.Observations[:len(r.Observations)/4]
	r.step(3, 0, -1, 7)
	if want := []byte{0, 1, 1, 1}; !bytes.Equal(r.Illegal, want) || !bytes.Equal(r.Terminated, want) || !bytes.Equal(r.Seats, []byte{2, 1, 1, 1}) {
		t.Errorf("illegal %v, terminated %v, seats %v", r.Illegal, r.Terminated, r.Seats)
	}
	if want := []float32{0, 0, -1, 1, -1, 1, -1, 1}; !slices.Equal(r.rewards(), want) {
		t.Errorf("rewards are %v, want %v", r.rewards(), want)
	}
	if !bytes.Equal(r.FinalObservations, bytes.Repeat(first, 3)) {
		t.Errorf("the final observations are %v, want three of %v", r.FinalObservations, first)
	}
}

// Every game splits, insures and doubles where it may, and then plays an illegal action.
func TestIllegalActionInBlackjackLosesEveryStake(t *testing.T) {
	const games, double, split, insure = 4000, 2, 3, 5
	r := start(t, inMemory).train(fmt.Sprintf(`{"config": {"blackjack": {"rules": "CASINO"}}, "count": %d, "seed": "s"}`, games))
	stakes, lost := slices.Repeat([]float32{1}, games), make(map[float32]bool)
	for range 10 {
		actions := make([]int32, games)
		for game, mask := range slices.Collect(slices.Chunk(r.Masks, len(r.Masks)/games)) {
			switch {
			case mask[insure] == 1:
				actions[game], stakes[game] = insure, stakes[game]+0.5
			case mask[split] == 1:
				actions[game], stakes[game] = split, stakes[game]+1
			case mask[double] == 1 && game%2 == 0:
				actions[game], stakes[game] = double, stakes[game]+1
			default:
				actions[game] = -1
			}
		}
		for game, reward := range r.step(actions...).rewards() {
			if actions[game] == -1 {
				if lost[stakes[game]] = true; reward != -stakes[game] {
					t.Fatalf("with %v at stake, the reward is %v", stakes[game], reward)
				}
			}
			if r.Terminated[game] == 1 {
				stakes[game] = 1
			}
		}
	}
	if !lost[1] || !lost[1.5] || !lost[2] || !lost[3] {
		t.Errorf("the stakes that were tried are only %v", lost)
	}
}

func TestIllegalActionLosesOneWhereNoMoreCanBeLost(t *testing.T) {
	s := start(t, inMemory)
	for _, config := range []string{`"blackjack": {}`, `"blackjack": {"rules": "HOUSE"}`, `"memory": {}`, `"minesweeper": {}`, `"battleship": {}`} {
		if r := s.train(`{"config": {` + config + `}, "count": 1}`).step(-1); r.rewards()[0] != -1 || r.Illegal[0] != 1 {
			t.Errorf("%s: the rewards are %v, and illegal is %v", config, r.rewards(), r.Illegal)
		}
	}
}

func TestSkippedGameStaysAsItIs(t *testing.T) {
	r := start(t, inMemory).train(`{"config": {"connectFour": {}}, "count": 2}`)
	request := stepRequest(99, 3)
	request.GetStep().Skip = []byte{1, 0}
	if err := r.ask(request); err != nil || !bytes.Equal(r.Seats, []byte{1, 2}) || !bytes.Equal(r.Illegal, []byte{0, 0}) {
		t.Errorf("got {%v}, %v", r.RunResponse, err)
	}
}

func TestEndlessEpisodeIsTruncated(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes 10,000 steps")
	}
	r := start(t, inMemory).train(`{"config": {"memory": {}}, "count": 1, "seed": "t"}`) // its first two cards are no pair
	steps := 0
	for ; r.Truncated[0]|r.Terminated[0] == 0; steps++ {
		r.step(int32(steps % 2))
	}
	if steps != 10_000 || r.Truncated[0] == 0 || !slices.Equal(r.rewards(), []float32{0, 0}) || len(r.FinalObservations) == 0 {
		t.Errorf("after %d steps: {%v}", steps, r.RunResponse)
	}
}

func TestFollowingHintsPlaysLikeTheBestBot(t *testing.T) {
	s := start(t, inMemory)
	for start, least := range map[string]float32{
		`"config": {"connectFour": {}}, "opponent": "random"`:                                                              1,
		`"config": {"memory": {"pairs": 8}}, "opponent": "random", "seat": 2`:                                              0.8,
		`"config": {"minesweeper": {"noGuess": true, "opening": "E5"}}`:                                                    1,
		`"config": {"battleship": {"columns": 7, "rows": 7, "fleet": [{"name": "a", "length": 4}]}}, "opponent": "random"`: 0.5,
	} {
		r := s.train(`{"count": 4, "seed": "s", "hints": true, ` + start + `}`)
		var sum, episodes float32
		for episodes < 8 {
			seats := r.Seats
			r.step(r.Hints...)
			for game, rewards := range slices.Collect(slices.Chunk(r.rewards(), len(r.rewards())/4)) {
				sum += rewards[seats[game]-1]
				episodes += float32(r.Terminated[game])
			}
		}
		if sum/episodes < least {
			t.Errorf("%s: the mean reward is %v, want at least %v", start, sum/episodes, least)
		}
	}
}

// The edge is that of the bot dealer, which hits below 17. Leaving out the rounds that need
// no decision would cost 0.09 of it.
func TestMeanRewardOfBlackjackIsTheTrueEdge(t *testing.T) {
	if testing.Short() {
		t.Skip("it plays 200,000 rounds")
	}
	const games = 1000
	r := start(t, inMemory).train(`{"config": {"blackjack": {"points": 1}}, "count": 1000, "seed": "s"}`)
	var sum, rounds float64
	for rounds < 200_000 {
		actions := make([]int32, games)
		for game := range actions {
			if total := r.Observations[game*len(r.Observations)/games]; total < 17 {
				actions[game] = int32(r.Masks[2*game+1])
			}
		}
		for game, reward := range r.step(actions...).rewards() {
			sum, rounds = sum+float64(reward), rounds+float64(r.Terminated[game])
		}
	}
	if mean := sum / rounds; math.Abs(mean-0.0497) > 0.01 {
		t.Errorf("the mean reward is %.4f, want 0.0497 within four standard errors", mean)
	}
}

func TestBadRunIsRefusedWithItsCause(t *testing.T) {
	s := start(t, inMemory)
	const game = `"config": {"connectFour": {}}`
	for _, c := range []struct {
		start        string
		then         *pb.RunRequest
		reason, says string
	}{
		{`{"count": 1}`, nil, "INVALID_CONFIG", "the games are blackjack"},
		{`{"config": {"connectFour": {"rows": 1}}, "count": 1}`, nil, "INVALID_CONFIG", "rows must be"},
		{`{` + game + `}`, nil, "INVALID_REQUEST", "start.count: must be from 1 to 16384"},
		{`{` + game + `, "count": 16385}`, nil, "TOO_LARGE", "at most 16384 games"},
		{`{"config": {"minesweeper": {"columns": 99, "rows": 99, "mines": 9}}, "count": 600}`, nil, "TOO_LARGE", "at most 570 games"},
		{`{` + game + `, "count": 1, "opponent": "nobody"}`, nil, "INVALID_REQUEST", "its bots are random"},
		{`{` + game + `, "count": 1, "opponent": "easy", "seat": 3}`, nil, "INVALID_REQUEST", "start.seat"},
		{`{` + game + `, "count": 1, "seat": 2}`, nil, "INVALID_REQUEST", "needs an opponent"},
		{`{"config": {"blackjack": {}}, "count": 1, "opponent": "best"}`, nil, "INVALID_REQUEST", "played alone"},
		{`{` + game + `, "count": 2}`, stepRequest(1), "INVALID_REQUEST", "each of the 2 games, and has 1"},
		{`{` + game + `, "count": 2}`, new(pb.RunRequest), "INVALID_REQUEST", "each of the 2 games, and has 0"},
		{`{` + game + `, "count": 2}`, parse[pb.RunRequest](`{"step": {"actions": [1, 1], "skip": "AA=="}}`), "INVALID_REQUEST", "step.skip"},
		{`{` + game + `, "count": 2}`, stepRequest(make([]int32, 70_000)...), "TOO_LARGE", "64 KiB"},
	} {
		r, err := train(t.Context(), s.Conn, c.start)
		if err == nil && c.then != nil {
			err = r.ask(c.then)
		}
		if reason(err) != c.reason || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %s with %q", c.start, err, c.reason, c.says)
		}
	}

	unstarted := training{EnvService_RunClient: must(pb.NewEnvServiceClient(s.Conn).Run(t.Context()))}
	if err := unstarted.ask(stepRequest(1)); reason(err) != "INVALID_REQUEST" {
		t.Errorf("a step before the start: got %v", err)
	}
	off := start(t, inMemory, func(c *service.Config) { c.EnvWorkers = 0 })
	if _, err := train(t.Context(), off.Conn, `{`+game+`, "count": 1}`); reason(err) != "METHOD_NOT_ALLOWED" {
		t.Errorf("without workers: got %v", err)
	}
}

func TestCallerThatStopsReadingIsToldSo(t *testing.T) {
	s := start(t, inMemory)
	// A fixed window, so that gRPC does not read ahead for the caller.
	conn := parlortest.Dial(t, s.GRPCAddr, grpc.WithStaticStreamWindowSize(64<<10))
	r := must(train(t.Context(), conn, `{"config": {"battleship": {}}, "count": 200}`))
	for range 10 {
		_ = r.Send(stepRequest(make([]int32, 200)...)) // if it fails, the receive says why
		time.Sleep(10 * time.Millisecond)
	}
	var err error
	for range 11 {
		if _, err = r.Recv(); err != nil {
			break
		}
	}
	if reason(err) != "INVALID_REQUEST" || !strings.Contains(err.Error(), "read each answer") {
		t.Errorf("got %v", err)
	}
}

func TestAddressGetsItsShareOfEnvironmentsBackWhenARunEnds(t *testing.T) {
	const large = `{"config": {"connectFour": {}}, "count": 16384}`
	s := start(t, inMemory, func(c *service.Config) { c.RateLimit = 1000 })
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	r := must(train(ctx, s.Conn, large))
	if err := r.ask(&pb.RunRequest{Kind: &pb.RunRequest_Start{Start: parse[pb.RunStart](large)}}); err != nil {
		t.Fatalf("starting anew: %v", err)
	}
	r.step(make([]int32, 16384)...)
	if _, err := train(t.Context(), s.Conn, large); reason(err) != "RATE_LIMITED" {
		t.Fatalf("a second large run: got %v", err)
	}
	hangUp()
	for {
		_, err := train(t.Context(), s.Conn, large)
		if err == nil {
			return
		} else if reason(err) != "RATE_LIMITED" {
			t.Fatal(err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestRunEndsWhenTheServerStops(t *testing.T) {
	s := start(t, inMemory)
	r := s.train(`{"config": {"blackjack": {}}, "count": 1}`)
	s.Stop()
	if _, err := r.Recv(); reason(err) != "SHUTTING_DOWN" {
		t.Errorf("got %v", err)
	}
}

func TestRunHasTheSeatsThatItAsksFor(t *testing.T) {
	s := start(t, inMemory)
	r := s.train(`{"config": {"memory": {"pairs": 4}}, "count": 1, "seed": "s", "seats": 3, "opponent": "random", "seat": 3}`)
	for random := rand.New(rand.NewPCG(1, 2)); r.Terminated[0] == 0; r.step(r.anyLegal(random)...) {
		if r.Seats[0] != 3 {
			t.Fatalf("the caller is asked to play seat %d", r.Seats[0])
		}
	}
	if rewards := r.rewards(); len(rewards) != 3 || !slices.Contains(rewards, -1) {
		t.Errorf("the rewards are %v, want three with a loser among them", rewards)
	}
	_, err := train(t.Context(), s.Conn, `{"config": {"connectFour": {}}, "count": 1, "seats": 3}`)
	if !strings.Contains(fmt.Sprint(err), "start.seats") {
		t.Errorf("three seats of Connect Four: got %v, want a refusal of start.seats", err)
	}
}
