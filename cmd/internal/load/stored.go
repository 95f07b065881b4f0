package load

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	// creators is how many sessions are created at once, so that many share a sync.
	creators = 256
	// fillChunk is how many sessions an interrupted fill may repeat.
	fillChunk = 10_000
)

// Fill creates sessions in a folder through the API until it has been given as many as
// asked for, and so resumes an earlier fill. Each is a running game of Connect Four
// without a move yet, with two players and a label, whose other sessions are spread over
// the whole store. It tells progress of every batch, and of those that it found.
func (p Parlord) Fill(ctx context.Context, target Filled, progress func(int)) error {
	dir, sessions := target.Dir, target.Sessions
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	countFile, filled := filepath.Join(dir, "filled"), 0
	text, err := os.ReadFile(countFile)
	if err == nil {
		filled, err = strconv.Atoi(string(text))
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot tell how full %s is; remove it to start again: %w", dir, err)
	}
	if progress(filled); filled >= sessions {
		return nil
	}
	request := func(i int) *parlorv1.CreateSessionRequest { return pair((filled + i) % target.pairs()).request() }
	return p.keyed().withServer(ctx, storeIn(dir), func(s *server) error {
		for filled < sessions {
			chunk := min(fillChunk, sessions-filled)
			if _, err := s.createMany(ctx, chunk, request); err != nil {
				return err
			}
			filled += chunk
			if err := os.WriteFile(countFile, []byte(strconv.Itoa(filled)), 0o644); err != nil {
				return err
			}
			progress(chunk)
		}
		return nil
	})
}

func storeIn(dir string) store { return store{location: filepath.Join(dir, "store")} }

// createMany creates n sessions, and returns their ids.
func (s *server) createMany(ctx context.Context, n int, request func(i int) *parlorv1.CreateSessionRequest) ([]string, error) {
	ctx, cancel := withPatience(ctx, time.Duration(n)*time.Millisecond)
	defer cancel()
	c, err := s.dial(Act)
	if err != nil {
		return nil, err
	}
	defer c.close()

	ids := make([]string, n)
	group, creating := errgroup.WithContext(ctx)
	for first := range min(n, creators) {
		group.Go(func() (err error) {
			for i := first; i < n && err == nil; i += creators {
				var created *parlorv1.CreateSessionResponse
				created, err = c.create(creating, request(i))
				ids[i] = created.GetSession().GetId()
			}
			return err
		})
	}
	return ids, explain(ctx, group.Wait())
}

// StoredResult is how a server does on a store that was full before it started.
type StoredResult struct {
	// StartSeconds is the time from running the program until /readyz answers.
	StartSeconds float64 `json:"startSeconds"`
	// IdleCPUPercent is the share of one core that it uses without a caller, and
	// IdleBytes its resident memory after that.
	IdleCPUPercent float64 `json:"idleCpuPercent"`
	IdleBytes      float64 `json:"idleBytes"`
	Cost           Cost    `json:"cost"`
}

// Stored starts a server on a folder from [Parlord.Fill], leaves it alone for the idle
// time, and then measures the workload, whose games stay in the folder.
func (p Parlord) Stored(ctx context.Context, dir string, idle time.Duration, w Workload) (r StoredResult, err error) {
	start := time.Now()
	err = p.withServer(ctx, storeIn(dir), func(s *server) error {
		r.StartSeconds = time.Since(start).Seconds()

		var rest tally
		if err := s.meter().measure(&rest, func() ([]time.Duration, error) { return nil, sleep(ctx, idle) }); err != nil {
			return err
		}
		r.IdleCPUPercent = 100 * rest.server.Seconds() / rest.wall.Seconds()
		if r.IdleBytes, _, err = residentBytes(s.pid()); err != nil {
			return err
		}
		r.Cost, err = s.run(ctx, w, nil)
		return err
	})
	return r, err
}
