package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

// batch plays actions given as JSON, and returns each result's version or reason.
func (s *server) batch(ctx context.Context, actions ...string) string {
	var results []string
	for _, result := range must(s.BatchAct(ctx, parse[pb.BatchActRequest](`{"requests": [`+strings.Join(actions, ",")+`]}`))).Results {
		results = append(results, strings.TrimPrefix(fmt.Sprint(result.Version, result.Error.GetReason()), "0"))
	}
	return strings.Join(results, " ")
}

func TestEachActionOfABatchSucceedsOrFailsAloneAndInOrder(t *testing.T) {
	onBothStoresWithKey(t, func(t *testing.T, s *server) {
		players := s.createAs(s.asOperator(), annAndBob("")).Id
		seats := s.tableOf(must(s.CreateSession(s.asOperator(), parse[pb.CreateSessionRequest](twoPeople))))
		bobs := must(s.issue(s.asOperator(), `{"playerId": "bob"}`)).Token
		actions := []string{
			`{"id": "` + players + `", "playerId": "ann", "text": "4", "requestId": "a"}`,
			`{"id": "` + seats.id + `", "token": "` + seats.tokens[1] + `", "action": ` + drop("1") + `, "requestId": "b"}`,
			`{"id": "` + players + `", "playerId": "bob", "text": "9"}`,
			`{"id": "` + unknownID + `", "playerId": "ann", "text": "4"}`,
			`{"id": "` + players + `", "token": "` + bobs + `", "text": "4", "ifVersion": 2, "requestId": "c"}`,
			`{"id": "` + seats.id + `", "token": "` + seats.tokens[2] + `", "text": "4", "ifVersion": 1}`,
			`{"id": "` + seats.id + `", "text": "4"}`,
		}
		wantEqual(t, "the results", s.batch(s.asOperator(), actions...), "2 2 INVALID_ACTION SESSION_NOT_FOUND 3 VERSION_MISMATCH TOKEN_MISSING")
		wantEqual(t, "a repeat", s.batch(s.asOperator(), actions...), "2 2 NOT_YOUR_TURN SESSION_NOT_FOUND 3 VERSION_MISMATCH TOKEN_MISSING")
		wantEqual(t, "as Bob", s.batch(s.withToken(bobs), actions[0], `{"id": "`+players+`", "text": "4"}`), "API_KEY_INVALID NOT_YOUR_TURN")
	})
}

func TestBatchHasItsOwnSizeAndCountsEachAction(t *testing.T) {
	s := start(t, withKey, withTenCalls)
	g := s.tableOf(must(s.CreateSession(s.asOperator(), parse[pb.CreateSessionRequest](loneSweeper))))
	action := `{"id": "` + g.id + `", "token": "` + g.tokens[1] + `", "action": ` + selectA1 + `}`
	wantEqual(t, "the results", s.batch(t.Context(), slices.Repeat([]string{action}, 11)...), "2 3 4 5 6 7 8 9 10 RATE_LIMITED RATE_LIMITED")

	refused := `{"id": "` + unknownID + `", "requestId": "` + strings.Repeat("x", 100) + `"}`
	for _, c := range []struct {
		action string
		times  int
		want   string
	}{{refused, 1000, "OK"}, {refused, 1001, "TOO_LARGE"}, {`{"text": "` + strings.Repeat("x", 60_000) + `"}`, 18, "TOO_LARGE"}} {
		body := `{"requests": [` + strings.Join(slices.Repeat([]string{c.action}, c.times), ",") + `]}`
		wantReason(t, s.rest("POST /v1/sessions:batchAct", body, "X-Api-Key: sesame").err(), c.want)
		wantReason(t, errOf(s.BatchAct(s.asOperator(), parse[pb.BatchActRequest](body))), c.want)
	}
}

func TestActionOfABatchIsNoLargerThanAnAct(t *testing.T) {
	g := start(t).create(loneSweeper)
	wantEqual(t, "the results", g.batch(g.as(1), `{"id": "`+g.id+`", "action": `+selectOf(70_000)+`}`, `{"id": "`+g.id+`", "action": `+selectOf(60_000)+`}`), "TOO_LARGE 2")
}

// selectOf returns a legal action of about that many bytes.
func selectOf(bytes int) string {
	return `{"minesweeper": {"select": {"cell": "` + strings.Repeat("x", bytes) + `"}}}`
}

func TestLargeBodyIsChargedBeforeItIsParsed(t *testing.T) {
	s := start(t, func(c *service.Config) { c.RateLimit = 10 })
	body := strings.Repeat("}", 1<<20)
	wantReason(t, s.rest("POST /v1/sessions:batchAct", body).err(), "INVALID_REQUEST")
	wantReason(t, s.rest("POST /v1/sessions:batchAct", body).err(), "RATE_LIMITED")
}
