package session

import (
	"errors"
	"testing"
	"time"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

func TestDeadlineFiresOnceAndReconnectingDoesNotResetIt(t *testing.T) {
	withRig(t, timedGame, nil, func(g *rig) {
		pass(20 * time.Second)
		check(g.t, g.move(1, column4))
		pass(29 * time.Second)
		watcher, err := g.Watch(g.t.Context(), g.tokens[2], g.id, nil)
		check(g.t, err)
		watcher.Close()
		g.wantStory("connect_four")
		pass(time.Second)
		g.wantStory("connect_four; timed_out finished TIMED_OUT WIN LOSS")
		pass(time.Minute)
		g.wantStory("connect_four; timed_out finished TIMED_OUT WIN LOSS")
	})
}

func TestMoveAtItsDeadlineLosesWhoeverNoticesFirst(t *testing.T) {
	for _, scheduled := range []bool{true, false} {
		withRig(t, timedGame, nil, func(g *rig) {
			pass(29*time.Second + time.Second/2)
			if !scheduled {
				g.stop()
			}
			time.Sleep(time.Second / 2)
			if err := g.move(1, column4); !errors.Is(err, errGameOver) {
				g.t.Errorf("the late move got %v", err)
			}
			pass(time.Minute)
			g.wantStory("timed_out finished TIMED_OUT LOSS WIN")
		})
	}
}

func TestMarkingDoesNotStopTheClock(t *testing.T) {
	withRig(t, `{"config": {"minesweeper": {}}, "turnLimit": "30s"}`, nil, func(g *rig) {
		for _, marker := range []string{"SUSPECTED", "NONE", "DETECTED"} {
			check(g.t, g.move(1, `{"minesweeper": {"mark": {"cell": "A1", "marker": "`+marker+`"}}}`))
			pass(10 * time.Second)
		}
		g.wantStory("minesweeper; minesweeper; minesweeper; timed_out finished TIMED_OUT LOSS")
	})
}

func TestTimeoutAppliesToEachSeatThatIsLate(t *testing.T) {
	for onTimeout, want := range map[string]string{
		"FORFEIT":  "timed_out finished TIMED_OUT LOSS LOSS",
		"AUTOPLAY": "timed_out battleship autoplayed; timed_out battleship autoplayed",
	} {
		withRig(t, `{"config": {"battleship": {}}, "seats": [{}, {}], "turnLimit": "30s", "onTimeout": "`+onTimeout+`"}`, nil, func(g *rig) {
			pass(59 * time.Second)
			g.wantStory(want)
		})
	}
}

func TestMoveThatTheClockHasMadeIsNotPlayedInTheNextPosition(t *testing.T) {
	withRig(t, `{"game": "connect_four", "seats": [{}, {"bot": "random"}], "turnLimit": "30s", "onTimeout": "AUTOPLAY"}`, nil, func(g *rig) {
		pass(31 * time.Second)
		if seats := g.spectate().Seats; !seats[0].Autoplayed || seats[1].Autoplayed {
			g.t.Errorf("the seats are %v", seats)
		}
		wantReason(g.t, g.move(1, column4), pb.Error_VERSION_MISMATCH)
		wantReason(g.t, g.moveIf(1, 1), pb.Error_VERSION_MISMATCH)
		check(g.t, g.moveIf(1, 3))
		pass(time.Second)
		check(g.t, g.move(1, `{"connectFour": {"column": 1}}`))
	})
}

func TestClockThatNobodyAnswersIsPacedLikeBots(t *testing.T) {
	withRig(t, `{"config": {"connectFour": {}}, "seats": [{}, {}], "turnLimit": "0.1s", "onTimeout": "AUTOPLAY"}`,
		func(o *Options) { o.BotPace = time.Second },
		func(g *rig) {
			pass(2 * time.Second)
			g.wantStory("timed_out connect_four autoplayed; timed_out connect_four autoplayed")
		})
}

func TestSessionDoesNotExpireBeforeItsDeadline(t *testing.T) {
	withRig(t, timedGame, func(o *Options) { o.ActiveExpiry = time.Second }, func(g *rig) {
		pass(time.Minute)
		g.wantStory("timed_out finished TIMED_OUT LOSS WIN")
	})
}

func TestBusyBotsDoNotDelayADeadline(t *testing.T) {
	withRig(t, `{"config": {"battleship": {}}, "seats": [{}, {"bot": "hunter"}], "turnLimit": "5s"}`,
		func(o *Options) { o.BotWorkers = 0 }, // as if every worker were thinking for ever
		func(g *rig) {
			pass(5 * time.Second)
			g.wantStory("timed_out finished TIMED_OUT LOSS WIN")
		})
}

func TestBotsTurnSurvivesARestart(t *testing.T) {
	withRig(t, `{"config": {"connectFour": {}}}`, nil, func(g *rig) {
		g.stop()
		check(g.t, g.move(1, column4))
		g.outage(botGrace)
		g.wantStory("connect_four; connect_four")
		pass(time.Minute)
		g.wantStory("connect_four; connect_four")
	})
}

func TestBotsAloneArePaced(t *testing.T) {
	withRig(t, `{"config": {"connectFour": {}}, "seats": [{"bot": "random"}, {"bot": "random"}]}`,
		func(o *Options) { o.BotPace = 500 * time.Millisecond },
		func(g *rig) {
			pass(1200 * time.Millisecond)
			g.wantStory("connect_four; connect_four")
		})
}

func TestMemoryBotPausesBetweenItsCards(t *testing.T) {
	withRig(t, `{"config": {"memory": {"delays": {"secondCard": "2s"}}}, "seats": [{"bot": "sharp"}, {}]}`, nil, func(g *rig) {
		pass(1900 * time.Millisecond)
		g.wantStory("memory")
		pass(100 * time.Millisecond)
		g.wantStory("memory; memory")
	})
}

func TestIdleSessionIsAbandonedItsWatchersToldAndThenDeleted(t *testing.T) {
	lives := func(o *Options) {
		o.WaitingExpiry, o.ActiveExpiry, o.Retention = time.Minute, 2*time.Minute, 3*time.Minute
	}
	for seats, life := range map[string]time.Duration{`[{}, {"open": true}]`: time.Minute, `[{}, {}]`: 2 * time.Minute} {
		withRig(t, `{"config": {"connectFour": {}}, "seats": `+seats+`}`, lives, func(g *rig) {
			watcher, err := g.Watch(g.t.Context(), Caller{}, g.id, nil)
			check(g.t, err)
			defer watcher.Close()
			first, err := watcher.Next(g.t.Context())
			check(g.t, err)

			start := time.Now()
			<-watcher.Changed()
			if time.Since(start) != life || !first.Session.ExpireTime.AsTime().Equal(time.Now()) {
				g.t.Errorf("told after %v, want %v and at %v", time.Since(start), life, first.Session.ExpireTime.AsTime())
			}
			_, err = watcher.Next(g.t.Context())
			check(g.t, err)
			g.wantStory("finished ABANDONED NONE NONE")

			<-watcher.Changed()
			if _, err := watcher.Next(g.t.Context()); !errors.Is(err, errNoSession) || time.Since(start) != life+3*time.Minute {
				g.t.Errorf("after %v the watcher got %v, want no session after its retention", time.Since(start), err)
			}
		})
	}
}

func TestSeatsHearOfAStepBeforeACrowdOfSpectators(t *testing.T) {
	withRig(t, timedGame, nil, func(g *rig) {
		for range crowd {
			g.watch(Caller{}, false)
		}
		seat, _ := g.watch(g.tokens[2], false)
		spectator, _ := g.watch(Caller{}, false)
		start := time.Now()
		check(g.t, g.move(1, column4))
		<-seat.Changed()
		seatHeard := time.Since(start)
		<-spectator.Changed()
		if seatHeard != 0 || time.Since(start) != headStart {
			g.t.Errorf("the seat heard after %v, and the spectator after %v", seatHeard, time.Since(start))
		}
	})
}

func TestStepLimitCallsTheGameOff(t *testing.T) {
	withRig(t, timedGame, func(o *Options) { o.MaxSteps = 3 }, func(g *rig) {
		check(g.t, g.move(1, column4))
		check(g.t, g.move(2, column4))
		g.wantStory("connect_four; connect_four finished STEP_LIMIT NONE NONE")
	})
}

func TestWaitEndsWithTheTurnAtTheLatestAfterThirtySeconds(t *testing.T) {
	withRig(t, `{"config": {"connectFour": {}}, "seats": [{}, {}]}`, nil, func(g *rig) {
		stop := make(chan struct{})
		wantWait := func(seat int32, took time.Duration, steps int) {
			g.t.Helper()
			start := time.Now()
			got, err := g.Wait(g.t.Context(), g.tokens[seat], &pb.WaitTurnRequest{Id: g.id}, stop)
			if err != nil || time.Since(start) != took || len(got.Steps) != steps {
				g.t.Errorf("seat %d got %v, %v after %v; want %d steps after %v", seat, got, err, time.Since(start), steps, took)
			}
		}
		wantWait(1, 0, 0)
		wantWait(2, 30*time.Second, 0)
		time.AfterFunc(time.Second, func() { _ = g.move(1, column4) })
		wantWait(2, time.Second, 1)
		time.AfterFunc(time.Second, func() { _ = g.move(2, column4) })
		wantWait(0, time.Second, 1)
		time.AfterFunc(time.Second, func() { close(stop) })
		wantWait(2, time.Second, 0)
	})
}
