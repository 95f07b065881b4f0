package session

import (
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
)

// watch returns a watcher that has had its first frame, and that frame.
func (g *rig) watch(caller Caller, encoded bool) (*Watcher, *pb.Frame) {
	watcher, err := g.Watch(g.t.Context(), caller, g.id, nil)
	check(g.t, err)
	g.t.Cleanup(watcher.Close)
	watcher.Encoded = encoded
	frame, err := watcher.Next(g.t.Context())
	check(g.t, err)
	return watcher, frame
}

func TestEncodedFrameReadsAsThePlainOneForEachViewer(t *testing.T) {
	for _, game := range []string{"connect_four", "battleship"} {
		withRig(t, `{"game": "`+game+`", "seats": [{}, {}]}`, nil, func(g *rig) {
			for _, caller := range []Caller{g.tokens[1], g.tokens[2], {}} {
				_, encoded := g.watch(caller, true)
				_, want := g.watch(caller, false)
				data, err := proto.Marshal(encoded)
				check(g.t, err)
				got := new(pb.Frame)
				check(g.t, proto.Unmarshal(data, got))
				if !proto.Equal(got, want) {
					g.t.Errorf("%s: got %v, want %v", game, got, want)
				}
			}
		})
	}
}

func TestMutedWatcherSleepsThroughOneLookAndMissesNothing(t *testing.T) {
	withRig(t, timedGame, nil, func(g *rig) {
		mover, _ := g.watch(g.tokens[1], false)
		secondTab, _ := g.watch(g.tokens[1], false)
		mover.Mute()
		check(g.t, g.move(1, column4))
		if len(mover.Changed()) != 0 || len(secondTab.Changed()) != 1 {
			g.t.Error("the move must wake the seat's other watcher, and not the muted one")
		}
		if frame, err := mover.Next(g.t.Context()); err != nil || len(frame.GetSteps()) != 1 {
			g.t.Fatalf("got %v, %v; want the move", frame, err)
		}
		check(g.t, g.move(2, column4))
		if len(mover.Changed()) != 1 {
			g.t.Error("the watcher is still muted after its frame")
		}
	})
}
