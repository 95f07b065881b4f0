// Package cli is the parlor command. It draws the boards and stories that a server sends,
// passes typed moves on as text and shows the server's refusals; it knows no rule.
//
// This package has the commands. The packages under internal have what they stand on.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/parlor-games/parlor/clients/cli/internal/games"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/remote"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	"github.com/parlor-games/parlor/internal/version"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Program is the command, with what it needs from outside. Only VerifyScript may be nil.
type Program struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Verify checks a finished session against its whole history. That takes the
	// rules, which this package does not have.
	Verify func(session *parlorv1.Session, history []*parlorv1.Step) error
	// VerifyScript is Verify for a game that is a script. It looks for the script in the folder
	// of --games, and else calls fetch for the server's copy.
	VerifyScript func(session *parlorv1.Session, history []*parlorv1.Step, folder string, fetch func() ([]byte, error)) error
}

const (
	exitFailed      = 1
	exitInterrupted = 130 // what shells report for a command ended by Ctrl-C
)

// Run carries out the arguments that follow the command's name, and returns the
// exit status.
func (p Program) Run(ctx context.Context, args []string) int {
	a := &app{term: terminal.New(p.Stdin, p.Stdout, p.Stderr), server: &remote.Server{}}
	defer a.server.Disconnect()
	root := rootCommand(a, p)
	root.SetArgs(spellGame(args))
	switch cmd, err := root.ExecuteContextC(ctx); {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		return exitInterrupted
	case errors.Is(err, terminal.ErrReported):
	case a.term.JSON:
		_ = terminal.PrintJSON(a.term.Stderr, "error", refusal.Message(a.server.Advise(err))) // there is nowhere else to say it
	default:
		fmt.Fprintln(a.term.Stderr, "parlor:", refusal.Text(a.server.Advise(refusal.OfFlag(err, cmd.Flags()))))
	}
	return exitFailed
}

// app is what the commands of one run share.
type app struct {
	term   *terminal.Terminal
	server *remote.Server
	flags  *pflag.FlagSet // of the command that runs
}

func rootCommand(a *app, p Program) *cobra.Command {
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
	root.SetIn(a.term.Stdin)
	root.SetOut(a.term.Stdout)
	root.SetErr(a.term.Stderr)
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return refusal.InvalidRequest(fmt.Errorf("%w\nSee %s --help.", err, cmd.CommandPath())) //nolint:revive,staticcheck // it is printed as it stands
	})

	flags := root.PersistentFlags()
	flags.StringVar(&a.server.Endpoint.Server, "server", cmp.Or(os.Getenv("PARLOR_SERVER"), wallet.DefaultServer), "the server's gRPC `address`; or set PARLOR_SERVER")
	flags.StringVar(&a.server.APIKey, "api-key", "", "the server's API `key`, if it has one; or set PARLOR_API_KEY")
	flags.StringVar(&a.server.Token, "token", "", "speak for the player, or the seat, of this `token`; or set PARLOR_TOKEN")
	flags.BoolVar(&a.server.Endpoint.TLS, "tls", false, "connect with TLS")
	flags.StringVar(&a.server.Endpoint.CAFile, "tls-ca", "", "connect with TLS, and trust the certificates in this PEM `file`")
	flags.StringVar(&a.server.ConfigDir, "config-dir", os.Getenv("PARLOR_CONFIG_DIR"), "keep seat tokens in this `folder`; or set PARLOR_CONFIG_DIR")
	flags.BoolVar(&a.term.JSON, "json", false, "print JSON, one object a line")
	_ = root.MarkPersistentFlagFilename("tls-ca") // these fail only for a flag that does not exist
	_ = root.MarkPersistentFlagDirname("config-dir")

	root.AddCommand(
		gamesCommand(a), playCommand(a), joinCommand(a), resumeCommand(a), watchCommand(a),
		lobbyCommand(a), historyCommand(a), reviewCommand(a), verifyCommand(a, p), solveCommand(a), diagramCommand(a),
		mcpCommand(a), tokenCommand(a), sessionsCommand(a), abortCommand(a), declineCommand(a), tournamentCommand(a), standingsCommand(a),
	)
	return root
}

// online makes a command of a function that needs the server.
func (a *app) online(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a.flags = cmd.Flags()
		if a.term.JSON && a.flags.Changed("csv") {
			return refusal.InvalidRequest(errors.New("give --csv or --json, not both"))
		}
		if err := a.server.Connect(); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}
}

// ofSession makes a command run a function that needs the server and one session's id. The id
// is "" only if the command's own Args allows that.
func (a *app) ofSession(cmd *cobra.Command, run func(ctx context.Context, id string) error) *cobra.Command {
	cmd.ValidArgsFunction = a.completeIDs
	cmd.RunE = a.online(func(ctx context.Context, args []string) error {
		if len(args) != 1 && cmd.Args == nil {
			return fmt.Errorf("give one session id, as in: %s ID", cmd.CommandPath())
		}
		id, err := a.server.ResolveID(ctx, ordinal.At(args, 1))
		if err != nil {
			return err
		}
		return run(ctx, id)
	})
	return cmd
}

// completeIDs offers a shell the sessions that the user has played.
func (a *app) completeIDs(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, ticket := range wallet.In(a.server.ConfigDir).Tickets("") {
			ids = append(ids, style.Scrub(ticket.ID))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// spellGame rewrites the game after "play", such as "Connect 4", as its command.
func spellGame(args []string) []string {
	args = append([]string{}, args...) // never nil, or cobra would read os.Args
	start := slices.Index(args, "play") + 1
	for end := min(start+2, len(args)); start > 0 && end > start; end-- {
		if game, ok := games.Find(strings.Join(args[start:end], " ")); ok && parse.Squash(args[end-1]) != "" {
			return slices.Replace(args, start, end, style.Dashed(game.ID))
		}
	}
	return args
}
