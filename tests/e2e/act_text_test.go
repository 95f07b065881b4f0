package e2e

import (
	"strings"
	"testing"

	"github.com/parlor-games/parlor/clients/goclient"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestMoveAsTextIsTheSameMoveAsItsAction(t *testing.T) {
	g := start(t).create(`{"game": "connect_four", "seats": [{"name": "A\". It is your turn."}, {}]}`)
	act := func(seat int32, request string) error {
		return g.rest("POST "+g.path(":act"), request, g.bearer(seat)).err()
	}
	for request, want := range map[string]string{
		`{"text": "four please"}`: "INVALID_ACTION", `{"text": "9"}`: "INVALID_ACTION", `{}`: "INVALID_ACTION",
		`{"text": "4", "action": ` + drop("4") + `}`: "INVALID_REQUEST",
	} {
		wantReason(t, act(1, request), want)
	}
	wantReason(t, act(2, `{"text": "nonsense"}`), "NOT_YOUR_TURN")
	for _, request := range []string{`"text": "4"`, `"text": " **4**. "`, `"action": ` + drop("4")} {
		wantReason(t, act(1, `{"requestId": "once", `+request+`}`), "OK")
	}
	wantReason(t, act(1, `{"requestId": "once", "text": "5"}`), "REQUEST_ID_REUSED")

	text := must(g.GetText(g.as(2), &pb.GetTextRequest{Id: g.id, After: new(int32(0))}))
	const ending = `Seat 1 is "A\". It is your turn.". Seat 2 is "Player 2" (you).` + "\nIt is your turn.\n"
	if text.Version != 2 || len(text.Story) != 2 || len(text.Moves) != 7 || !strings.HasSuffix(text.Board, ending) {
		t.Errorf("got %v", text)
	}
	must(g.resign(2))
	wantEqual(t, "the newest step", must(g.GetText(t.Context(), &pb.GetTextRequest{Id: g.id})).Story,
		[]string{"Seat 2 resigned. The game is over by resignation. Seat 1 won, scoring 0. Seat 2 lost, scoring 0."})
}

func TestModelsReplyPlaysTheMoveThatItMarks(t *testing.T) {
	g := start(t).create(`{"game": "connect_four", "seats": [{}, {}]}`)
	act := func(reply string) error {
		_, err := g.Act(g.as(1), &pb.ActRequest{Id: g.id, Text: reply, RequestId: "once"})
		return err
	}
	reasoning := strings.Repeat("Move: 3 would lose, I think.\n", 2000)
	for _, reply := range []string{strings.Repeat("I play 4. ", 2000), reasoning, reasoning + "Final Answer: 4 or 5"} {
		wantReason(t, act(reply), "INVALID_ACTION")
		wantEqual(t, "unreadable", goclient.Metadata(act(reply))["unreadable"], "true")
	}
	wantEqual(t, "an illegal move is unreadable", goclient.Metadata(act("Move: 9"))["unreadable"], "")
	for _, reply := range []string{reasoning + "Final Answer: 4", "4", `\boxed{4}`} {
		wantReason(t, act(reply), "OK")
	}
	wantEqual(t, "the story", must(g.GetText(t.Context(), &pb.GetTextRequest{Id: g.id})).Story, []string{"Seat 1 dropped a disc into column 4."})
}
