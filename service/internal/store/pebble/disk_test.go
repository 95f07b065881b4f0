package pebble

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"
	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/storetest"
)

func isLogSync(op errorfs.Op) bool {
	return strings.HasSuffix(op.Path, ".log") && (op.Kind == errorfs.OpFileSync || op.Kind == errorfs.OpFileSyncData)
}

// gate holds up the syncs of the write-ahead log while it is locked, and counts them.
type gate struct {
	sync.RWMutex
	syncs atomic.Int64
}

func openGated(t *testing.T) (*Store, *gate) {
	g := &gate{}
	s, err := open(errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if isLogSync(op) {
			g.RLock()
			defer g.RUnlock()
			g.syncs.Add(1)
		}
		return nil
	})), "data", zap.NewNop())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s, g
}

// awaitVisible returns once Pebble itself shows a session at a version, 0 if deleted.
func awaitVisible(s *Store, id string, version int) {
	for {
		if record, _ := load(s.db, id); record.Version == version {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func TestNoReadSeesAWriteBeforeItIsSynced(t *testing.T) {
	ctx, now := t.Context(), storetest.Epoch()
	next := storetest.Record("a", 2)
	next.WakeTime = now.Add(time.Second)
	commit := func(s *Store) error { return s.Commit(next, storetest.Steps(1, 2)...) }

	for version, write := range map[int]func(*Store) error{
		2: commit,
		0: func(s *Store) error { return s.Delete(ctx, "a", 0) },
	} {
		s, gate := openGated(t)
		must(t, s.Commit(storetest.Record("a", 1), storetest.Steps(0, 1)...))
		must(t, s.Commit(storetest.Record("other", 1), storetest.Steps(0, 1)...))

		var wg sync.WaitGroup
		var opened atomic.Bool
		start := func(name string, call func()) {
			wg.Go(func() {
				if call(); !opened.Load() {
					t.Errorf("%s returned before version %d was synced", name, version)
				}
			})
		}
		gate.Lock()
		start("the write", func() { _ = write(s) })
		awaitVisible(s, "a", version)
		start("Load", func() { _, _ = s.Load(ctx, "a") })
		start("Steps", func() { _, _ = s.Steps(ctx, "a", store.Span{Through: 2}) })
		start("FindRequest", func() { _, _ = s.FindRequest(ctx, "a", storetest.Steps(1, 2)[0].RequestKey) })
		start("List", func() { _, _ = s.List(ctx, store.Query{Limit: 5}) })
		start("Changes", func() { _, _ = s.Changes(ctx, store.ChangeQuery{Limit: 5}) })
		start("Now", func() { _, _ = s.Now(ctx) })
		start("Swap", func() { _ = s.Swap(ctx, "name", nil, []byte("value")) })
		for value := []byte(nil); value == nil; time.Sleep(time.Millisecond) {
			value, _ = get(s.db, valueKey("name"))
		}
		start("Value", func() { _, _ = s.Value(ctx, "name") })
		start("Claim", func() { _, _, _ = s.Claim(ctx, now, now.Add(time.Minute), 5) })
		start("a refused Commit", func() { _ = commit(s) })
		start("a refused Delete", func() { _ = s.Delete(ctx, "a", 1) })

		// Another session is not held up.
		if _, err := s.Load(ctx, "other"); err != nil {
			t.Error(err)
		}
		time.Sleep(100 * time.Millisecond) // for a call that does not wait to show itself
		opened.Store(true)
		gate.Unlock()
		wg.Wait()
	}
}

func TestConcurrentCommitsShareASync(t *testing.T) {
	s, gate := openGated(t)
	before := gate.syncs.Load()
	var wg sync.WaitGroup
	gate.Lock()
	for i := range 100 {
		wg.Go(func() {
			if err := s.Commit(storetest.Record(fmt.Sprint(i), 1), storetest.Steps(0, 1)...); err != nil {
				t.Error(err)
			}
		})
		awaitVisible(s, fmt.Sprint(i), 1)
	}
	gate.Unlock()
	wg.Wait()
	if syncs := gate.syncs.Load() - before; syncs < 1 || syncs > 3 {
		t.Errorf("100 commits took %d syncs", syncs)
	}
	if n := len(s.locks.inUse); n != 0 {
		t.Errorf("%d idle sessions have a lock", n)
	}
}

func TestAPowerCutKeepsWhatWasAcknowledgedAndNoHalfCommit(t *testing.T) {
	disk := vfs.NewCrashableMem()
	s, err := open(disk, "new/data", zap.NewNop())
	must(t, err)
	defer s.Close()

	var acknowledged [4]atomic.Int64
	for round := range 8 {
		var wg sync.WaitGroup
		halfway := make(chan struct{}, len(acknowledged))
		for i := range acknowledged {
			wg.Go(func() {
				for n := range 20 {
					version := int(acknowledged[i].Load()) + 1
					if err := s.Commit(storetest.Record(fmt.Sprint(i), version), storetest.Steps(version-1, version)...); err != nil {
						t.Error(err)
					}
					if acknowledged[i].Add(1); n == 10 {
						halfway <- struct{}{}
					}
				}
			})
		}
		<-halfway
		var promised [len(acknowledged)]int
		for i := range promised {
			promised[i] = int(acknowledged[i].Load())
		}
		remains := disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: 50 * (round % 2), RNG: rand.New(rand.NewPCG(1, uint64(round)))})
		wg.Wait()

		recovered, err := open(remains, "new/data", zap.NewNop())
		must(t, err)
		for i, version := range promised {
			record, _ := recovered.Load(t.Context(), fmt.Sprint(i))
			steps, err := recovered.Steps(t.Context(), fmt.Sprint(i), store.Span{Through: math.MaxInt})
			if err != nil || record.Version < version || len(steps) != record.Version {
				t.Errorf("version %d was acknowledged; found version %d with %d steps, %v", version, record.Version, len(steps), err)
			}
		}
		must(t, recovered.Close())
	}
}

// The test runs itself in a child process, whose disk fails.
func TestAFailingDiskEndsTheProcess(t *testing.T) {
	const variable = "PARLOR_TEST_FAULT"
	creates := func(suffix string) func(errorfs.Op) bool {
		return func(op errorfs.Op) bool { return op.Kind == errorfs.OpCreate && strings.HasSuffix(op.Path, suffix) }
	}
	writes := func(op errorfs.Op) bool { return op.Kind == errorfs.OpFileWrite }
	faults := map[string]struct {
		hits   func(errorfs.Op) bool
		cause  error
		want   string
		atOnce bool
	}{
		"broken sync":        {isLogSync, syscall.EIO, syscall.EIO.Error(), true},
		"full at a write":    {writes, syscall.ENOSPC, "is full", true},
		"full at a new log":  {creates(".log"), syscall.ENOSPC, "is full", false},
		"full at a new file": {creates(".sst"), syscall.ENOSPC, "is full", false},
		"over its quota":     {creates(".sst"), syscall.EDQUOT, "is full", false},
	}
	if fault, isChild := faults[os.Getenv(variable)]; isChild {
		commitToFailingDisk(t, fault.hits, fault.cause, zap.NewExample())
		return
	}
	for name, fault := range faults {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
		child.Env = append(os.Environ(), variable+"="+name)
		out, _ := child.CombinedOutput()
		output := string(out)
		if child.ProcessState.ExitCode() != 1 || !strings.Contains(output, `"level":"fatal"`) || !strings.Contains(output, fault.want) {
			t.Errorf("%s: %v, want a fatal entry with %q:\n%s", name, child.ProcessState, fault.want, output)
		}
		if fault.atOnce && strings.Contains(output, "Commit returned") {
			t.Errorf("%s: a commit that failed was acknowledged", name)
		}
	}
}

// expectFatal runs work in a child process, which must exit and say why.
func expectFatal(t *testing.T, why string, work func()) {
	const variable = "PARLOR_TEST_CHILD"
	if os.Getenv(variable) != "" {
		work()
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	child.Env = append(os.Environ(), variable+"=1")
	if out, _ := child.CombinedOutput(); child.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), why) {
		t.Errorf("%v, having said %q; want %q", child.ProcessState, out, why)
	}
}

