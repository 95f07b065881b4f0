package e2e

import (
	"context"
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestEntrantGetsNoHelpFromTheServersSolver(t *testing.T) {
	s := start(t, withKey)
	analysis := pb.NewAnalysisServiceClient(s.Conn)
	tokenOf := func(id string) context.Context {
		return s.withToken(must(s.issue(s.asOperator(), `{"playerId": "`+id+`"}`)).Token)
	}
	ann, bob := tokenOf("ann"), tokenOf("bob")
	match := func(ctx context.Context, request string) (*pb.MatchSessionResponse, error) {
		return s.MatchSession(ctx, parse[pb.MatchSessionRequest](request))
	}
	// arrange has ann and bob make a move in a game of their own, and end it.
	arrange := func(terms string) string {
		must(match(ann, terms))
		matched := must(match(bob, terms)).Session
		s.move(matched.Seats[0].PlayerId, matched.Id, drop("4"))
		must(s.ResignSession(bob, &pb.ResignSessionRequest{Id: matched.Id}))
		return matched.Id
	}
	review := func(ctx context.Context, id string) error {
		return errOf(analysis.ReviewSession(ctx, &pb.ReviewSessionRequest{Id: id}))
	}

	earlier := arrange(`{"game": "connect_four"}`)
	practice := s.createAs(s.asPlayer("ann"), `{"game": "connect_four"}`).Id
	ranked := s.createAs(s.asOperator(), `{"game": "connect_four", "ranked": true, "seats": [{"playerId": "ann"}, {"bot": "hard"}]}`).Id

	wantReason(t, errOf(match(ann, `{"config": {"connectFour": {"opening": "44"}}}`)), needsKey)
	wantReason(t, errOf(s.ForkSession(ann, parse[pb.ForkSessionRequest](`{"id": "`+earlier+`", "version": 3}`))), needsKey)
	wantReason(t, errOf(analysis.GetHint(ann, &pb.GetHintRequest{Id: practice})), "RANKED")
	var copies []string
	for _, terms := range []string{`{"game": "connect_four"}`, `{"game": "connect_four", "ranked": true, "turnLimit": "600s"}`} {
		id := arrange(terms)
		for _, caller := range []context.Context{ann, bob, t.Context()} {
			wantReason(t, review(caller, id), "RANKED")
		}
		copies = append(copies, id)
	}
	wantEqual(t, "the review of a game that ended before", review(ann, earlier), nil)
	wantEqual(t, "the operator's review", review(s.asOperator(), copies[0]), nil)

	must(s.ResignSession(ann, &pb.ResignSessionRequest{Id: ranked}))
	wantEqual(t, "the review afterwards", review(ann, copies[0]), nil)
}
