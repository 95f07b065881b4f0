// Package app is the whole of parlord, for a program with games of its own:
//
//	func main() { app.Main(myGame) }
package app

import (
	"os"
	"path/filepath"

	"github.com/parlor-games/parlor/cmd/internal/daemon"
	"github.com/parlor-games/parlor/cmd/internal/lab"
	"github.com/parlor-games/parlor/engines"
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
