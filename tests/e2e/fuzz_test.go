package e2e

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/parlortest"
)

// FuzzCursorsAndPageTokens demands of any text an answer or a refusal that blames it.
func FuzzCursorsAndPageTokens(f *testing.F) {
	conn := parlortest.Start(f, withStore(":memory:"), func(c *service.Config) { c.Logger = nil }).Conn
	sessions, analysis, standings := pb.NewSessionServiceClient(conn), pb.NewAnalysisServiceClient(conn), pb.NewStandingsServiceClient(conn)
	var created *pb.CreateSessionResponse
	for range 2 {
		created = must(sessions.CreateSession(f.Context(), &pb.CreateSessionRequest{Game: "minesweeper", Listed: true}))
	}
	id := created.Session.Id
	asSeat := withHeader(f.Context(), "authorization", "Bearer "+created.Tokens[0].Token)
	f.Add(must(must(sessions.WatchSessions(asSeat, new(pb.WatchSessionsRequest))).Recv()).Cursor)
	f.Add(must(sessions.ListSessions(asSeat, &pb.ListSessionsRequest{PageSize: 1})).NextPageToken)
	for _, plain := range []string{"steps 1\n", "actions 1 1\n", "standings 1\n", "review " + id + " 1 1\n"} {
		f.Add(plain)
	}

	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithCancel(asSeat)
		defer cancel()
		for _, token := range []string{strings.ToValidUTF8(text, ""), base64.RawURLEncoding.EncodeToString([]byte(text))} {
			for _, err := range []error{
				errOf(must(sessions.WatchSessions(ctx, &pb.WatchSessionsRequest{Cursor: token})).Recv()),
				errOf(sessions.ListSessions(ctx, &pb.ListSessionsRequest{PageToken: token})),
				errOf(sessions.ListSteps(ctx, &pb.ListStepsRequest{Id: id, PageToken: token, Views: true})),
				errOf(sessions.ListActions(ctx, &pb.ListActionsRequest{Id: id, PageToken: token})),
				errOf(analysis.ReviewSession(ctx, &pb.ReviewSessionRequest{Id: id, PageToken: token})),
				errOf(standings.ListStandings(ctx, &pb.ListStandingsRequest{Game: "memory", Label: []string{"pool:a"}, PageToken: token})),
			} {
				if !slices.Contains([]string{"OK", "INVALID_REQUEST", "OUT_OF_RANGE", "VERSION_MISMATCH", "TOO_LARGE"}, reason(err)) {
					t.Errorf("%q got %v", token, err)
				}
			}
		}
	})
}
