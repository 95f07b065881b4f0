package postgres

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// expectUnavailable makes every kind of call at once, and more than fit one batch.
func expectUnavailable(t *testing.T, s *Store) {
	ctx, now := t.Context(), storetest.Epoch()
	calls := map[string]func() error{
		"Load":        func() error { _, err := s.Load(ctx, "a"); return err },
		"Steps":       func() error { _, err := s.Steps(ctx, "a", store.Span{Through: 1}); return err },
		"FindRequest": func() error { _, err := s.FindRequest(ctx, "a", []byte("key")); return err },
		"List":        func() error { _, err := s.List(ctx, store.Query{Limit: 1}); return err },
		"Claim":       func() error { _, _, err := s.Claim(ctx, now, now.Add(time.Second), 1); return err },
		"Delete":      func() error { return s.Delete(ctx, "absent", 0) },
		"Ping":        func() error { return s.Ping(ctx) },
	}
	for i := range 3 * maxBatch {
		calls[fmt.Sprint("Commit ", i)] = func() error { return put(s, "absent", 2) }
	}
	var wg sync.WaitGroup
	for name, call := range calls {
		wg.Go(func() {
			if err := call(); !errors.Is(err, store.ErrUnavailable) {
				t.Errorf("%s: got %v", name, err)
			}
		})
	}
	wg.Wait()
}

func TestACrashLosesNoCommitAndTheStoreRecovers(t *testing.T) {
	t.Parallel()
	// By default this server would keep commits in memory for ten seconds.
	server := pgtest.Start(t, "synchronous_commit=off", "wal_writer_delay=10s")
	core, logs := observer.New(zap.DebugLevel)
	s, err := Open(t.Context(), server.URL, zap.New(core))
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	changes := listen(t, s)
	must(t, put(s, "a", 1))
	must(t, put(s, "deleted", 1))
	_, _, err = s.Claim(t.Context(), storetest.Epoch(), storetest.Epoch(), 1) // which alone may be lost
	must(t, err)
	must(t, put(s, "a", 2))
	must(t, s.Delete(t.Context(), "deleted", 0))

	server.Crash()
	expectUnavailable(t, s)
	_, openErr := Open(t.Context(), server.URL, zap.New(core))
	if !errors.Is(openErr, store.ErrUnavailable) {
		t.Errorf("Open: got %v", openErr)
	}
	server.Restart()

	expectChange(t, changes, store.Change{})
	must(t, put(s, "a", 3))
	must(t, put(s, "deleted", 1))
	must(t, put(open(t, server.URL), "a", 4))
	expectChange(t, changes, store.Change{ID: "a", Version: 4})

	// After a restart that no call ran into, none meets a dead connection.
	server.Restart()
	expectChange(t, changes, store.Change{})
	must(t, put(s, "a", 5))

	parsed, err := url.Parse(server.URL)
	must(t, err)
	password, _ := parsed.User.Password()
	if said := fmt.Sprint(logs.All(), openErr); strings.Contains(said, password) || !strings.Contains(said, "answers again") {
		t.Errorf("want the recovery and no password in: %s", said)
	}
}

// link passes connections on to a server. While it is cut, they fall silent for good.
type link struct {
	net.Listener
	cut atomic.Bool
}

func newLink(t *testing.T, target string) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	l := &link{Listener: listener}
	go func() {
		for client, err := l.Accept(); err == nil; client, err = l.Accept() {
			server, err := net.Dial("tcp", target)
			if err != nil {
				client.Close()
				continue
			}
			go l.pass(client, server)
			go l.pass(server, client)
		}
	}()
	return l
}

func (l *link) pass(from, to net.Conn) {
	defer to.Close()
	for buffer := make([]byte, 4096); ; {
		n, err := from.Read(buffer)
		if l.cut.Load() {
			_, _ = io.Copy(io.Discard, from)
			return
		}
		if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
			return
		}
	}
}

func TestCallsFailWhileTheDatabaseHangsAndTheStoreRecovers(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	address, err := url.Parse(server.URL)
	must(t, err)
	link := newLink(t, address.Host)
	address.Host = link.Addr().String()
	s, other := open(t, address.String()), open(t, server.URL)
	changes := listen(t, s)
	must(t, put(s, "a", 1))
	defer server.Crash() // which spares Close its wait for the silent connections

	link.cut.Store(true)
	must(t, put(other, "a", 2)) // its notification is lost
	expectUnavailable(t, s)
	link.cut.Store(false)

	expectChange(t, changes, store.Change{})
	must(t, put(s, "a", 3))
	must(t, put(other, "a", 4))
	expectChange(t, changes, store.Change{ID: "a", Version: 4})
}
