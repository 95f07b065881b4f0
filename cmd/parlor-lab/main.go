// Command parlor-lab does Parlor's offline work, such as playing bots against
// each other.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/parlor-games/parlor/cmd/internal/lab"
	"github.com/parlor-games/parlor/cmd/internal/loadlab"
)

// exitInterrupted is what shells report for a command ended by Ctrl-C.
const exitInterrupted = 130

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets a command report what it has; a second one kills it.
	context.AfterFunc(ctx, stop)

	root := lab.Command()
	root.AddCommand(loadlab.Commands()...)
	switch err := root.ExecuteContext(ctx); {
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "parlor-lab: interrupted")
		os.Exit(exitInterrupted)
	case err != nil:
		fmt.Fprintln(os.Stderr, "parlor-lab:", err)
		os.Exit(1)
	}
}
