package daemon

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path"
	"runtime"
	"strings"
	"syscall"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"golang.org/x/term"

	"github.com/parlor-games/parlor/clients/web"
	"github.com/parlor-games/parlor/internal/version"
	"github.com/parlor-games/parlor/service"
)

func serve(ctx context.Context, s *settings, out io.Writer) (err error) {
	if s.Logger, err = newLogger(s.logLevel, s.logFormat); err != nil {
		return err
	}
	defer runtime.KeepAlive(ballast())
	s.Web = web.Handler()

	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)

	server, err := service.Start(ctx, s.Config)
	if err != nil {
		return err
	}
	defer addProcessors(s.BotWorkers + s.AnalysisWorkers + s.EnvWorkers)()
	s.Logger.Info("serving", zap.String("version", version.String()),
		zap.String("grpc", server.GRPCAddr()), zap.String("http", server.HTTPAddr()), zap.String("metrics", server.MetricsAddr()))
	if s.APIKey != "" && len(s.APIKey) < 16 {
		s.Logger.Warn("the API key is short enough to guess; use 16 random characters or more")
	}
	welcome(out, s, server)

	for ctx.Err() == nil {
		select {
		case <-hangUps:
			if err := server.ReloadCertificate(); err != nil {
				s.Logger.Warn("SIGHUP reloaded nothing, and the server goes on as before", zap.Error(err))
			}
		case <-ctx.Done():
		}
	}
	s.Logger.Info("stopping", zap.Stringer("drainDelay", s.DrainDelay), zap.Stringer("grace", s.grace))
	grace, cancel := context.WithTimeout(context.Background(), s.DrainDelay+s.grace)
	defer cancel()
	return server.Shutdown(grace)
}

func welcome(out io.Writer, s *settings, server *service.Server) {
	site := siteURL(server.HTTPAddr(), s.BasePath, s.TLSCert != "")
	game, request := "connect-four", `{"config":{"connectFour":{}}}`
	if len(s.Games) > 0 {
		id := s.Games[0].Info().ID
		game, request = strings.ReplaceAll(id, "_", "-"), fmt.Sprintf(`{"game":%q}`, id)
	}
	cli, curl := "go run ./cmd/parlor play "+game, ""
	if server.GRPCAddr() != service.DefaultConfig().GRPCAddr {
		cli += " --server " + dialable(server.GRPCAddr())
	}
	if s.TLSCert != "" {
		cli += " --tls"
	}
	if s.APIKey != "" {
		cli, curl = cli+" --api-key KEY", ` -H "x-api-key: KEY"`
	}
	// `go run` builds into a folder of this name; anyone else has installed the commands.
	if program, _ := os.Executable(); !strings.Contains(program, "go-build") || len(s.Games) > 0 {
		cli = strings.TrimPrefix(cli, "go run ./cmd/")
	}
	loses := "loses no game"
	if s.Store == ":memory:" {
		loses = "forgets every game"
	}
	fmt.Fprintf(out, `
Parlor is running. Try one of these:

  in a browser   %[1]s
  in a terminal  %[2]s
  over REST      curl %[1]s/v1/sessions%[3]s -d '%[6]s'

gRPC, with reflection, is at %[4]s. Ctrl-C stops the server and %[5]s.

`, site, cli, curl, dialable(server.GRPCAddr()), loses, request)
}

// siteURL returns where this machine reaches the HTTP port, with no final slash.
func siteURL(address, basePath string, tls bool) string {
	scheme := "http://"
	if tls {
		scheme = "https://"
	}
	return scheme + dialable(address) + strings.TrimSuffix(path.Clean("/"+basePath), "/")
}

// dialable turns an address to listen on into one to reach it by from this machine.
func dialable(address string) string {
	host, port, err := net.SplitHostPort(address)
	switch {
	case err != nil:
		return net.JoinHostPort("127.0.0.1", address) // a bare port
	case host == "" || net.ParseIP(host).IsUnspecified():
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}

func newLogger(levelName, format string) (*zap.Logger, error) {
	level, err := zapcore.ParseLevel(strings.ToLower(levelName))
	if err != nil {
		return nil, fmt.Errorf("the log level %q must be debug, info, warn or error", levelName)
	}
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime = zapcore.ISO8601TimeEncoder

	var encoder zapcore.Encoder
	switch format = strings.ToLower(format); {
	case format == "text" || format == "auto" && term.IsTerminal(int(os.Stderr.Fd())):
		encoder = zapcore.NewConsoleEncoder(encoding)
	case format == "json" || format == "auto":
		encoder = zapcore.NewJSONEncoder(encoding)
	default:
		return nil, fmt.Errorf("the log format %q must be text, json or auto", format)
	}
	core := zapcore.NewCore(encoder, zapcore.Lock(os.Stderr), level)
	// Sampled, so that a flood of failures cannot fill the disk.
	return zap.New(zapcore.NewSamplerWithOptions(core, time.Second, 100, 100)), nil
}
