package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// Parlord says how to start a server, and how to connect to it.
type Parlord struct {
	// Program is the path of parlord.
	Program string
	// Flags are passed on to it. They cannot change its addresses or its store.
	Flags []string
	// Postgres keeps the sessions in a private PostgreSQL instead of Pebble.
	Postgres bool
	// StaticWindow gives gRPC clients a fixed flow-control window. By default they
	// size it by pinging the server whenever data arrives.
	StaticWindow bool

	key string // the API key in Flags, if any
}

// server is a running parlord, on loopback.
type server struct {
	*process
	addresses    struct{ GRPC, HTTP, Metrics string }
	staticWindow bool
	key          string
	// database is the id of PostgreSQL's first process, or 0.
	database int
	// bare is set if it is not parlord, but the server of [Floor].
	bare bool
}

// withFreshServer calls use with a server on an empty store, and then removes both.
func (p Parlord) withFreshServer(ctx context.Context, use func(*server) error) error {
	return p.withFreshStore(func(st store) error { return p.withServer(ctx, st, use) })
}

// store is where a server keeps its sessions.
type store struct {
	// location is a folder or a URL.
	location string
	// pid is that of PostgreSQL's first process, or 0.
	pid int
}

func (p Parlord) withFreshStore(use func(store) error) error {
	if p.Postgres {
		cluster, err := pgtest.Launch()
		if err != nil {
			return err
		}
		return errors.Join(use(store{cluster.URL, cluster.PID()}), cluster.Close())
	}
	return withFolder(use)
}

func withFolder(use func(store) error) error {
	dir, err := os.MkdirTemp("", "parlor-load-")
	if err != nil {
		return err
	}
	return errors.Join(use(store{location: dir}), os.RemoveAll(dir))
}

// withServer calls use once a server on the store is ready, and then stops it.
func (p Parlord) withServer(ctx context.Context, st store, use func(*server) error) error {
	const anyPort = "127.0.0.1:0"
	child, err := startProcess(p.Program, slices.Concat([]string{"--rate-limit=0"}, p.Flags, []string{
		"--grpc", anyPort, "--http", anyPort, "--metrics", anyPort, "--store", st.location, "--log-format=json",
	})...)
	if err != nil {
		return err
	}
	defer child.stop()

	s := &server{process: child, staticWindow: p.StaticWindow, key: p.key, database: st.pid}
	if err := child.await(ctx, "serving", &s.addresses); err != nil {
		return err
	}
	go child.relayTrouble()
	if _, err := fetch(ctx, s.addresses.HTTP, "/readyz"); err != nil {
		return err
	}
	return use(s)
}

func (s *server) meter() meter {
	return meter{server: s.pid(), database: s.database, driver: os.Getpid()}
}

// metrics returns the sum of the named metrics, which have no labels.
func (s *server) metrics(ctx context.Context, names ...string) (float64, error) {
	page, err := fetch(ctx, s.addresses.Metrics, "/metrics")
	if err != nil {
		return 0, err
	}
	var sum float64
	for _, name := range names {
		_, rest, _ := strings.Cut(string(page), "\n"+name+" ")
		text, _, _ := strings.Cut(rest, "\n")
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return 0, fmt.Errorf("the server has no metric %s", name)
		}
		sum += value
	}
	return sum, nil
}

// profile saves the server's CPU profile of the next d, rounded up to whole seconds.
func (s *server) profile(ctx context.Context, d time.Duration, file string) error {
	seconds := int((d + time.Second - 1) / time.Second)
	profile, err := fetch(ctx, s.addresses.Metrics, "/debug/pprof/profile?seconds="+strconv.Itoa(seconds))
	if err != nil {
		return err
	}
	return os.WriteFile(file, profile, 0o644)
}

func fetch(ctx context.Context, address, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Transport{DisableKeepAlives: true, DisableCompression: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if err := refusalIn(response); err != nil {
		return nil, err
	}
	return io.ReadAll(response.Body)
}
