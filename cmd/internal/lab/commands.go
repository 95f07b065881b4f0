// Package lab is the parlor-lab command.
package lab

import (
	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/internal/version"
)

// Command returns parlor-lab.
func Command() *cobra.Command {
	root := &cobra.Command{
		Use:           "parlor-lab",
		Short:         "Measure Parlor and its bots",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(ArenaCommand())
	root.AddCommand(blackjackEdgeCommand())
	root.AddCommand(connectFourCommands()...)
	root.AddCommand(battleshipShotsCommand())
	root.AddCommand(loadCommands()...)
	root.AddCommand(minesweeperCommands()...)
	return root
}
