package goclient_test

import (
	"context"
	"testing"
	"testing/synctest"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (f *faulty) BatchAct(ctx context.Context, request *parlorv1.BatchActRequest) (*parlorv1.BatchActResponse, error) {
	var failure error
	for _, action := range request.Requests {
		if _, err := f.Act(ctx, &parlorv1.ActRequest{RequestId: action.RequestId}); err != nil {
			failure = err
		}
	}
	return new(parlorv1.BatchActResponse), failure
}

func TestRetriedBatchKeepsTheRequestIDOfEachAction(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, batch := &faulty{failures: []error{errDown}}, &parlorv1.BatchActRequest{Requests: []*parlorv1.BatchAction{{}, {}, {RequestId: "mine"}}}
		if _, err := server.client(t).BatchAct(t.Context(), batch); err != nil {
			t.Fatal(err)
		}
		if ids := server.requestIDs; len(ids) != 6 || [3]string(ids) != [3]string(ids[3:]) || ids[0] == ids[1] || ids[0] == "" || ids[2] != "mine" || batch.Requests[0].RequestId != "" {
			t.Errorf("the server got %q, and the caller's batch is now %v", ids, batch)
		}
	})
}
