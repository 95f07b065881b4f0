package mcpserver

import (
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// advise adds what the model should do next to the server's refusal of a tool's call.
// Other errors say that themselves.
func advise(tool string, err error) error {
	refusal, ok := status.FromError(err)
	if !ok {
		return err
	}
	if refusal.Code() == codes.Canceled { // see limit
		refusal = status.New(codes.Unavailable, "the connection is lost")
	}
	var next string
	switch reason := parlorv1.Error_Reason(parlorv1.Error_Reason_value[goclient.Reason(err)]); {
	case reason == parlorv1.Error_NOT_YOUR_TURN, reason == parlorv1.Error_NOT_STARTED:
		next = "Call look with wait set to true."
	case reason == parlorv1.Error_VERSION_MISMATCH:
		next = "The move was not played. Call look, and choose again."
	case reason == parlorv1.Error_RANKED && tool == "review":
		next = "Call review again once the ranked game is over."
	case reason == parlorv1.Error_TOKEN_INVALID:
		next = "If this MCP server has a PARLOR_TOKEN, ask the user for a fresh one. Otherwise the seat is gone; call new_game."
	case reason == parlorv1.Error_GAME_OVER:
		next = "Call review to see how you played, or new_game."
	case reason == parlorv1.Error_HINTS_FORBIDDEN:
		next = "Choose a move yourself, and call review once the game is over."
	case reason == parlorv1.Error_API_KEY_INVALID:
		next = "Ask the user to set PARLOR_API_KEY for this MCP server."
	case refusal.Code() == codes.NotFound:
		next = "Give the session id that new_game or join_game answered with, or call new_game."
	case refusal.Code() == codes.Unavailable:
		next = "The Parlor server does not answer. Ask the user to start it; a move may have been played, so call look first."
	case refusal.Code() == codes.DeadlineExceeded:
		next = "The Parlor server is too busy to answer in time. A move may have been played, so call look first."
	case refusal.Code() == codes.Unauthenticated, refusal.Code() == codes.PermissionDenied:
		next = "You can play only in a game that you started with new_game, or joined with join_game."
	case tool == "move":
		next = "Call move again with one of the legal moves, which look lists."
	case tool == "new_game":
		next = "Call list_games for the games, their settings and their bots."
	case tool == "join_game":
		next = "Call look to see the game, or new_game to start your own."
	default:
		next = "Call look to see how the game stands."
	}
	return fmt.Errorf("%s\n%s", refusal.Message(), next)
}
