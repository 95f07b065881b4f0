package daemon

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/version"
	"github.com/parlor-games/parlor/service"
)

// settings are all that the flags say.
type settings struct {
	service.Config
	grace               time.Duration
	logLevel, logFormat string
}

// Command returns parlord, which serves the given games beside the five built-in ones.
func Command(games ...*engines.Game) *cobra.Command {
	s := &settings{Config: service.DefaultConfig()}
	s.Games = games
	root := &cobra.Command{
		Use:   "parlord",
		Short: "Referee games over gRPC and REST",
		Long: "parlord referees games over gRPC and REST, and serves a web client.\n\n" +
			"Each flag is also an environment variable: --api-key is PARLOR_API_KEY.",
		Version:           version.String(),
		Args:              cobra.NoArgs,
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error { return readEnvironment(cmd.Flags()) },
		RunE: func(cmd *cobra.Command, _ []string) error {
			s.PublicTraining = cmd.Flags().Changed("env-workers")
			return serve(cmd.Context(), s, cmd.OutOrStdout())
		},
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})

	flags := root.Flags()
	flags.SortFlags = false
	flags.StringVar(&s.GRPCAddr, "grpc", s.GRPCAddr, "`address` to serve gRPC on")
	flags.StringVar(&s.HTTPAddr, "http", s.HTTPAddr, "`address` to serve REST and the web client on")
	flags.StringVar(&s.BasePath, "base-path", "", "`prefix` of every path on that address, such as /parlor")
	flags.StringVar(&s.MetricsAddr, "metrics", "", "`address` to serve metrics and pprof on; keep it private")
	storeFlag(flags, &s.Store)
	flags.StringVar(&s.GamesFolder, "games", "", "`folder` of games that are .ts or .js files; each is served as it is saved")
	flags.StringVar(&s.TLSCert, "tls-cert", "", "PEM `file` of the TLS certificate; SIGHUP reloads it")
	flags.StringVar(&s.TLSKey, "tls-key", "", "PEM `file` of its key")
	flags.StringVar(&s.APIKey, "api-key", "", "`key` that creating sessions and stateless analysis need")
	flags.StringVar(&s.PlayerSecret, "player-secret", "", "`secret` that signs players' tokens; by default one is drawn and stored")
	flags.BoolVar(&s.PlayersCreate, "players-create", false, "let players create sessions without the API key")
	flags.StringVar(&s.WebhookURL, "webhook-url", "", "`URL` to post each changed session of the feed to")
	flags.StringVar(&s.WebhookSecret, "webhook-secret", "", "base64 `secret` of at least 24 bytes that signs those posts; two, with a comma between, during a rotation")
	flags.StringSliceVar(&s.CORSOrigins, "cors-origins", nil, "other `origins` whose pages may use the API from a browser, or *")
	flags.StringSliceVar(&s.TrustedProxies, "trusted-proxies", nil, "`addresses` or networks whose X-Forwarded-For and Host are believed")
	flags.StringSliceVar(&s.AllowedHosts, "allowed-hosts", nil, "`names` beside localhost that a server without an API key answers to, or *")
	flags.Float64Var(&s.RateLimit, "rate-limit", s.RateLimit, "`calls` a second for each client address; 0 lifts all limits by address")
	flags.IntVar(&s.MaxStreams, "max-streams", s.MaxStreams, "most streams and long polls open at once")
	flags.IntVar(&s.MaxStreamsPerClient, "max-streams-per-client", s.MaxStreamsPerClient, "the same for each client address")
	flags.DurationVar(&s.ClientTimeout, "client-timeout", s.ClientTimeout, "time for a client to send a request or take a frame")
	flags.DurationVar(&s.Heartbeat, "heartbeat", s.Heartbeat, "silence after which a stream gets an empty frame")
	flags.DurationVar(&s.WaitingExpiry, "waiting-expiry", s.WaitingExpiry, "time until an idle waiting session is abandoned; 0 for never")
	flags.DurationVar(&s.ActiveExpiry, "active-expiry", s.ActiveExpiry, "time until an idle running session is abandoned; 0 for never")
	flags.DurationVar(&s.Retention, "retention", s.Retention, "time until a finished session is deleted; 0 for never")
	flags.DurationVar(&s.BotPace, "bot-pace", s.BotPace, "least time between moves where only bots play")
	flags.IntVar(&s.BotWorkers, "bot-workers", s.BotWorkers, "bots that may think at once")
	flags.IntVar(&s.AnalysisWorkers, "analysis-workers", s.AnalysisWorkers, "hints, solves and diagrams that may run at once")
	flags.IntVar(&s.EnvWorkers, "env-workers", s.EnvWorkers, "cores that training environments may keep busy; 0 turns them off. Unless it or --api-key is given, only loopback may train")
	flags.DurationVar(&s.DrainDelay, "drain-delay", 0, "time after SIGTERM in which /readyz fails and all else still works")
	flags.DurationVar(&s.grace, "shutdown-grace", 5*time.Second, "time for calls to finish after that")
	flags.StringVar(&s.logLevel, "log-level", "info", "debug (every call), info, warn or error")
	flags.StringVar(&s.logFormat, "log-format", "auto", "text, json, or auto for text on a terminal")

	root.AddCommand(exportCommand(), importCommand(), healthCommand(), testCommand())
	return root
}

func storeFlag(flags *pflag.FlagSet, store *string) {
	flags.StringVar(store, "store", service.DefaultConfig().Store, "data `folder`, a postgres:// URL, or :memory:")
}

// readEnvironment fills each flag that was not given from its PARLOR_* variable.
func readEnvironment(flags *pflag.FlagSet) error {
	var problems []error
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "PARLOR_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := strings.TrimSpace(os.Getenv(name))
		// PARLOR_VERSION is a natural name for an image's tag, and is not meant for us.
		if flag.Changed || value == "" || flag.Name == "help" || flag.Name == "version" {
			return
		}
		flag.Changed = true
		if err := flag.Value.Set(value); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", name, err))
		}
	})
	return errors.Join(problems...)
}
