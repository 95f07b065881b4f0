// Package cli is the parlor command. It draws the views that a server sends, passes
// typed moves on as text and shows the server's refusals; it knows no rule.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/version"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Program is the command, with what it needs from outside. Every field is required.
type Program struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Verify checks a finished session against its whole history. That takes the
	// rules, which this package does not have.
	Verify func(session *parlorv1.Session, history []*parlorv1.Step) error
}

const (
	exitFailed      = 1
	exitInterrupted = 130 // what shells report for a command ended by Ctrl-C
)

// errReported fails a command whose user has been told why already.
var errReported = errors.New("failed")

// Run carries out the arguments that follow the command's name, and returns the
// exit status.
func (p Program) Run(ctx context.Context, args []string) int {
	a := &app{Program: p, colour: wantsColour(p.Stdout)}
	defer a.disconnect()
	root := a.rootCommand()
	root.SetArgs(spellGame(args))
	switch err := root.ExecuteContext(ctx); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, errReported):
	case a.json:
		_ = printJSON(a.Stderr, "error", errorMessage(a.advise(err))) // there is nowhere else to say it
	default:
		fmt.Fprintln(a.Stderr, "parlor:", errorText(a.advise(a.reword(err, nil))))
	}
	return exitFailed
}

// app is one run of the program.
type app struct {
	Program
	colour bool

	// The flags of every command.
	endpoint
	apiKey, token, configDir string
	json                     bool

	player player // of the token, unless that is a seat's

	flags   *pflag.FlagSet // of the command that runs
	client  *goclient.Client
	reached atomic.Bool // whether the server has answered yet
	console console     // nil unless the command reads lines
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "parlor",
		Short: "Play and watch games on a Parlor server",
		Example: `  parlor play connect-four
  parlor play battleship --name Ann --open
  parlor play blackjack --rules casino
  parlor resume`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return invalidRequest(fmt.Errorf("%w\nSee %s --help.", err, cmd.CommandPath())) //nolint:revive,staticcheck // it is printed as it stands
	})

	flags := root.PersistentFlags()
	flags.StringVar(&a.Server, "server", cmp.Or(os.Getenv("PARLOR_SERVER"), defaultServer), "the server's gRPC `address`; or set PARLOR_SERVER")
	flags.StringVar(&a.apiKey, "api-key", "", "the server's API `key`, if it has one; or set PARLOR_API_KEY")
	flags.StringVar(&a.token, "token", "", "speak for the player, or the seat, of this `token`; or set PARLOR_TOKEN")
	flags.BoolVar(&a.TLS, "tls", false, "connect with TLS")
	flags.StringVar(&a.CAFile, "tls-ca", "", "connect with TLS, and trust the certificates in this PEM `file`")
	flags.StringVar(&a.configDir, "config-dir", os.Getenv("PARLOR_CONFIG_DIR"), "keep seat tokens in this `folder`; or set PARLOR_CONFIG_DIR")
	flags.BoolVar(&a.json, "json", false, "print JSON, one object a line")
	_ = root.MarkPersistentFlagFilename("tls-ca") // these fail only for a flag that does not exist
	_ = root.MarkPersistentFlagDirname("config-dir")

	root.AddCommand(
		a.gamesCommand(), a.playCommand(), a.joinCommand(), a.resumeCommand(), a.watchCommand(),
		a.lobbyCommand(), a.historyCommand(), a.reviewCommand(), a.verifyCommand(), a.solveCommand(), a.diagramCommand(),
		a.mcpCommand(), a.tokenCommand(), a.sessionsCommand(), a.abortCommand(), a.declineCommand(), a.tournamentCommand(), a.standingsCommand(),
	)
	return root
}

// online makes a command of a function that needs the server.
func (a *app) online(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.flags = cmd.Flags()
		if a.json && a.flags.Changed("csv") {
			return invalidRequest(errors.New("give --csv or --json, not both"))
		}
		if err := cmp.Or(a.readToken(), a.connect()); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
}

// spellGame rewrites the game after "play", such as "Connect 4", as its command.
func spellGame(args []string) []string {
	args = append([]string{}, args...) // never nil, or cobra would read os.Args
	start := slices.Index(args, "play") + 1
	for end := min(start+2, len(args)); start > 0 && end > start; end-- {
		if game, err := findGame(args[start:end]...); err == nil && squash(args[end-1]) != "" {
			return slices.Replace(args, start, end, dashed(game.about().id))
		}
	}
	return args
}

// needsID is the argument check of a command that takes one session.
func needsID(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give one session id, as in: %s ID", cmd.CommandPath())
	}
	return nil
}