func TestAFatalExitWithoutALoggerSaysWhy(t *testing.T) {
	expectFatal(t, syscall.ENOSPC.Error(), func() { commitToFailingDisk(t, isLogSync, syscall.ENOSPC, zap.NewNop()) })
}

func TestWritesDoNotHangBehindADamagedTable(t *testing.T) {
	expectFatal(t, "can take no more writes", func() {
		s, err := open(vfs.NewMem(), "data", zap.NewNop())
		must(t, err)
		addSessions(t, s, "a", 200, 1000)
		must(t, s.db.Flush())
		must(t, s.Close())
		files := takeSnapshot(t, s.folder)
		for name, data := range files {
			if strings.HasSuffix(name, ".sst") && len(data) > 100_000 {
				data[len(data)/2] ^= 1
			}
		}
		s, err = open(files.restore(t).files, "data", zap.NewNop())
		must(t, err)
		for version := 2; version < 200; version++ {
			for _, id := range []string{"a0", "a99"} { // on both sides of the damage
				must(t, s.Commit(storetest.Record(id, version), store.Step{}))
			}
			must(t, s.db.Flush())
		}
	})
}

func commitToFailingDisk(t *testing.T, hits func(errorfs.Op) bool, cause error, log *zap.Logger) {
	var failing atomic.Bool
	s, err := open(errorfs.Wrap(vfs.NewMem(), errorfs.InjectorFunc(func(op errorfs.Op) error {
		if failing.Load() && hits(op) {
			return cause
		}
		return nil
	})), "data", log)
	must(t, err)
	failing.Store(true)
	for version := 1; version < 500; version++ {
		must(t, s.Commit(storetest.Record("a", version), store.Step{Data: make([]byte, 100_000)}))
		fmt.Println("Commit returned")
	}
}
