package session

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/base/workers"
)

const (
	// botGrace is how long a bot that went straight to a worker has to move before the
	// session's stored wake-up starts the turn again.
	botGrace = 2 * time.Second
	// maxTurnsOfAKind bounds the memory of queued turns. A turn over the limit is not lost:
	// the session's wake-up starts it later.
	maxTurnsOfAKind = 1024
	// maxThinkTime is many times what the slowest bot needs on a busy machine.
	maxThinkTime = 30 * time.Second
)

// bots are the turns that this server is playing, or waiting to play.
type bots struct {
	pool *workers.Pool

	mu sync.Mutex
	// running is the context of [Referee.Run], and nil outside it.
	running   context.Context
	bySession map[string]*botTurn
	perKind   map[string]int
}

type botTurn struct {
	version int
	cancel  context.CancelFunc
}

func (b *bots) start(ctx context.Context) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running = ctx
}

func (b *bots) stop() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.running = nil
}

// offerBotTurn starts a bot's turn, if one is due in s and has not been started yet. It
// cancels a turn of an earlier version, whose move could no longer be played.
func (r *Referee) offerBotTurn(s *Session, now time.Time) {
	b := &r.bots
	b.mu.Lock()
	defer b.mu.Unlock()
	if earlier := b.bySession[s.id]; earlier != nil {
		if earlier.version >= s.Version() {
			return
		}
		earlier.cancel()
	}
	if !due(s.record.BotTime, now) || b.running == nil {
		return
	}
	job := s.botJob()
	if b.perKind[job.Kind] >= maxTurnsOfAKind {
		return
	}

	ctx, cancel := context.WithCancel(b.running)
	turn := &botTurn{s.Version(), cancel}
	b.bySession[s.id] = turn
	b.perKind[job.Kind]++
	r.running.Go(func() {
		defer b.release(s.id, job.Kind, turn)
		r.attempt(ctx, s.id, func() error {
			return r.orMended(ctx, s, func(s *Session) error { return r.moveBot(ctx, s, job) })
		})
	})
}

func (b *bots) release(id, kind string, turn *botTurn) {
	turn.cancel()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bySession[id] == turn {
		delete(b.bySession, id)
	}
	if b.perKind[kind]--; b.perKind[kind] == 0 {
		delete(b.perKind, kind)
	}
}

// botPlayers returns the bots to ask for a move.
func (s *Session) botPlayers() (players []engines.BotSeat) {
	for _, seat := range s.botsToAsk() {
		players = append(players, engines.BotSeat{Seat: seat, Bot: cmp.Or(s.seat(seat).Bot, engines.RandomBot), Notes: s.seat(seat).Notes})
	}
	return players
}

// botJob returns how to schedule the bots' turn. Its Kind shares workers fairly between games
// with and without people. Its Owner includes the config, so that one costly board does not
// starve the others.
func (s *Session) botJob() workers.Job {
	kind := fmt.Sprintln(s.GameID(), s.botPlayers()[0].Bot, s.hasPeople())
	config, _ := proto.MarshalOptions{Deterministic: true}.Marshal(s.record.Terms.Config) // it has been stored, so it encodes
	return workers.Job{Kind: kind, Owner: kind + string(config), MaxRun: maxThinkTime}
}

// moveBot has bots think about s, and plays the move of the first that makes one, unless the
// session has moved on meanwhile. Should two replicas play the same turn, the gate lets one through.
func (r *Referee) moveBot(ctx context.Context, s *Session, job workers.Job) (err error) {
	players := s.botPlayers()
	for i, player := range players {
		if players[i].Unread, err = r.GameEvents(ctx, s, int(s.seat(player.Seat).NotesVersion), s.Version()); err != nil {
			return err
		}
	}
	choice, err := workers.Do(ctx, r.bots.pool, job, func(ctx context.Context) (engines.Choice, error) {
		return s.match.FirstToMove(ctx, players)
	})
	if err != nil {
		return err
	}
	if choice.Action == nil {
		return r.letBotsWait(ctx, s)
	}
	_, err = r.submit(ctx, change{id: s.id, thoughtOn: s, decide: func(d *draft, _ engines.Seat) error {
		if !d.follows(s) {
			return nil
		}
		seat := d.editSeat(choice.Seat)
		seat.Notes, seat.NotesVersion, d.step.Autoplayed = choice.Notes, s.record.Version, seat.Bot == ""
		return d.play(choice.Seat, choice.Action)
	}})
	return err
}

// letBotsWait takes the bots' turn out of the session's wake-up. Waiting makes no step.
func (r *Referee) letBotsWait(ctx context.Context, s *Session) error {
	stored, err := r.loadRecord(ctx, s.id)
	if err != nil || stored.Version != s.Version() {
		return err
	}
	stored.WakeTime = earliest(s.record.Deadline, s.record.ExpireTime)
	return r.reindex(ctx, stored)
}
