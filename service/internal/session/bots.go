package session

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
)

const (
	// botGrace is how long a bot that went straight to a worker has before its
	// stored wake-up offers the turn again.
	botGrace = 2 * time.Second
	// botQueueLength bounds memory. A turn that finds no room is not lost: its
	// wake-up comes round again.
	botQueueLength = 4096
	// moversPerWorker lets cheap moves wait for the disk together.
	moversPerWorker = 16
)

// bots are the turns that wait to be played by the server.
type bots struct {
	// thinking has a slot for each worker, and is fair.
	thinking *semaphore.Weighted
	// waiting counts the movers that wait for a slot.
	waiting atomic.Int64
	// Games of bots alone have a queue of their own with few movers, so that any
	// number of them keep a person waiting for one move at most.
	withPeople, alone *botQueue
}

func newBots(workers int) *bots {
	return &bots{
		thinking:   semaphore.NewWeighted(int64(workers)),
		withPeople: &botQueue{movers: workers * moversPerWorker, turns: make(chan botTurn, botQueueLength)},
		alone:      &botQueue{movers: workers, turns: make(chan botTurn, botQueueLength)},
	}
}

func (b *bots) enqueue(s *session) {
	turn := botTurn{s.id, s.version()}
	if s.hasPeople() {
		b.withPeople.add(turn)
	} else {
		b.alone.add(turn)
	}
}

type botTurn struct {
	id      string
	version int
}

// botQueue ignores a turn that is waiting or being played already, as a slow one
// is when its wake-up offers it again.
type botQueue struct {
	movers int
	turns  chan botTurn
	inHand sync.Map
}

func (q *botQueue) add(turn botTurn) {
	if _, present := q.inHand.LoadOrStore(turn, true); present {
		return
	}
	select {
	case q.turns <- turn:
	default:
		q.inHand.Delete(turn)
	}
}

func (r *Referee) runBots(ctx context.Context) {
	var running sync.WaitGroup
	for _, queue := range []*botQueue{r.bots.withPeople, r.bots.alone} {
		for range queue.movers {
			running.Go(func() { r.runMover(ctx, queue) })
		}
	}
	running.Wait()
}

func (r *Referee) runMover(ctx context.Context, queue *botQueue) {
	for {
		select {
		case turn := <-queue.turns:
			r.unattended(ctx, turn.id, r.moveBot)
			queue.inHand.Delete(turn)
		case <-ctx.Done():
			return
		}
	}
}

// moveBot plays one move, if one is due. Should two workers or replicas try the
// same turn, the gate lets one of them through.
func (r *Referee) moveBot(ctx context.Context, id string) error {
	_, err := r.admit(ctx, change{id: id, decide: func(d *draft, _ engines.Seat) error {
		seat, ok := d.botToAct()
		if !ok || !due(d.record.BotTime, time.Now()) {
			return nil
		}
		place, known := d.seat(seat), d.version()-1
		unread, err := r.gameEvents(ctx, &d.session, int(place.NotesVersion), known)
		if err != nil {
			return err
		}
		player := engines.BotSeat{Seat: seat, Bot: cmp.Or(place.Bot, engines.RandomBot), Notes: place.Notes, Unread: unread}
		action, notes, err := r.think(ctx, d.match, player)
		if err != nil {
			return err
		}
		place.Notes, place.NotesVersion = notes, int32(known)
		d.step.Autoplayed = place.Bot == ""
		return d.play(seat, action)
	}})
	return err
}

func (r *Referee) think(ctx context.Context, match engines.Match, player engines.BotSeat) (action proto.Message, notes []byte, err error) {
	r.bots.waiting.Add(1)
	err = r.bots.thinking.Acquire(ctx, 1)
	r.bots.waiting.Add(-1)
	if err != nil {
		return nil, nil, err
	}
	defer r.bots.thinking.Release(1)
	return match.Think(ctx, player)
}
