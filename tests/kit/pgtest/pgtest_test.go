package pgtest

import (
	"errors"
	"os"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestAClusterStopsRestartsAndLeavesNothing(t *testing.T) {
	c, err := Launch("fsync=off")
	Require(t, err)
	defer c.Close()

	for i, stage := range []struct {
		change  func() error
		serving bool
	}{{c.Stop, false}, {c.Stop, false}, {c.Restart, true}, {c.Restart, true}, {c.Crash, false}, {c.Restart, true}, {c.Close, false}} {
		Require(t, stage.change())
		conn, err := pgconn.Connect(t.Context(), c.URL)
		if err == nil {
			Require(t, conn.Close(t.Context()))
		}
		if (err == nil) != stage.serving || (c.PID() != 0) != stage.serving {
			t.Fatalf("stage %d: pid %d, connecting gave %v", i, c.PID(), err)
		}
	}
	if _, err := os.Stat(c.dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the data folder is left: %v", err)
	}
}

// verdict records how a test would have ended.
type verdict struct {
	testing.TB
	ends []string
}

func (v *verdict) Skip(...any)  { v.ends = append(v.ends, "skip") }
func (v *verdict) Fatal(...any) { v.ends = append(v.ends, "fail") }

func TestWithoutPostgreSQLATestSkipsExceptInCI(t *testing.T) {
	for ci, want := range map[string]string{"": "skip", "true": "fail"} {
		t.Setenv("CI", ci)
		v := &verdict{TB: t}
		if Require(v, ErrNotInstalled); len(v.ends) == 0 || v.ends[0] != want {
			t.Errorf("CI=%s: got %v, want %s", ci, v.ends, want)
		}
	}
}
