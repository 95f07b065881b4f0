package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// rankedTurnLimit is the clock of a ranked match that names none.
const rankedTurnLimit = time.Minute

// addMatchFlags gives a game's command --match, and returns the request that its flags fill in.
func addMatchFlags(cmd *cobra.Command) *parlorv1.MatchSessionRequest {
	request := &parlorv1.MatchSessionRequest{}
	cmd.Flags().Bool("match", false, "play whoever else asks for a match with the same settings")
	settings.Add(cmd, request, [][2]string{
		{"pool", "with --match: meet only those who give this `name` too"},
		{"ranked", "with --match: make the game count; it has 60s for each move unless you set a clock"},
		{"fill_bot", "with --match: give the empty seats to this `bot` when the wait ends"},
	})
	for _, flag := range []string{"bot", "open", "invite", "watch", "alone", "listed", "hints", "seed", "rotate-seats"} {
		cmd.MarkFlagsMutuallyExclusive("match", flag)
	}
	return request
}

// wantsMatch reports whether --match was given, and refuses the flags that need it otherwise.
func wantsMatch(a *app) (bool, error) {
	wanted, err := a.flags.GetBool("match")
	if !wanted && (a.flags.Changed("pool") || a.flags.Changed("ranked") || a.flags.Changed("fill-bot")) {
		return false, refusal.InvalidRequest(errors.New("--pool, --ranked and --fill-bot go with --match"))
	}
	return wanted, err
}

// findMatch finds someone to play with, on the terms of a session that would otherwise be created.
func findMatch(ctx context.Context, a *app, request *parlorv1.MatchSessionRequest, terms *parlorv1.CreateSessionRequest) error {
	request.Config, request.TurnLimit, request.OnTimeout = terms.GetConfig(), terms.GetTurnLimit(), terms.GetOnTimeout()
	request.TimeBank, request.Increment, request.BotPause, request.WaitLimit = terms.GetTimeBank(), terms.GetIncrement(), terms.GetBotPause(), terms.GetWaitLimit()
	if request.GetRanked() && request.GetTimeBank() == nil {
		request.TurnLimit = cmp.Or(request.GetTurnLimit(), durationpb.New(rankedTurnLimit))
	}
	switch names := len(terms.GetSeats()); {
	case names > 1:
		return errors.New("a match is for one person at this screen; give --name once")
	case names == 1 && a.server.Player.ID != "":
		return errors.New("a player is matched under the name in their token; leave --name out")
	}
	token, err := a.server.Player.Token, a.server.Wallet.Check()
	if err == nil && token == "" {
		token, err = a.server.GuestToken(ctx, ordinal.At(terms.GetSeats(), 1).GetName())
	}
	if err != nil {
		return err
	}
	matched, err := a.server.MatchSession(ctx, request, goclient.Token(token))
	if err != nil {
		return err
	}
	session, err := awaitOpponent(ctx, a, matched.GetSession(), token)
	if err != nil {
		return err
	}
	return sitAlone(ctx, a, session, token)
}

// awaitOpponent returns a matched session once it has begun. If the user gives up first,
// or closes the terminal, the seat is given back, so that nobody is matched with an empty chair.
func awaitOpponent(ctx context.Context, a *app, session *parlorv1.Session, token string) (*parlorv1.Session, error) {
	if session.GetStatus() != parlorv1.Session_WAITING {
		return session, nil
	}
	waiting := fmt.Sprintf("Waiting up to %v for others who ask for the same match.", session.GetWaitLimit().AsDuration())
	if bot := session.GetFillBot(); bot != "" {
		waiting += "\nThen " + style.Scrub(bot) + " takes the empty seats."
	}
	a.term.Remark(waiting + " Ctrl-C stops.")
	var failure error
	for frame, err := range a.server.Watch(ctx, &parlorv1.WatchSessionRequest{Id: session.GetId()}, goclient.Token(token)) {
		switch now := frame.GetSession(); {
		case err != nil:
			failure = err
		case now.GetOutcome().GetReason() == parlorv1.Outcome_ABANDONED:
			return nil, errors.New("too few came; ask again, or give --fill-bot to play bots if that happens")
		case now != nil && now.GetYou() == 0:
			return nil, errors.New("your seat was given back from another terminal; to be someone else here, give another --name")
		case now != nil && now.GetStatus() != parlorv1.Session_WAITING:
			return now, nil
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	_, _ = a.server.AbortSession(ctx, &parlorv1.AbortSessionRequest{Id: session.GetId()}, goclient.Token(token)) // otherwise the seat expires
	return nil, failure
}
