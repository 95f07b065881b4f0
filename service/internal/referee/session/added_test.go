package session

import (
	"fmt"
	"slices"
	"testing"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/wire"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
	"github.com/parlor-games/parlor/tests/kit/testgames"
)

// BenchmarkHeartsMove is [BenchmarkMove] for an added game. It too takes two players' frames.
func BenchmarkHeartsMove(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	store, err := pebble.OpenMemory(zap.NewNop())
	must(err)
	b.Cleanup(func() { store.Close() })
	game, seed, ctx := testgames.Hearts, "hearts", b.Context()
	r := New(Options{Library: library.New([]*engines.Game{game}, store, nil), Store: store, Log: zap.NewNop(), BotWorkers: 1, MaxSteps: 2000, FeedChanged: func() {}})

	config, err := game.Configure(nil, engines.Table{})
	must(err)
	start, err := game.Start(engines.Setup{Config: config, Seats: 4, Seed: seed})
	must(err)
	text, _ := game.Text(config)
	var (
		seats   []engines.Seat
		actions []*pb.PlayAction
	)
	_, err = start.PlayOut(ctx, slices.Repeat([]string{engines.RandomBot}, 4), func(move engines.Move) {
		action, err := text.Parse(text.Format(move.Action))
		must(err)
		seats = append(seats, move.Seat)
		actions = append(actions, &pb.PlayAction{Action: wire.Wrap[*pb.Action]("hearts", action), RequestId: fmt.Sprint(len(actions))})
	})
	must(err)

	var (
		created  *pb.CreateSessionResponse
		watchers [2]*Watcher
	)
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(actions) {
		if i == 0 {
			created, err = r.Create(ctx, Caller{}, &pb.CreateSessionRequest{Game: "hearts", Seed: seed, Seats: []*pb.SeatRequest{{}, {}, {}, {}}})
			must(err)
			for j := range watchers {
				if watchers[j] != nil {
					watchers[j].Close()
				}
				watchers[j], err = r.Watch(ctx, Caller{Token: created.Tokens[j].Token}, created.Session.Id, nil)
				must(err)
			}
		}
		_, err := r.Play(ctx, Caller{Token: created.Tokens[seats[i]-1].Token}, created.Session.Id, actions[i])
		must(err)
		for _, watcher := range watchers {
			_, err := watcher.Next(ctx)
			must(err)
		}
	}
}
