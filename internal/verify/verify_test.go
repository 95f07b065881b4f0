package verify_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/verify"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// record is a finished session as a real server tells it.
type record struct {
	session *parlorv1.Session
	history []*parlorv1.Step
}

func connect(t *testing.T, options ...func(*service.Config)) *goclient.Client {
	client, err := goclient.New(parlortest.Start(t, options...).GRPCAddr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

// play creates a session, lets the creator's first seat resign if it is to, and waits for the end.
func play(t *testing.T, client *goclient.Client, create string, resign bool) record {
	t.Helper()
	request := &parlorv1.CreateSessionRequest{}
	if err := protojson.Unmarshal([]byte(create), request); err != nil {
		t.Fatal(err)
	}
	created, err := client.CreateSession(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	id := created.GetSession().GetId()
	if resign {
		if _, err := client.ResignSession(t.Context(), &parlorv1.ResignSessionRequest{Id: id}, goclient.Token(created.GetTokens()[0].GetToken())); err != nil {
			t.Fatal(err)
		}
	}
	return awaitEnd(t, client, id)
}

func awaitEnd(t *testing.T, client *goclient.Client, id string) (r record) {
	t.Helper()
	for frame, err := range client.Watch(t.Context(), &parlorv1.WatchSessionRequest{Id: id}) {
		if err != nil {
			t.Fatal(err)
		}
		r.session = frame.GetSession()
	}
	for step, err := range client.History(t.Context(), id) {
		if err != nil {
			t.Fatal(err)
		}
		r.history = append(r.history, step)
	}
	return r
}

func (r record) clone() record {
	copied := record{session: proto.CloneOf(r.session)}
	for _, step := range r.history {
		copied.history = append(copied.history, proto.CloneOf(step))
	}
	return copied
}

func (r record) mustFail(t *testing.T, want string) {
	t.Helper()
	if err := verify.Session(r.session, r.history); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error that says %q", err, want)
	}
}

const (
	twoBots   = `"seats": [{"bot": "random"}, {"bot": "random"}]`
	oneBot    = `"seats": [{"bot": "random"}]`
	memory    = `"config": {"memory": {"pairs": 4, "delays": {"secondCard": "0s", "reveal": "0s"}}}`
	smallSea  = `"config": {"battleship": {"columns": 5, "rows": 5, "fleet": [{"name": "raft", "length": 2}], "announceSunk": false}}`
	oneRaft   = `"config": {"minesweeper": {"columns": 5, "rows": 2, "mines": 1}}`
	fourInRow = `"config": {"connectFour": {}}`
)

func TestAnyAlteredCardMineOrShotFailsAtItsStep(t *testing.T) {
	client := connect(t)
	for name, game := range map[string]struct {
		create string
		alter  func(*parlorv1.Event) bool
	}{
		"blackjack": {`"config": {"blackjack": {"rules": "CASINO", "maxRounds": 1}}, "seats": [{"bot": "dealer"}]`, func(e *parlorv1.Event) bool {
			card := e.GetBlackjack().GetPlayerDrew().GetCard()
			if card != nil {
				card.Suit = card.Suit%4 + 1
			}
			return card != nil
		}},
		"connect four": {fourInRow + "," + twoBots, func(e *parlorv1.Event) bool {
			disc := e.GetConnectFour().GetDropped()
			if disc != nil {
				disc.Row++
			}
			return disc != nil
		}},
		"memory": {memory + "," + twoBots, func(e *parlorv1.Event) bool {
			card := e.GetMemory().GetTurned()
			if card != nil {
				card.Face++
			}
			return card != nil
		}},
		"minesweeper": {`"config": {"minesweeper": {"mode": "EXPERT"}},` + oneBot, func(e *parlorv1.Event) bool {
			mines := e.GetMinesweeper().GetExploded().GetMines()
			if mines != nil {
				mines[50] = "A1"
			}
			return mines != nil
		}},
		"battleship": {smallSea + "," + twoBots, func(e *parlorv1.Event) bool {
			shot := e.GetBattleship().GetFired()
			if shot != nil {
				shot.Hit = !shot.Hit
			}
			return shot != nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel() // some bots pause
			honest := play(t, client, `{"seed": "1", `+game.create+"}", false)
			if err := verify.Session(honest.session, honest.history); err != nil {
				t.Fatal(err)
			}
			altered := 0
			for i := range honest.history {
				if forged := honest.clone(); slices.ContainsFunc(forged.history[i].GetEvents(), game.alter) {
					forged.mustFail(t, fmt.Sprintf("step %d: an event differs", i+1))
					altered++
				}
			}
			if altered == 0 {
				t.Error("there was nothing to alter")
			}
		})
	}
}

func TestEveryWayOfEndingHoldsAndNoOtherReasonDoes(t *testing.T) {
	usual := connect(t)
	strict := connect(t, func(config *service.Config) { config.WaitingExpiry = 100 * time.Millisecond })
	for name, end := range map[string]struct {
		client *goclient.Client
		create string
		resign bool
		reason parlorv1.Outcome_Reason
	}{
		"resignation":            {usual, fourInRow, true, parlorv1.Outcome_RESIGNED},
		"resignation of a third": {usual, memory + `, "seats": [{}, {"bot": "best"}, {"bot": "best"}]`, true, parlorv1.Outcome_COMPLETED},
		"resignation too early":  {usual, fourInRow + `, "seats": [{}, {"open": true}]`, true, parlorv1.Outcome_ABANDONED},
		"forfeit of both":        {usual, smallSea + `, "seats": [{}, {}], "turnLimit": "0.1s"`, false, parlorv1.Outcome_TIMED_OUT},
		"autoplay":               {usual, oneRaft + `, "turnLimit": "0.1s", "onTimeout": "AUTOPLAY"`, false, parlorv1.Outcome_COMPLETED},
		"expiry":                 {strict, fourInRow + `, "seats": [{}, {"open": true}]`, false, parlorv1.Outcome_ABANDONED},
	} {
		t.Run(name, func(t *testing.T) {
			r := play(t, end.client, "{"+end.create+"}", end.resign)
			if err := verify.Session(r.session, r.history); err != nil || r.session.GetOutcome().GetReason() != end.reason {
				t.Fatalf("the session ended as %v, and verifying it gave %v", r.session.GetOutcome().GetReason(), err)
			}
			events := r.history[len(r.history)-1].GetEvents()
			r.session.Outcome.Reason = end.reason%3 + 1
			events[len(events)-1].GetFinished().Outcome = r.session.Outcome
			r.mustFail(t, fmt.Sprintf("step %d", len(r.history)))
		})
	}
}

func TestTimeoutCostsOnlyWhatWasAgreed(t *testing.T) {
	client := connect(t)
	for played, agreed := range map[string]parlorv1.Session_OnTimeout{"FORFEIT": parlorv1.Session_AUTOPLAY, "AUTOPLAY": parlorv1.Session_FORFEIT} {
		r := play(t, client, "{"+oneRaft+`, "turnLimit": "0.1s", "onTimeout": "`+played+`"}`, false)
		r.session.OnTimeout = agreed
		r.mustFail(t, "not the session's "+agreed.String())
	}
}

func TestStepLimitEndsAGameInTheStepOfItsLastMove(t *testing.T) {
	// That would take 100,000 steps, so an expired game is retold as one that reached it.
	client := connect(t, func(config *service.Config) { config.ActiveExpiry = 200 * time.Millisecond })
	r := play(t, client, "{"+fourInRow+`, "seats": [{"bot": "random"}, {}]}`, false)
	if err := verify.Session(r.session, r.history); err != nil {
		t.Fatal(err)
	}
	r.session.Version--
	r.session.Outcome.Reason = parlorv1.Outcome_STEP_LIMIT
	r.history = r.history[:r.session.GetVersion()]
	move := r.history[len(r.history)-1]
	move.Events = append(move.Events, &parlorv1.Event{Kind: &parlorv1.Event_Finished{Finished: &parlorv1.Finished{Outcome: r.session.GetOutcome()}}})
	if err := verify.Session(r.session, r.history); err != nil {
		t.Error(err)
	}
	r.session.GetOutcome().GetResults()[0].Result = parlorv1.SeatResult_WIN
	r.mustFail(t, "an event differs")
}

func TestForgeriesAreNamed(t *testing.T) {
	honest := play(t, connect(t), `{"seed": "12", `+smallSea+","+twoBots+"}", false)
	last := len(honest.history) - 1
	timedOut := &parlorv1.Event{Kind: &parlorv1.Event_TimedOut{TimedOut: &parlorv1.TimedOut{Seats: []int32{1}, Forfeited: true}}}
	for want, forge := range map[string]func(*record){
		"does not match the commitment": func(r *record) { r.session.Seed = "13" },
		"not 32 hex digits":             func(r *record) { r.session.SeedSalt, r.session.Seed = r.session.SeedSalt+"1", "2" },
		"version 99 of the rules":       func(r *record) { r.session.RulesVersion = 99 },
		"there is no game":              func(r *record) { r.session.Game = "chess" },
		"do not allow the config":       func(r *record) { r.session.GetConfig().GetBattleship().Rows = new(int32(-1)) },
		"not over":                      func(r *record) { r.session.Status = parlorv1.Session_ACTIVE },
		"step 4 is missing":             func(r *record) { r.history = slices.Delete(r.history, 3, 4) },
		"the history has":               func(r *record) { r.history = r.history[:last] },
		"its history is not":            func(r *record) { r.history, r.session.Version = r.history[:last], int32(last) },
		"step 4: an event differs":      func(r *record) { r.history[3].Action = r.history[last].GetAction() },
		"step 4: the rules refuse":      func(r *record) { r.history[3].Seat = 2 },
		"step 5: an event differs":      func(r *record) { r.history[4].Events = nil },
		"step 2: seat 1 moved before":   func(r *record) { r.history[0].Events = r.history[0].Events[:1] },
		"neither late nor":              func(r *record) { r.history[3].Autoplayed = true },
		"has no clock":                  func(r *record) { r.history[3].Events = []*parlorv1.Event{timedOut} },
		"the final view differs":        func(r *record) { r.session.GetView().GetBattleship().GetBoards()[0].Hits++ },
		"the outcome differs":           func(r *record) { r.session.GetOutcome().GetResults()[0].Score++ },
		"after the end":                 func(r *record) { r.history = append(r.history, &parlorv1.Step{Version: int32(last + 2)}) },
	} {
		forged := honest.clone()
		forge(&forged)
		forged.mustFail(t, want)
	}
}
