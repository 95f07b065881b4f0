// Package lab has the commands of parlor-lab that measure games and bots. parlord has its arena too.
package lab

import (
	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/internal/version"
)

// Command returns parlor-lab, without the commands of the package loadlab.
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
	root.AddCommand(minesweeperCommands()...)
	return root
}
