package pgtest

import (
	"crypto/rand"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// ErrNotInstalled says that the machine has no PostgreSQL server.
var ErrNotInstalled = errors.New("PostgreSQL is not installed: no initdb in PATH or /usr/lib/postgresql/*/bin")

// patience bounds a start or a stop, generously, since the machine may be loaded.
const patience = time.Minute

// Cluster is a PostgreSQL server on loopback, with its data in a temporary folder.
// It is safe for concurrent use.
type Cluster struct {
	// URL names an empty database, and stays the same across restarts.
	URL string

	bin, dir string
	password string
	port     int
	settings []string

	mu     sync.Mutex
	pid    int           // 0 while stopped
	exited chan struct{} // closed when that process has ended
}

// Launch starts a cluster with PostgreSQL's own defaults, but for the settings, each
// a "name=value" of postgresql.conf. The caller must Close it.
func Launch(settings ...string) (*Cluster, error) { return launch(settings, (*Cluster).create) }

// LaunchStandby starts a copy of the cluster that follows it by streaming replication.
// The caller must Close it.
func (c *Cluster) LaunchStandby() (*Cluster, error) {
	return launch(c.settings, func(standby *Cluster) error {
		standby.password = c.password
		return standby.run("pg_basebackup", "--dbname="+c.URL, "--pgdata=data", "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	})
}

// Promote makes a standby a primary.
func (c *Cluster) Promote() error { return c.run("pg_ctl", "promote") }

// Dump returns SQL that recreates the database at URL in an empty one.
func (c *Cluster) Dump() (string, error) {
	if err := c.run("pg_dump", "--dbname="+c.URL, "--file=dump.sql", "--inserts", "--no-owner"); err != nil {
		return "", err
	}
	dump, err := os.ReadFile(filepath.Join(c.dir, "dump.sql"))
	// Newer versions add two commands that only psql understands.
	return regexp.MustCompile(`(?m)^\\(un)?restrict .*$`).ReplaceAllString(string(dump), ""), err
}

// launch starts a cluster in a new folder, which fill puts the data in.
func launch(settings []string, fill func(*Cluster) error) (*Cluster, error) {
	bin, err := findBinaries()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "parlor-postgres-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{bin: bin, dir: dir, settings: settings}
	if err = giveToServer(dir); err == nil {
		err = fill(c)
	}
	if err == nil {
		err = c.startOnFreePort()
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func findBinaries() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		initdb, err = filepath.EvalSymlinks(initdb)
		return filepath.Dir(initdb), err
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is valid
	if len(found) == 0 {
		return "", ErrNotInstalled
	}
	return filepath.Dir(found[len(found)-1]), nil
}

func (c *Cluster) create() error {
	c.password = rand.Text()
	file := filepath.Join(c.dir, "password")
	if err := errors.Join(os.WriteFile(file, []byte(c.password), 0o600), giveToServer(file)); err != nil {
		return err
	}
	return c.run("initdb", "--username=parlor", "--pwfile="+file, "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync")
}

func (c *Cluster) startOnFreePort() (err error) {
	for range 5 {
		// Below the ports that the kernel hands out, so that no connection takes this
		// one while the server is stopped.
		c.port = 12000 + mathrand.IntN(14000)
		c.URL = fmt.Sprintf("postgres://parlor:%s@127.0.0.1:%d/postgres?sslmode=disable", c.password, c.port)
		if err = c.start(); err == nil || !strings.Contains(err.Error(), "could not bind") {
			break
		}
	}
	return err
}

// PID returns the process id of the postmaster, the parent of the server's other
// processes, or 0 while it is stopped.
func (c *Cluster) PID() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pid
}

// Stop shuts the server down cleanly, cutting its connections.
func (c *Cluster) Stop() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stop("fast")
}

// Crash ends the server at once, so that it loses what is only in its memory and
// recovers from its log at the next start.
func (c *Cluster) Crash() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stop("immediate")
}

// Restart stops the server if it runs, and returns once it serves again.
func (c *Cluster) Restart() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.stop("fast"); err != nil {
		return err
	}
	return c.start()
}

// Close ends the server and removes its data.
func (c *Cluster) Close() error {
	return errors.Join(c.Crash(), os.RemoveAll(c.dir))
}

func (c *Cluster) start() error {
	log, err := os.Create(filepath.Join(c.dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := c.command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(c.port), "-c", "unix_socket_directories=")
	for _, setting := range c.settings {
		cmd.Args = append(cmd.Args, "-c", setting)
	}
	cmd.Stdout, cmd.Stderr = log, log

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// On Linux the server ends with the thread that started it, so keep that thread alive.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		started <- cmd.Start()
		_ = cmd.Wait() // its log says more than its exit code
	}()
	if err := <-started; err != nil {
		return err
	}
	c.pid, c.exited = cmd.Process.Pid, exited
	if err := c.awaitReady(); err != nil {
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("PostgreSQL did not start: %w\n%s", err, output)
	}
	return nil
}

func (c *Cluster) awaitReady() error {
	for deadline := time.After(patience); ; {
		select {
		case <-c.exited:
			c.pid = 0
			return errors.New("it exited")
		case <-deadline:
			return errors.New("it took too long")
		case <-time.After(10 * time.Millisecond):
		}
		// The file is absent or incomplete at first.
		file, _ := os.ReadFile(filepath.Join(c.dir, "data", "postmaster.pid"))
		if state := string(file); strings.HasPrefix(state, fmt.Sprintln(c.pid)) && strings.Contains(state, "\nready") {
			return nil
		}
	}
}

func (c *Cluster) stop(mode string) error {
	if c.pid == 0 {
		return nil
	}
	select {
	case <-c.exited: // of its own accord, or killed
		c.pid = 0
		return nil
	default:
	}
	if err := c.run("pg_ctl", "stop", "--no-wait", "--mode="+mode); err != nil {
		return err
	}
	select {
	case <-c.exited:
		c.pid = 0
		return nil
	case <-time.After(patience):
		return errors.New("PostgreSQL did not stop")
	}
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(c.bin, program), args...)
	cmd.Dir = c.dir
	cmd.Env = append(os.Environ(), "PGDATA="+filepath.Join(c.dir, "data"), "LC_ALL=C")
	cmd.SysProcAttr = serverAttributes()
	return cmd
}

func (c *Cluster) run(program string, args ...string) error {
	if output, err := c.command(program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
