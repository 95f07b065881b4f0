package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/mcpserver"
	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Let a language model play, over the Model Context Protocol",
		Long: `Serve the Model Context Protocol on standard input and output. Register this command
with an MCP client, which starts it. Seat tokens are kept as for any game, and never
shown to the model.`,
		Args: cobra.NoArgs,
		RunE: a.online(func(ctx context.Context, _ []string) error {
			if err := a.checkWallet(); err != nil {
				return err
			}
			return mcpserver.Serve(ctx, a.client, walletSeats{a}, a.Stdin, a.Stdout)
		}),
	}
}

// walletSeats keeps a model's seats in the wallet, so that they outlast the process.
type walletSeats struct{ *app }

func (w walletSeats) Create(ctx context.Context, request *parlorv1.CreateSessionRequest) (*parlorv1.Session, error) {
	created, err := w.client.CreateSession(ctx, request, goclient.Token(w.player.token))
	if err != nil {
		return nil, err
	}
	return w.hold(created.GetSession(), at(created.GetTokens(), 1).GetToken())
}

func (w walletSeats) Join(ctx context.Context, id, name string) (*parlorv1.Session, error) {
	id = parseID(id)
	if held, ok := w.ticket(id); ok && !held.Over { // a model that asks twice must not take two seats
		return w.session(ctx, id, w.Token(id))
	}
	if err := w.checkPlayable(ctx, id); err != nil {
		return nil, err
	}
	joined, err := w.join(ctx, id, joinAttempt{endpoint: w.endpoint, Name: name, RequestID: uuid.NewString()})
	if err != nil {
		return nil, err
	}
	return w.hold(joined.GetSession(), joined.GetToken())
}

// hold keeps the token of the seat that a session was shown to. A player's seat has none of its own.
func (w walletSeats) hold(session *parlorv1.Session, token string) (*parlorv1.Session, error) {
	held := ticket{endpoint: w.endpoint, ID: session.GetId(), Tokens: map[int32]string{session.GetYou(): cmp.Or(token, w.player.token)}, Model: true}
	if err := w.keep(held, session); err != nil {
		return nil, fmt.Errorf("the seat could not be saved; ask the user to check parlor's config folder: %w", err)
	}
	return session, nil
}

// ticket returns the model's own. It gets no other, or a model that plays the user
// could look at the user's secrets.
func (w walletSeats) ticket(id string) (ticket, bool) {
	for _, held := range w.ticketsHere(id) {
		if held.Model && held.ID == id {
			return held, true
		}
	}
	return ticket{}, false
}

func (w walletSeats) Token(id string) string {
	held, ok := w.ticket(id)
	// A player's kept token may have expired, and the user have given a fresh one.
	if !ok || w.player.id != "" && playerOf(held.firstToken()).id == w.player.id {
		return w.player.token
	}
	return held.firstToken()
}

func (w walletSeats) Ended(id string) {
	if held, ok := w.ticket(id); ok && !held.Over {
		_ = w.keep(held, &parlorv1.Session{Status: parlorv1.Session_FINISHED}) // a failure only leaves it listed as unfinished
	}
}
