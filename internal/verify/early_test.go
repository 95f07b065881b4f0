package verify_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/engines/blackjack"
	"github.com/parlor-games/parlor/internal/replay"
	"github.com/parlor-games/parlor/internal/verify"
	blackjackv1 "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// wantSettlementRequired takes the settlement out of a history, which is excused only in a
// session that format 1 stored.
func wantSettlementRequired(t *testing.T, r record) {
	t.Helper()
	replayWithout := func(session *parlorv1.Session) error {
		replayed, err := replay.New(blackjack.Game, session)
		for i, step := range r.history {
			if step = proto.CloneOf(step); i == len(r.history)-1 {
				step.Events = slices.DeleteFunc(step.Events, func(event *parlorv1.Event) bool { return event.GetBlackjack() != nil })
				for _, event := range step.Events {
					if outcome := event.GetFinished().GetOutcome(); outcome != nil {
						outcome.Results[0].Score = 1000
					}
				}
			}
			err = cmp.Or(err, replayed.Step(step))
		}
		return err
	}
	if err := replayWithout(r.session); err == nil || !strings.Contains(err.Error(), "an event differs") {
		t.Errorf("a history without its settlement got %v", err)
	}
	old := proto.CloneOf(r.session)
	old.UpdateTime = nil
	if err := replayWithout(old); err != nil {
		t.Errorf("as a session of format 1: %v", err)
	}
}

func TestBlackjackRoundCutShortLosesItsBetAndVerifies(t *testing.T) {
	client := connect(t)
	for _, how := range []string{"resign", "restart", "time out"} {
		config := &blackjackv1.Config{Rules: blackjackv1.Config_CASINO, MaxRounds: new(int32(1))}
		created, err := client.CreateSession(t.Context(), &parlorv1.CreateSessionRequest{
			Config: &parlorv1.Config{Game: &parlorv1.Config_Blackjack{Blackjack: config}}, Seed: "q5", TurnLimit: durationpb.New(2 * time.Second),
		})
		if err != nil {
			t.Fatal(err)
		}
		id, token := created.Session.Id, goclient.Token(created.Tokens[0].Token)
		deal := &blackjackv1.Action{Move: blackjackv1.Action_DEAL, Bet: new(int32(500))}
		_, err = client.Act(t.Context(), &parlorv1.ActRequest{Id: id, Action: &parlorv1.Action{Game: &parlorv1.Action_Blackjack{Blackjack: deal}}}, token)
		if err == nil && how == "resign" {
			_, err = client.ResignSession(t.Context(), &parlorv1.ResignSessionRequest{Id: id}, token)
		} else if err == nil && how == "restart" {
			_, err = client.RestartSession(t.Context(), &parlorv1.RestartSessionRequest{Id: id}, token)
		}
		if err != nil {
			t.Fatal(err)
		}

		r := awaitEnd(t, client, id)
		view := r.session.View.GetBlackjack()
		if r.session.Outcome.Results[0].Score != 500 || view.Points != 500 || view.LastRound.GetDelta() != -500 || r.session.RulesVersion != 1 {
			t.Errorf("%s: got %v", how, r.session)
		}
		if err := verify.Session(r.session, r.history); err != nil {
			t.Errorf("%s: %v", how, err)
		}
		wantSettlementRequired(t, r)
		r.history[len(r.history)-1].Events[2].GetBlackjack().GetRoundEnded().Points = 1000
		r.mustFail(t, "an event differs")
	}
}
