package rpc

import (
	"context"

	"google.golang.org/protobuf/proto"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (s *envService) GetObservation(ctx context.Context, request *parlorv1.GetObservationRequest) (*parlorv1.GetObservationResponse, error) {
	r, err := s.api.sessions.readAt(ctx, request.Id, request.Seat, request.Version)
	if err != nil {
		return nil, err
	}
	response, err := analyse(ctx, s.api, replayJob, r.Observation)
	// A large board has ten thousand actions, so it costs more of the rate limit.
	s.api.limits.Charge(callerOf(ctx).Client, proto.Size(response)/4)
	return response, err
}
