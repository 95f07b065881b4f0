package mcpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const maxFaults = 20

func (s *server) review(ctx context.Context, args sessionArgs) (string, error) {
	token := s.token(args.Session)
	session, err := s.Session(ctx, args.Session, token)
	if err != nil {
		return "", err
	}
	request := &parlorv1.ReviewSessionRequest{Id: args.Session, Seat: session.GetYou()}
	var grades []*parlorv1.Grade
	var unit string
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	for {
		page, err := s.ReviewSession(ctx, request, goclient.Token(token))
		if status.Code(err) == codes.DeadlineExceeded && len(grades) > 0 {
			return summarize(grades, unit) + "\nThere was no time to grade the later moves.", nil
		} else if err != nil {
			return "", err
		}
		grades, unit, request.PageToken = append(grades, page.GetGrades()...), page.GetUnit(), page.GetNextPageToken()
		if request.PageToken == "" {
			return summarize(grades, unit), nil
		}
	}
}

func summarize(grades []*parlorv1.Grade, unit string) string {
	if len(grades) == 0 {
		return "There is no move to grade."
	}
	counts, regret := map[parlorv1.Grade_Verdict]int{}, 0.0
	for _, grade := range grades {
		counts[grade.GetVerdict()]++
		regret += grade.GetRegret()
	}
	lines := []string{fmt.Sprintf("Moves graded: %d (best %d, inaccuracies %d, mistakes %d, blunders %d). Mean regret: %.3f (unit: %s).",
		len(grades), counts[parlorv1.Grade_BEST], counts[parlorv1.Grade_INACCURACY], counts[parlorv1.Grade_MISTAKE], counts[parlorv1.Grade_BLUNDER],
		regret/float64(len(grades)), unit)}

	faults := slices.DeleteFunc(grades, func(grade *parlorv1.Grade) bool { return grade.GetVerdict() == parlorv1.Grade_BEST })
	slices.SortStableFunc(faults, func(a, b *parlorv1.Grade) int {
		return cmp.Or(cmp.Compare(b.GetVerdict(), a.GetVerdict()), cmp.Compare(b.GetRegret(), a.GetRegret()))
	})
	for _, fault := range faults[:min(maxFaults, len(faults))] {
		lines = append(lines, fmt.Sprintf("Step %d, seat %d: %s (%s, regret %.3f); better was %s.",
			fault.GetVersion(), fault.GetSeat(), fault.GetText(), strings.ToLower(fault.GetVerdict().String()), fault.GetRegret(), fault.GetBestText()))
	}
	return strings.Join(lines, "\n")
}
