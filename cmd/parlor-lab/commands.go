package main

import (
	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/internal/version"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "parlor-lab",
		Short:         "Measure Parlor and its bots",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(arenaCommand())
	root.AddCommand(blackjackEdgeCommand())
	root.AddCommand(connectFourCommands()...)
	root.AddCommand(battleshipShotsCommand())
	root.AddCommand(loadCommands()...)
	root.AddCommand(minesweeperCommands()...)
	return root
}
