package session

import (
	"context"
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"go.uber.org/zap"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	scripts "github.com/parlor-games/parlor/engines/script"
	c4 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

func mustHave[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// BenchmarkScriptMove compares a move of the script Hearts with one of Connect Four. Each goes
// through the referee, and every seat takes its frame.
func BenchmarkScriptMove(b *testing.B) {
	pool := scripts.NewPool(256 << 20)
	defer pool.Close()
	code := mustHave(scripts.Build("../../../../examples/hearts/hearts.ts")).Code
	for _, where := range []string{"disk", "memory"} {
		for _, id := range []string{"connect_four", "hearts"} {
			b.Run(where+"/"+id, func(b *testing.B) {
				var store *pebble.Store
				if where == "disk" {
					store = mustHave(pebble.Open(b.TempDir(), zap.NewNop()))
				} else {
					store = mustHave(pebble.OpenMemory(zap.NewNop()))
				}
				defer store.Close()
				games := library.New(catalog.Games(), store, pool.Load)
				games.Offer([]*library.Game{mustHave(games.Load(code))})
				r := New(Options{Library: games, Store: store, Log: zap.NewNop(), BotWorkers: 1, MaxSteps: 10_000, FeedChanged: func() {}})
				replayRandomGame(b, r, games.Newest(id).Game)
			})
		}
	}
}

// replayRandomGame plays the same random game again and again, one move for each iteration.
func replayRandomGame(b *testing.B, r *Referee, game *engines.Game) {
	const seed = "benchmark"
	ctx, id, seats := context.Background(), game.Info().ID, game.Info().MinSeats
	first := mustHave(game.Start(engines.Setup{Config: mustHave(game.Configure(nil, engines.Table{})), Seats: seats, Seed: seed}))
	var movers []engines.Seat
	var actions []*pb.PlayAction
	mustHave(first.PlayOut(ctx, slices.Repeat([]string{engines.RandomBot}, seats), func(move engines.Move) {
		action := new(pb.Action)
		switch played := move.Action.(type) {
		case *structpb.Struct:
			delete(played.Fields, "data")
			action.Game = &pb.Action_Custom{Custom: &pb.Custom{Game: id, Value: played}}
		case *c4.Action:
			action.Game = &pb.Action_ConnectFour{ConnectFour: played}
		}
		movers, actions = append(movers, move.Seat), append(actions, &pb.PlayAction{Action: action, RequestId: fmt.Sprint(len(actions))})
	}))

	var watchers []*Watcher
	before := processTime()
	for moves := 0; b.Loop(); moves = (moves + 1) % len(actions) {
		if moves == 0 {
			for _, watcher := range watchers {
				watcher.Close()
			}
			watchers = nil
			created := mustHave(r.Create(ctx, Caller{}, &pb.CreateSessionRequest{Game: id, Seed: seed, Seats: slices.Repeat([]*pb.SeatRequest{{}}, seats)}))
			for _, token := range created.Tokens {
				watchers = append(watchers, mustHave(r.Watch(ctx, Caller{Token: token.Token}, created.Session.Id, nil)))
			}
		}
		mover := watchers[movers[moves]-1]
		mustHave(r.Play(ctx, mover.caller, mover.id, actions[moves]))
		for _, watcher := range watchers {
			mustHave(watcher.Next(ctx))
		}
	}
	b.ReportMetric(float64((processTime()-before).Microseconds())/float64(b.N), "cpu-µs/op")
}

func processTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
