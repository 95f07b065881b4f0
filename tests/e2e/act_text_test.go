package e2e

import (
	"strings"
	"testing"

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
