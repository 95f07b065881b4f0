// Package pgtest runs a private PostgreSQL from the machine's own binaries, for
// tests and measurements.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Server is a Cluster that belongs to a test, and fails that test on any error.
type Server struct {
	// URL names an empty database, and stays the same across restarts.
	URL string

	t         testing.TB
	cluster   *Cluster
	databases atomic.Int64
}

// Start runs a server until the test ends, which takes about a second; subtests can
// share one through NewDatabase. It skips the test if PostgreSQL is not installed,
// except under CI=true. Each setting is a "name=value" of postgresql.conf.
//
// The server hands its writes to the kernel without waiting for the disk. That
// survives Crash, but flatters a measurement: use Launch for those.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	cluster, err := Launch(append([]string{"fsync=off", "shared_buffers=16MB"}, settings...)...)
	Require(t, err)
	return own(t, cluster)
}

// StartStandby runs a standby of the server until the test ends.
func (s *Server) StartStandby() *Server {
	s.t.Helper()
	cluster, err := s.cluster.LaunchStandby()
	Require(s.t, err)
	return own(s.t, cluster)
}

// SetSynchronous says whether the server's commits wait for a standby, and returns once
// that is in force.
func (s *Server) SetSynchronous(synchronous bool) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	conn, err := pgx.Connect(ctx, s.URL)
	Require(s.t, err)
	defer conn.Close(ctx)
	want := ""
	if synchronous {
		want = "*"
	}
	_, err = conn.Exec(ctx, "ALTER SYSTEM SET synchronous_standby_names = '"+want+"'")
	Require(s.t, err)
	_, err = conn.Exec(ctx, "SELECT pg_reload_conf()")
	Require(s.t, err)

	// The reload only sends a signal. It has been heard when a standby's state agrees.
	const inForce = `SELECT current_setting('synchronous_standby_names') = $1
		AND EXISTS (SELECT FROM pg_stat_replication WHERE sync_state = 'sync') = $2`
	for done := false; !done; time.Sleep(10 * time.Millisecond) {
		Require(s.t, conn.QueryRow(ctx, inForce, want, synchronous).Scan(&done))
	}
}

func own(t testing.TB, cluster *Cluster) *Server {
	t.Cleanup(func() {
		if err := cluster.Close(); err != nil {
			t.Error(err)
		}
	})
	return &Server{URL: cluster.URL, t: t, cluster: cluster}
}

// Require ends the test if err, from Launch, is not nil: by skipping it if
// PostgreSQL is not installed and CI is not true, and else by failing it.
func Require(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// NewDatabase returns the URL of another empty database.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := fmt.Sprint("test", s.databases.Add(1))
	conn, err := pgx.Connect(t.Context(), s.URL)
	Require(t, err)
	defer conn.Close(context.Background())
	_, err = conn.Exec(t.Context(), "CREATE DATABASE "+name)
	Require(t, err)
	return strings.Replace(s.URL, "/postgres?", "/"+name+"?", 1)
}

// Stop is [Cluster.Stop].
func (s *Server) Stop() { s.check(s.cluster.Stop()) }

// Crash is [Cluster.Crash].
func (s *Server) Crash() { s.check(s.cluster.Crash()) }

// Restart is [Cluster.Restart].
func (s *Server) Restart() { s.check(s.cluster.Restart()) }

// Promote is [Cluster.Promote].
func (s *Server) Promote() { s.check(s.cluster.Promote()) }

// Dump is [Cluster.Dump].
func (s *Server) Dump() string {
	dump, err := s.cluster.Dump()
	s.check(err)
	return dump
}

// check does not end the test, so that any goroutine may call it.
func (s *Server) check(err error) {
	if err != nil {
		s.t.Error(err)
	}
}
