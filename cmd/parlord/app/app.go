// Package app is the whole of parlord, for a program with games of its own:
//
//	func main() { app.Main(myGame) }
package app

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli"
	"github.com/parlor-games/parlor/cmd/internal/daemon"
	"github.com/parlor-games/parlor/cmd/internal/lab"
	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/verify"
)

// Main is parlord with more games, and with all its flags and commands. It also has the two
// commands of other programs that need a game's rules: verify, as in parlor, and arena, as in
// parlor-lab. It ends the process if the command fails.
func Main(games ...*engines.Game) {
	root := daemon.Command(games...)
	root.Use = filepath.Base(os.Args[0])
	root.AddCommand(lab.ArenaCommand(games...), verifyCommand(games))
	daemon.Run(root)
}

func verifyCommand(games []*engines.Game) *cobra.Command {
	return &cobra.Command{
		Use:                "verify ID",
		Short:              "Replay a finished game, and check that it was fair",
		DisableFlagParsing: true, // the flags are parlor's
		Run: func(cmd *cobra.Command, args []string) {
			client := cli.Program{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Verify: verify.With(games...)}
			os.Exit(client.Run(cmd.Context(), append([]string{"verify"}, args...)))
		},
	}
}
