package load

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// batchGames is how many games the back end holds: a full batch.
const batchGames = 1000

// backEnd plays all its players' games over one connection. It acts in batches, and sees
// each move on the feed.
type backEnd struct {
	*grpcClient
	feed  parlorv1.SessionService_WatchSessionsClient
	ids   [batchGames]string
	games [batchGames]*game
}

// playBatches has a back end play until done is set.
func (s *server) playBatches(ctx context.Context, done *atomic.Bool, watch *stopwatch) error {
	c, err := s.dial(Act)
	if err != nil {
		return err
	}
	defer c.close()
	b := &backEnd{grpcClient: c}
	if b.feed, err = c.sessions.WatchSessions(c.withKey(ctx), &parlorv1.WatchSessionsRequest{Views: true}); err == nil {
		_, err = b.feed.Recv() // so that the feed began before the first game
	}
	for err == nil && !done.Load() {
		if err = b.replaceFinishedGames(ctx); err == nil {
			err = b.moveInEachGame(ctx, watch)
		}
	}
	return err
}

func (b *backEnd) replaceFinishedGames(ctx context.Context) error {
	var creating errgroup.Group
	creating.SetLimit(100)
	for i, g := range b.games {
		if g == nil || g.over() {
			creating.Go(func() error {
				created, err := b.create(ctx, pair(i).request())
				b.ids[i], b.games[i] = created.GetSession().GetId(), newGame()
				return err
			})
		}
	}
	return creating.Wait()
}

func (b *backEnd) moveInEachGame(ctx context.Context, watch *stopwatch) error {
	batch, unseen := new(parlorv1.BatchActRequest), make(map[string]*game, batchGames)
	for i, g := range b.games {
		d := g.dropAtRandom()
		batch.Requests = append(batch.Requests, &parlorv1.BatchAction{
			Id: b.ids[i], PlayerId: pair(i).player(int(d.seat)), RequestId: uuid.NewString(),
			Action: &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: d.column}}},
		})
		unseen[b.ids[i]] = g
	}
	start := time.Now()
	answer, err := b.sessions.BatchAct(b.withKey(ctx), batch)
	if err != nil {
		return err
	}
	for i, result := range answer.Results {
		if result.Version != b.games[i].version() {
			return fmt.Errorf("move %d of a game got %v", b.games[i].version()-1, result)
		}
	}
	for len(unseen) > 0 {
		frame, err := b.feed.Recv()
		if err != nil {
			return err
		}
		for _, session := range frame.Sessions {
			if g := unseen[session.Id]; g != nil && session.Version == g.version() {
				if !g.looksLike(session.View.GetConnectFour().GetRows()) {
					return fmt.Errorf("the feed shows another board at version %d", session.Version)
				}
				delete(unseen, session.Id)
				watch.add(time.Since(start))
			}
		}
	}
	return nil
}
