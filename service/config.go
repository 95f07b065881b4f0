package service

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/netip"
	"runtime"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/doors/gateway"
	"github.com/parlor-games/parlor/service/internal/queries/webhook"
)

// Config is a server's settings. Start from [DefaultConfig].
type Config struct {
	// GRPCAddr and HTTPAddr are where to listen; port 0 picks a free one.
	GRPCAddr, HTTPAddr string
	// MetricsAddr, unless empty, serves /metrics and /debug/pprof/ to anyone who can
	// reach it.
	MetricsAddr string
	// Store is a folder for the embedded store, a postgres:// URL, or ":memory:" for
	// sessions that last only until the server stops.
	Store string
	// BasePath, such as "/parlor", is a prefix for every path on HTTPAddr. The slashes
	// at its ends may be left out.
	BasePath string
	// TLSCert and TLSKey name PEM files. With them, gRPC and HTTP speak only TLS.
	TLSCert, TLSKey string

	// APIKey, unless empty, is needed to create sessions and for stateless analysis. It lifts
	// the per-address limits, and allows listing every session and deleting.
	APIKey string
	// PlayerSecret signs players' tokens, so that a back end can sign its own. It has at least
	// 32 bytes. By default one is generated once, and kept in the store.
	PlayerSecret string
	// PlayersCreate lets players create sessions on a server that has an APIKey.
	PlayersCreate bool
	// WebhookURL, unless empty, is sent each session of the feed that changes, signed with
	// WebhookSecret as Standard Webhooks says. The secret has at least 24 bytes, in base64.
	// During a rotation it is two secrets, separated by a comma or a space.
	WebhookURL, WebhookSecret string
	// CORSOrigins are the other origins whose pages may use the API; "*" is any.
	CORSOrigins []string
	// TrustedProxies are the addresses or networks whose X-Forwarded-For and Host are believed.
	TrustedProxies []string
	// AllowedHosts are the names that a server without an APIKey answers to over HTTP, beside
	// localhost and IP addresses; "*" is any. If there are none, it refuses another name where
	// that may be a page's own, pointed at the server by DNS rebinding.
	// The metrics answer to them too, with or without a key.
	AllowedHosts []string
	// RateLimit is the calls a second for each client address. 0 disables all per-address limits.
	RateLimit float64
	// MaxStreams caps the streams and long polls that are open, and
	// MaxStreamsPerClient those of one address.
	MaxStreams, MaxStreamsPerClient int
	// ClientTimeout is how long a client may take to send a request or read a frame.
	ClientTimeout time.Duration
	// Heartbeat is the silence after which a stream gets an empty frame.
	Heartbeat time.Duration
	// DrainDelay is how long [Server.Shutdown] goes on serving while it reports that the
	// server is not ready, so that a load balancer can take it out first.
	DrainDelay time.Duration

	// WaitingExpiry and ActiveExpiry are how long a session may go without a step
	// before it is abandoned, and Retention how long a finished one is kept. 0 is
	// for ever. A longer time applies at once, and a shorter one from a session's next step.
	WaitingExpiry, ActiveExpiry, Retention time.Duration
	// BotPace is the least time between moves where only bots are playing.
	BotPace time.Duration
	// BotWorkers is how many bots may think at once, and AnalysisWorkers how many
	// hints, solves and diagrams may run at once. A program that embeds the server
	// should raise GOMAXPROCS by their sum, as parlord does, or calls wait while bots think.
	BotWorkers, AnalysisWorkers int
	// EnvWorkers is how many cores training environments may keep busy, and counts
	// towards that sum too. With 0 the server runs none.
	EnvWorkers int
	// PublicTraining lets anyone train on a server without an APIKey. Otherwise only callers
	// on loopback may, and not through a proxy. parlord sets it if --env-workers is given.
	PublicTraining bool

	// Games are served beside the five built-in games. The package engines/custom makes them.
	Games []*engines.Game
	// GamesFolder, unless empty, has games that are TypeScript or JavaScript files. Each is
	// served as it is saved.
	GamesFolder string
	// Web, unless nil, serves the HTTP paths that are not the API's.
	Web http.Handler
	// Logger is never given a token or a seed. If it is nil, nothing is logged except the
	// reason for a fatal exit, which goes to standard error.
	Logger *zap.Logger
}

