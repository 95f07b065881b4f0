package session

import (
	"fmt"
	"testing"

	"go.uber.org/zap"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/engines/catalog"
	c4 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

// drawnGame fills the board of Connect Four without a line.
const drawnGame = "121212343434565656212121434343656565777777"

// mover returns a function that plays one move through the referee, and takes both
// players' frames. Every 42nd also creates a game.
func mover(tb testing.TB) func() {
	store, err := pebble.OpenMemory(zap.NewNop())
	must := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	must(err)
	tb.Cleanup(func() { store.Close() })
	r, ctx := New(Options{Library: library.New(catalog.Games(), store, nil), Store: store, Log: zap.NewNop(), BotWorkers: 1, MaxSteps: 100, FeedChanged: func() {}}), tb.Context()

	var actions []*pb.PlayAction
	for i, digit := range drawnGame {
		drop := &pb.Action_ConnectFour{ConnectFour: &c4.Action{Column: digit - '0'}}
		actions = append(actions, &pb.PlayAction{Action: &pb.Action{Game: drop}, RequestId: fmt.Sprint(i)})
	}
	var watchers [2]*Watcher
	moves := 0
	return func() {
		if moves%len(actions) == 0 {
			created, err := r.Create(ctx, Caller{}, &pb.CreateSessionRequest{Game: "connect_four", Seats: []*pb.SeatRequest{{}, {}}})
			must(err)
			for i, token := range created.Tokens {
				if watchers[i] != nil {
					watchers[i].Close()
				}
				watchers[i], err = r.Watch(ctx, Caller{Token: token.Token}, created.Session.Id, nil)
				must(err)
			}
		}
		_, err := r.Play(ctx, watchers[moves%2].caller, watchers[0].id, actions[moves%len(actions)])
		must(err)
		for _, watcher := range watchers {
			_, err := watcher.Next(ctx)
			must(err)
		}
		moves++
	}
}

func BenchmarkMove(b *testing.B) {
	move := mover(b)
	b.ReportAllocs()
	for b.Loop() {
		move()
	}
}

func TestMoveKeepsToItsBudgetOfAllocations(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs the short tests, allocates too")
	}
	const budget = 85
	if got := testing.AllocsPerRun(10*len(drawnGame), mover(t)); got > budget {
		t.Errorf("a move takes %v allocations; the budget is %d", got, budget)
	}
}

func TestDraftCarriesEveryFieldOfTheRecord(t *testing.T) {
	record := new(storagev1.Session)
	message := record.ProtoReflect()
	for i := range message.Descriptor().Fields().Len() {
		field := message.Descriptor().Fields().Get(i)
		switch value := message.NewField(field); {
		case field.IsList():
			value.List().Append(value.List().NewElement())
			message.Set(field, value)
		case field.Message() != nil:
			message.Set(field, value)
		default:
			message.Set(field, map[protoreflect.Kind]protoreflect.Value{
				protoreflect.Int32Kind: protoreflect.ValueOf(int32(i)), protoreflect.Int64Kind: protoreflect.ValueOf(int64(i)),
				protoreflect.BoolKind: protoreflect.ValueOf(true), protoreflect.EnumKind: protoreflect.ValueOfEnum(1),
				protoreflect.StringKind: protoreflect.ValueOf("a"), protoreflect.BytesKind: protoreflect.ValueOf([]byte("a")),
			}[field.Kind()])
		}
	}
	if copied := shallowCopy(record); !proto.Equal(copied, record) {
		t.Errorf("got %v, want %v", copied, record)
	}
}
