package env

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/parlor-games/parlor/engines/catalog"
	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// crowd is a host that notes whose runs it evicts.
type crowd struct {
	*Host
	t       *testing.T
	evicted []string
}

func withCrowd(t *testing.T, test func(t *testing.T, c *crowd)) {
	synctest.Test(t, func(t *testing.T) { test(t, &crowd{Host: NewHost(catalog.Games, 1), t: t}) })
}

func (c *crowd) note(owner string) func(error) {
	return func(error) { c.evicted = append(c.evicted, owner) }
}

// start begins a run of one game, which takes minMemory.
func (c *crowd) start(owner string) (*Run, error) {
	config := &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{ConnectFour: new(connectfourv1.Config)}}
	run, _, err := c.Start(c.t.Context(), owner, &parlorv1.RunStart{Config: config, Count: 1}, c.note(owner))
	return run, err
}

func (c *crowd) mustStart(owner string) *Run {
	c.t.Helper()
	run, err := c.start(owner)
	if err != nil {
		c.t.Fatal(err)
	}
	return run
}

func (c *crowd) step(run *Run) error {
	_, err := run.Step(c.t.Context(), &parlorv1.RunStep{Actions: []int32{0}})
	return err
}

// hold takes memory as a run does that is in the middle of a step.
func (c *crowd) hold(owner string, bytes int) *lease {
	c.t.Helper()
	l, err := c.memory.reserve(owner, bytes, c.note(owner))
	if err != nil {
		c.t.Fatal(err)
	}
	return l
}

func TestIdleRunsOfEightAddressesMakeRoomForANinth(t *testing.T) {
	withCrowd(t, func(t *testing.T, c *crowd) {
		var runs []*Run
		for i := range maxMemory / minMemory {
			runs = append(runs, c.mustStart(fmt.Sprint(i%8)))
			time.Sleep(time.Millisecond)
		}
		if _, err := c.start("ninth"); !errors.Is(err, errHostFull) {
			t.Fatalf("while the runs are new: got %v", err)
		}
		time.Sleep(minGrace)
		if err := c.step(runs[0]); err != nil {
			t.Fatal(err)
		}
		c.mustStart("ninth")
		if err := c.step(runs[1]); !errors.Is(err, errEvicted) || fmt.Sprint(c.evicted) != "[1]" {
			t.Errorf("the run that was idle for longest got %v, and runs of %v were evicted", err, c.evicted)
		}
		runs[1].Close()
		if _, err := c.memory.reserve("", maxMemory-minMemory, nil); !errors.Is(err, errHostFull) || len(c.evicted) != 1 {
			t.Errorf("a run for which no room can be made got %v, and runs of %v were evicted", err, c.evicted)
		}
	})
}

func TestRunMayPauseForAnyTimeWhileThereIsRoom(t *testing.T) {
	withCrowd(t, func(t *testing.T, c *crowd) {
		run := c.mustStart("learner")
		time.Sleep(1000 * time.Hour)
		c.mustStart("another")
		if err := c.step(run); err != nil {
			t.Error(err)
		}
	})
}

func TestFullServerSparesModestBusyAndKeyedRunsAndTheCallersOwn(t *testing.T) {
	withCrowd(t, func(t *testing.T, c *crowd) {
		c.mustStart("modest")
		c.hold("busy", maxOwnerMemory)
		c.hold("", maxMemory-maxOwnerMemory-minMemory).markIdle()
		time.Sleep(127 * time.Minute)
		if _, err := c.start("another"); !errors.Is(err, errHostFull) {
			t.Errorf("within the modest run's grace: got %v", err)
		}
		time.Sleep(time.Minute)
		if _, err := c.start("modest"); !errors.Is(err, errHostFull) {
			t.Errorf("for the owner of the idle run: got %v", err)
		}
		if c.mustStart("another").Close(); fmt.Sprint(c.evicted) != "[modest]" {
			t.Errorf("runs of %v were evicted", c.evicted)
		}
		c.mustStart("in the room of the closed run")
	})
}
