// Command parlor plays and watches games on a Parlor server.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/parlor-games/parlor/clients/cli"
	"github.com/parlor-games/parlor/internal/verify"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets the command restore the terminal; a second one kills it.
	context.AfterFunc(ctx, stop)

	// A closed terminal ends the command in the same way. It may say so twice, through the
	// shell and the system, so that signal never kills. Under nohup it stays ignored.
	if !signal.Ignored(syscall.SIGHUP) {
		ctx, _ = signal.NotifyContext(ctx, syscall.SIGHUP)
	}

	program := cli.Program{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Verify: verify.Session}
	os.Exit(program.Run(ctx, os.Args[1:]))
}
