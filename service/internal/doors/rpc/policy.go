package rpc

import (
	"errors"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/reflection/grpc_reflection_v1alpha"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
)

// policy is what the guard asks of a method's calls. What depends on the request,
// such as holding a seat, is the handler's to check.
type policy struct {
	needs right
	// heavy calls take limits.HeavyCost of the rate limit, and others take one.
	heavy bool
	// local calls must come from this machine, unless the server has an API key.
	local bool
}

// right is something that a caller may lack.
type right int

const (
	// keyIfAny is held by everyone on a server without an API key, and otherwise by the operator.
	keyIfAny right = iota + 1
	// rightToCreate is like keyIfAny, but is also held by the key when it acts as a player,
	// and by every player if PlayersCreate is set.
	rightToCreate
	// beingOperator is held only by the operator, so by nobody on a server without an API key.
	beingOperator
)

func (a *API) authorize(c *caller, needed right) error {
	keyless := a.options.APIKey == ""
	switch {
	case needed == 0 || c.Operator:
		return nil
	case needed == beingOperator && keyless:
		return refusal.New(parlorv1.Error_API_KEY_INVALID, "this call needs an API key, and this server has none; start it with --api-key")
	case keyless, needed == rightToCreate && (c.HasKey || a.options.PlayersCreate && c.Player.ID != ""):
		return nil
	case c.HasKey:
		return refusal.New(parlorv1.Error_API_KEY_INVALID, "a player may not make this call; send the API key without a token or %q", playerHeader)
	case needed == rightToCreate && c.Player.ID != "":
		return refusal.New(parlorv1.Error_API_KEY_INVALID, `this call needs the server's API key, as "x-api-key"; the operator can let players make it with --players-create`)
	default:
		return errKeyMissing
	}
}

func (a *API) mayCreate(c *caller) bool { return a.authorize(c, rightToCreate) == nil }

func (p policy) cost() int {
	if p.heavy {
		return limits.HeavyCost
	}
	return 1
}

// policies has every method that is served, so that none is public by oversight.
var policies = map[string]policy{
	parlorv1.CatalogService_ListGames_FullMethodName: {},
	parlorv1.CatalogService_GetBundle_FullMethodName: {needs: keyIfAny, heavy: true, local: true},

	parlorv1.PlayerService_IssueToken_FullMethodName: {},

	parlorv1.SessionService_CreateSession_FullMethodName:  {needs: rightToCreate, heavy: true},
	parlorv1.SessionService_GetSession_FullMethodName:     {},
	parlorv1.SessionService_ListSessions_FullMethodName:   {},
	parlorv1.SessionService_WatchSessions_FullMethodName:  {heavy: true},
	parlorv1.SessionService_JoinSession_FullMethodName:    {},
	parlorv1.SessionService_MatchSession_FullMethodName:   {heavy: true},
	parlorv1.SessionService_Act_FullMethodName:            {},
	parlorv1.SessionService_BatchAct_FullMethodName:       {},
	parlorv1.SessionService_WaitTurn_FullMethodName:       {},
	parlorv1.SessionService_WatchSession_FullMethodName:   {},
	parlorv1.SessionService_Play_FullMethodName:           {},
	parlorv1.SessionService_ListSteps_FullMethodName:      {},
	parlorv1.SessionService_ListActions_FullMethodName:    {},
	parlorv1.SessionService_GetBoard_FullMethodName:       {},
	parlorv1.SessionService_GetText_FullMethodName:        {},
	parlorv1.SessionService_ResignSession_FullMethodName:  {},
	parlorv1.SessionService_AbortSession_FullMethodName:   {},
	parlorv1.SessionService_RestartSession_FullMethodName: {heavy: true},
	parlorv1.SessionService_ForkSession_FullMethodName:    {needs: rightToCreate, heavy: true},
	parlorv1.SessionService_DeleteSession_FullMethodName:  {needs: beingOperator},

	parlorv1.StandingsService_ListStandings_FullMethodName: {heavy: true},

	parlorv1.AnalysisService_GetHint_FullMethodName:           {},
	parlorv1.AnalysisService_ReviewSession_FullMethodName:     {},
	parlorv1.AnalysisService_SolveConnectFour_FullMethodName:  {needs: keyIfAny, heavy: true},
	parlorv1.AnalysisService_DrawMemoryDiagram_FullMethodName: {needs: keyIfAny, heavy: true},

	parlorv1.EnvService_GetSpec_FullMethodName:        {needs: rightToCreate, heavy: true},
	parlorv1.EnvService_GetObservation_FullMethodName: {},
	parlorv1.EnvService_Run_FullMethodName:            {needs: rightToCreate, heavy: true},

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
