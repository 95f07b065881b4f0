package faults

import (
	"net/url"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// deployment is one server on Pebble, or two replicas on PostgreSQL.
type deployment struct {
	servers   []*server
	endpoints []*endpoint // one for each server, through its proxies
	// database is nil on Pebble, and each replica reaches it through one of the links.
	database *pgtest.Server
	links    []*proxy
	// blackouts are the moments at which every server was dead.
	blackouts []time.Time
}

type deployer func(t *testing.T, flags ...string) *deployment

func onBothStores(t *testing.T, test func(*testing.T, deployer)) {
	begin(t)
	t.Run("Pebble", func(t *testing.T) {
		t.Parallel()
		test(t, deployOnPebble)
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		test(t, deployOnPostgreSQL)
	})
}

// atOnce runs subtests that mostly wait. Together they count as one against the limit on
// parallel tests, which is the number of cores.
func atOnce(t *testing.T, tests map[string]func(*testing.T)) {
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

func onBothStoresAtOnce(t *testing.T, test func(*testing.T, deployer)) {
	atOnce(t, map[string]func(*testing.T){
		"Pebble":     func(t *testing.T) { test(t, deployOnPebble) },
		"PostgreSQL": func(t *testing.T) { test(t, deployOnPostgreSQL) },
	})
}

func deployOnPebble(t *testing.T, flags ...string) *deployment {
	d := new(deployment)
	d.addServer(t, t.TempDir(), flags)
	return d
}

func deployOnPostgreSQL(t *testing.T, flags ...string) *deployment {
	// The settings let a standby catch up at once, whichever of the two was away.
	d := &deployment{database: pgtest.Start(t, "wal_keep_size=256MB", "wal_retrieve_retry_interval=50ms")}
	for range 2 {
		store, err := url.Parse(d.database.URL)
		must(t, err)
		link := startProxy(t)
		link.pointAt(store.Host)
		store.Host, d.links = link.address(), append(d.links, link)
		d.addServer(t, store.String(), flags)
	}
	return d
}

// addServer starts a server with no rate limit, unless the flags set one.
func (d *deployment) addServer(t *testing.T, store string, flags []string) {
	s := &server{t: t, flags: append([]string{"--store", store, "--rate-limit=0"}, flags...), grpc: startProxy(t), http: startProxy(t)}
	s.start()
	d.servers = append(d.servers, s)
	d.endpoints = append(d.endpoints, connect(t, s.grpc.address(), s.http.address()))
}

// killAndRestart leaves nothing in any server's memory.
func (d *deployment) killAndRestart() {
	d.killServers(d.servers...)
	for _, s := range d.servers {
		s.start()
	}
}

func (d *deployment) killServers(victims ...*server) {
	for _, s := range victims {
		s.kill()
	}
	if len(victims) == len(d.servers) {
		d.blackouts = append(d.blackouts, time.Now())
	}
}

// server is a parlord that can be ended and started again.
type server struct {
	t          *testing.T
	flags      []string
	grpc, http *proxy
	process    *process
}

func (s *server) start() {
	s.t.Helper()
	// On a loaded machine PostgreSQL can take longer to answer than parlord waits.
	eventually(s.t, "parlord starts", func() (serves bool) {
		s.process, serves = launch(s.t, command(s.t, s.flags...))
		if !serves && !strings.Contains(s.process.output.String(), "unavailable") {
			s.t.Fatalf("parlord does not start:\n%s", &s.process.output)
		}
		return serves
	})
	s.grpc.pointAt(s.process.ports.GRPC)
	s.http.pointAt(s.process.ports.HTTP)
}

// end sends a signal, and returns the exit code.
func (s *server) end(signal syscall.Signal) int {
	s.t.Helper()
	// Its ports are about to be free for anyone.
	s.grpc.pointAt("")
	s.http.pointAt("")
	s.process.signal(signal)
	return s.process.wait()
}

func (s *server) kill() {
	s.t.Helper()
	if code := s.end(syscall.SIGKILL); code != -1 {
		s.t.Errorf("parlord had exited by itself, with code %d:\n%s", code, &s.process.output)
	}
}
