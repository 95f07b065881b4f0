package faults

import (
	"archive/zip"
	"bufio"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2"
	"github.com/jackc/pgx/v5"
	"google.golang.org/protobuf/proto"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

const (
	format2 = "../testdata/format2/"
	// runningGame is the fixture's game in which Ann is to act, at version 3.
	runningGame = "wf3yjreaukmi6knkxsunw3pjpi"
)

// format2Clock returns the fields with which format 2 stored a clock. A deadline is a date, so no
// fixture can hold one that is still to come. Appended to a record, the fields merge with it.
func format2Clock(t *testing.T, deadline time.Time, turnLimit time.Duration) []byte {
	fields, err := proto.Marshal(&storagev1.Session{
		Deadline: deadline.UnixMicro(),
		Terms:    &storagev1.Terms{TurnLimit: turnLimit.Microseconds(), OnTimeout: parlorv1.Session_FORFEIT},
	})
	must(t, err)
	return fields
}

// format2Folder returns the fixture's folder, with a clock and a wake-up for its running game.
func format2Folder(t *testing.T, deadline time.Time, clock []byte) string {
	files, err := zip.OpenReader(format2 + "pebble.zip")
	must(t, err)
	defer files.Close()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, files))
	must(t, os.Remove(filepath.Join(folder, "sessions", "INVENTORY"))) // the files are about to change

	// docs/reference/storage.md has the layout of these keys.
	db, err := pebble.Open(filepath.Join(folder, "sessions"), nil)
	must(t, err)
	key, wake := []byte("r"+runningGame), binary.BigEndian.AppendUint64(nil, uint64(deadline.UnixMicro())^1<<63)
	old, closer, err := db.Get(key)
	must(t, err)
	record := slices.Concat(old[:8], wake, old[16:], clock)
	must(t, errors.Join(closer.Close(), db.Set(key, record, nil), db.Set(slices.Concat([]byte("w"), wake, key[1:]), nil, nil), db.Close()))
	return folder
}

// format2Database does the same with the fixture's dump.
func format2Database(t *testing.T, url string, deadline time.Time, clock []byte) string {
	dump, err := os.ReadFile(format2 + "postgres.sql")
	must(t, err)
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), string(dump))
	must(t, err)
	_, err = conn.Exec(t.Context(), `SET search_path = public`)
	must(t, err)
	_, err = conn.Exec(t.Context(), `UPDATE parlor_records SET data = data || $1, wake_time = $2 WHERE id = $3`, clock, deadline, runningGame)
	must(t, err)

	// This lock stops a migration halfway, so that the first kill is sure to find it there.
	_, err = conn.Exec(t.Context(), `BEGIN; LOCK TABLE parlor_records IN ROW EXCLUSIVE MODE`)
	must(t, err)
	cmd := command(t, "--store", url)
	must(t, cmd.Start())
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	eventually(t, "the migration waits for the lock", func() (waits bool) {
		must(t, conn.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'parlor_records'::regclass)`).Scan(&waits))
		return waits
	})
	return url
}

// killWhileStarting starts parlord again and again. It kills it after its first line of log,
// then after its second, and so on until it serves.
func killWhileStarting(t *testing.T, store string) {
	for most, serves := 1, false; !serves; most++ {
		cmd := command(t, "--store", store)
		pipe, err := cmd.StderrPipe()
		must(t, err)
		must(t, cmd.Start())
		var log []string
		for lines := bufio.NewScanner(pipe); len(log) < most && !serves && lines.Scan(); {
			log, serves = append(log, lines.Text()), strings.Contains(lines.Text(), `"msg":"serving"`)
		}
		_, _ = cmd.Process.Kill(), cmd.Wait()
		if cmd.ProcessState.ExitCode() > 0 && !strings.Contains(strings.Join(log, ""), "unavailable") {
			t.Fatalf("after %d kills parlord does not start:\n%s", most-1, strings.Join(log, "\n"))
		}
	}
}

func TestKilledUpgradeKeepsGamesAndTheirDeadlines(t *testing.T) {
	begin(t)
	database := pgtest.Start(t)
	for name, restore := range map[string]func(*testing.T, time.Time, []byte) string{
		"Pebble": format2Folder,
		"PostgreSQL": func(t *testing.T, deadline time.Time, clock []byte) string {
			return format2Database(t, database.NewDatabase(t), deadline, clock)
		},
	} {
		// upgrade returns Ann's client, on a store in which she has a whole turn left.
		upgrade := func(t *testing.T, turnLimit time.Duration) (ann *client, deadline time.Time) {
			deadline = time.Now().Add(turnLimit).Truncate(time.Microsecond)
			store, d := restore(t, deadline, format2Clock(t, deadline, turnLimit)), new(deployment)
			killWhileStarting(t, store)
			d.addServer(t, store, []string{"--api-key", apiKey})
			ann = newClient(overGRPC, d.endpoints...)
			ann.history, ann.seat, ann.headers = &history{id: runningGame}, 1, actingAs("ann")
			return ann, deadline
		}

		t.Run(name+"/PlaysOn", func(t *testing.T) {
			ann, deadline := upgrade(t, time.Hour)
			s := ann.mustGet(t)
			if s.Version != 3 || !s.Deadline.AsTime().Equal(deadline) || !proto.Equal(s.Seats[0].Deadline, s.Deadline) || s.Seats[1].Deadline != nil {
				t.Errorf("seat 1 had until %v, and now the session is %v", deadline, s)
			}
			ann.mustMove(t, drop(1))
			if s = ann.mustGet(t); s.Seats[0].Deadline != nil || s.Seats[1].Deadline.AsTime().Sub(s.UpdateTime.AsTime()) != time.Hour {
				t.Errorf("after a move the seats are %v", s.Seats)
			}

			ctx, e := with(patient(t), operator), ann.endpoints[0]
			standings, err := insist(ctx, func() (*parlorv1.ListStandingsResponse, error) {
				return e.standings.ListStandings(ctx, &parlorv1.ListStandingsRequest{Game: "connect_four", Label: []string{"league:winter"}, Ranked: true})
			})
			if must(t, err); len(standings.Rows) != 2 || standings.Rows[0].PlayerId != "ann" || standings.Rows[0].Wins != 1 {
				t.Errorf("Ann had beaten Bob, but the standings are %v", standings)
			}
			if sessions := listAll(t, e); len(sessions) != 5 {
				t.Errorf("the store has %d of its 5 sessions", len(sessions))
			}
		})

		t.Run(name+"/TimesOut", func(t *testing.T) {
			ann, _ := upgrade(t, 300*time.Millisecond)
			must(t, ann.follow(patient(t), new(stream)))
			must(t, ann.readBack(patient(t)))
			h := ann.history
			timeouts := eventsIn((*parlorv1.Event).GetTimedOut, h.log...)
			if !isRenewal(h.step(4)) || len(timeouts) != 1 || !slices.Equal(timeouts[0].Seats, []int32{1}) {
				t.Errorf("want a renewal for the upgrade, and then a timeout of seat 1; got %v", h.log[3:])
			}
			must(t, checkEveryTurnOnce(h))
		})
	}
}
