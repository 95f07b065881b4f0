package pgtest

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// StartPgBouncer runs PgBouncer in front of a database until the test ends, and returns
// the URL that leads through it. Each setting is a "name=value" of pgbouncer.ini. It
// skips the test if PgBouncer is not installed, except under CI=true.
func StartPgBouncer(t testing.TB, database string, settings ...string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("PgBouncer is not installed")
	}
	Require(t, err)
	address, err := url.Parse(database)
	Require(t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	Require(t, err)
	Require(t, free.Close())

	password, _ := address.User.Password()
	config := fmt.Sprintf("[databases]\n* = host=%s port=%s user=%s password=%s\n", address.Hostname(), address.Port(), address.User.Username(), password)
	address.Host = free.Addr().String()
	config += "[pgbouncer]\nauth_type=any\nunix_socket_dir=\nlisten_addr=127.0.0.1\nlisten_port=" + address.Port() + "\n"
	config += strings.Join(settings, "\n") + "\n"
	dir, err := os.MkdirTemp("", "parlor-pgbouncer-") //nolint:usetesting // the server's user cannot enter the test's own folder
	Require(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	file := filepath.Join(dir, "pgbouncer.ini")
	Require(t, errors.Join(os.WriteFile(file, []byte(config), 0o600), giveToServer(dir), giveToServer(file)))

	cmd := exec.CommandContext(t.Context(), program, file)
	cmd.SysProcAttr = serverAttributes()
	Require(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		conn, err := net.Dial("tcp", address.Host)
		if err == nil {
			conn.Close()
			return address.String()
		}
		if time.Now().After(deadline) {
			t.Fatal("PgBouncer did not start:", err)
		}
	}
}