// DefaultConfig returns the settings of a server for one machine.
func DefaultConfig() Config {
	// Half the cores each, so that moves find a core while bots think.
	half := max(1, runtime.GOMAXPROCS(0)/2)
	return Config{
		GRPCAddr:            "127.0.0.1:9090",
		HTTPAddr:            "127.0.0.1:8080",
		Store:               "parlor-data",
		RateLimit:           500,
		MaxStreams:          20_000,
		MaxStreamsPerClient: 500,
		ClientTimeout:       30 * time.Second,
		Heartbeat:           15 * time.Second,
		WaitingExpiry:       24 * time.Hour,
		ActiveExpiry:        30 * 24 * time.Hour,
		BotPace:             500 * time.Millisecond,
		BotWorkers:          half,
		AnalysisWorkers:     half,
		EnvWorkers:          half,
	}
}

func (c Config) validate() error {
	var problems []error
	require := func(ok bool, problem string) {
		if !ok {
			problems = append(problems, errors.New(problem))
		}
	}
	require(c.GRPCAddr != "" && c.HTTPAddr != "", "the gRPC and HTTP addresses must not be empty; give HOST:PORT")
	require((c.TLSCert == "") == (c.TLSKey == ""), "TLS needs both a certificate and a key")
	require(c.APIKey == strings.TrimSpace(c.APIKey), "the API key must not start or end with a space or a line end")
	require(c.PlayerSecret == "" || len(c.PlayerSecret) >= 32, "the player secret must have at least 32 bytes, or one token is enough to guess it")
	require(c.PlayerSecret == strings.TrimSpace(c.PlayerSecret), "the player secret must not start or end with a space or a line end")
	require(c.RateLimit >= 0 && c.RateLimit <= math.MaxInt32, "the rate limit must be a number of calls a second, or 0 for none")
	require(c.MaxStreams > 0 && c.MaxStreamsPerClient > 0, "the limits on streams must be at least 1")
	require(c.ClientTimeout > 0 && c.Heartbeat > 0, "the client timeout and the heartbeat must be more than 0")
	require(min(c.WaitingExpiry, c.ActiveExpiry, c.Retention, c.BotPace) >= 0, "expiry, retention and the bots' pace must not be negative")
	require(c.DrainDelay >= 0, "the drain delay must not be negative")
	require(c.BotWorkers > 0 && c.AnalysisWorkers > 0, "there must be at least 1 bot worker and 1 analysis worker")
	require(c.EnvWorkers >= 0, "the number of environment workers must not be negative")
	for _, origin := range c.CORSOrigins {
		_, err := gateway.CleanOrigin(origin)
		problems = append(problems, err)
	}
	if c.WebhookURL != "" || c.WebhookSecret != "" {
		_, err := webhook.NewReceiver(c.WebhookURL, c.WebhookSecret)
		problems = append(problems, err)
	}
	_, err := gateway.CleanBasePath(c.BasePath)
	_, badHost := c.allowedHosts()
	problems = append(problems, err, badHost, checkGames(c.Games))
	return errors.Join(problems...)
}

func (c Config) allowedHosts() ([]string, error) {
	var names []string
	for _, text := range c.AllowedHosts {
		name, err := gateway.CleanHost(text)
		if err != nil {
			return nil, err
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names, nil
}

func (c Config) trustedProxies() ([]netip.Prefix, error) {
	var proxies []netip.Prefix
	for _, text := range c.TrustedProxies {
		text = strings.TrimSpace(text)
		prefix, err := netip.ParsePrefix(text)
		if address, notAddress := netip.ParseAddr(text); notAddress == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("the trusted proxy %q must be an IP address, or a network such as 10.0.0.0/8", text)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}
