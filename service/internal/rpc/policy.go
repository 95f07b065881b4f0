package rpc

import (
	"errors"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1alpha"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// policy is what the guard asks of a method's calls. Seat tokens are the referee's
// to check.
type policy struct {
	// needsKey holds only on a server that has an API key.
	needsKey bool
	// heavy calls take heavyCost of the rate limit, and others take one.
	heavy bool
}

func (p policy) cost() int {
	if p.heavy {
		return heavyCost
	}
	return 1
}

// policies has every method that is served, so that none is public by oversight.
var policies = map[string]policy{
	parlorv1.CatalogService_ListGames_FullMethodName: {},

	parlorv1.SessionService_CreateSession_FullMethodName:  {needsKey: true, heavy: true},
	parlorv1.SessionService_GetSession_FullMethodName:     {},
	parlorv1.SessionService_ListSessions_FullMethodName:   {},
	parlorv1.SessionService_WatchSessions_FullMethodName:  {heavy: true},
	parlorv1.SessionService_JoinSession_FullMethodName:    {},
	parlorv1.SessionService_Act_FullMethodName:            {},
	parlorv1.SessionService_WaitTurn_FullMethodName:       {},
	parlorv1.SessionService_WatchSession_FullMethodName:   {},
	parlorv1.SessionService_Play_FullMethodName:           {},
	parlorv1.SessionService_ListSteps_FullMethodName:      {},
	parlorv1.SessionService_ListActions_FullMethodName:    {},
	parlorv1.SessionService_ResignSession_FullMethodName:  {},
	parlorv1.SessionService_AbortSession_FullMethodName:   {},
	parlorv1.SessionService_RestartSession_FullMethodName: {heavy: true},
	parlorv1.SessionService_DeleteSession_FullMethodName:  {needsKey: true},

	parlorv1.AnalysisService_GetHint_FullMethodName:           {},
	parlorv1.AnalysisService_SolveConnectFour_FullMethodName:  {needsKey: true, heavy: true},
	parlorv1.AnalysisService_DrawMemoryDiagram_FullMethodName: {needsKey: true, heavy: true},

	grpc_health_v1.Health_Check_FullMethodName: {},
	grpc_health_v1.Health_List_FullMethodName:  {},
	grpc_health_v1.Health_Watch_FullMethodName: {},

	grpc_reflection_v1.ServerReflection_ServerReflectionInfo_FullMethodName:      {},
	grpc_reflection_v1alpha.ServerReflection_ServerReflectionInfo_FullMethodName: {},
}

// requirePolicies names each method of the services that has no policy.
func requirePolicies(services map[string]grpc.ServiceInfo) error {
	var missing []error
	for service, info := range services {
		for _, method := range info.Methods {
			name := "/" + service + "/" + method.Name
			if _, ok := policies[name]; !ok {
				missing = append(missing, fmt.Errorf("the method %s has no policy; add it to the table in package rpc", name))
			}
		}
	}
	return errors.Join(missing...)
}
