package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/mcpserver"
)

func mcpCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Let a language model play, over the Model Context Protocol",
		Long: `Serve the Model Context Protocol on standard input and output. Register this command
with an MCP client, which starts it. Seat tokens are kept as for any game, and never
shown to the model.`,
		Args: cobra.NoArgs,
		RunE: a.online(func(ctx context.Context, _ []string) error {
			if err := a.server.Wallet.Check(); err != nil {
				return err
			}
			return mcpserver.Serve(ctx, a.server, a.term.Stdin, a.term.Stdout)
		}),
	}
}
