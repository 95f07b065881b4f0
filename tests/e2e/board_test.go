package e2e

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/custom"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

// The client here knows no rule. It has a stream for each seat, and plays a move of its board.
func TestEveryGameIsFinishedFromItsBoardsAlone(t *testing.T) {
	for name, terms := range map[string]string{
		"blackjack":    `{"config": {"blackjack": {"minRounds": 3}}, "seed": "boards"}`,
		"casino":       `{"config": {"blackjack": {"rules": "CASINO", "minRounds": 10, "maxRounds": 10}}, "seed": "boards"}`,
		"connect four": `{"game": "connect_four", "seats": [{}, {}]}`,
		"memory":       `{"config": {"memory": {"pairs": 5}}, "seats": [{}, {}], "seed": "boards"}`,
		"expert":       `{"config": {"minesweeper": {"mode": "EXPERT"}}, "seed": "boards"}`,
		"battleship":   `{"config": {"battleship": {"columns": 7, "rows": 7}}, "seats": [{}, {}], "seed": "boards"}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, random := start(t).create(terms), rand.New(rand.NewPCG(1, 2))
			var followers []*boardFollower
			for seat := range int32(len(g.tokens)) {
				followers = append(followers, g.followBoards(seat+1))
			}

			for version := g.get(1).Version; ; {
				for _, f := range followers {
					f.catchUp(version)
				}
				i := slices.IndexFunc(followers, func(f *boardFollower) bool { return len(f.boards[version].Moves) > 0 })
				if i < 0 {
					break
				}
				b := followers[i].boards[version]
				if b.Prompt == "" {
					t.Fatalf("version %d has moves and no prompt", version)
				}
				move := b.Moves[random.IntN(len(b.Moves))]
				version = must(g.Act(g.as(followers[i].seat), &pb.ActRequest{Id: g.id, Text: move.Text})).Session.Version
			}
			wantEqual(t, "the status once no board has a move", g.get(1).Status, pb.Session_FINISHED)
			for _, f := range followers {
				f.wantSameInReplay()
			}
		})
	}
}

// boardFollower keeps the boards and stories that a stream gave one seat, by version.
type boardFollower struct {
	*table
	seat    int32
	stream  pb.SessionService_WatchSessionClient
	boards  map[int32]*pb.Board
	stories map[int32]string
}

func (g *table) followBoards(seat int32) *boardFollower {
	stream := must(g.WatchSession(g.as(seat), &pb.WatchSessionRequest{Id: g.id, After: new(int32(0)), Board: true, Story: true}))
	return &boardFollower{g, seat, stream, map[int32]*pb.Board{}, map[int32]string{}}
}

func (f *boardFollower) catchUp(version int32) {
	const roomy = 48 << 10 // half of what a frame carries
	for f.boards[version] == nil {
		frame := must(f.stream.Recv())
		for _, step := range frame.Steps {
			// The server says "moved" for a game that has no words of its own.
			story := storyOf(step)
			if story == "" || strings.HasSuffix(story, "> moved.") || step.Action != nil && strings.Contains(story, "Seat ") {
				f.t.Fatalf("seat %d is told %q of %v", f.seat, story, step)
			}
			f.stories[step.Version] = story
		}
		if frame.Session == nil {
			continue
		}
		if b := frame.Board; len(b.GetAreas()) == 0 || b.Areas[0].Id == "text" || proto.Size(b) > roomy {
			f.t.Fatalf("version %d has no board of the game's own, or one of %d bytes", frame.Session.Version, proto.Size(b))
		}
		f.boards[frame.Board.Version] = frame.Board
	}
}

// wantSameInReplay asks, as a spectator of the finished game, for what the seat was shown.
func (f *boardFollower) wantSameInReplay() {
	steps := f.replay(&pb.ListStepsRequest{Seat: &f.seat, Boards: true, Story: true})
	wantEqual(f.t, "steps in the replay", len(steps), len(f.stories))
	for _, step := range steps {
		wantEqual(f.t, "the story in a replay", storyOf(step), f.stories[step.Version])
		if live := f.boards[step.Version]; live != nil {
			wantEqual(f.t, "the board in a replay", step.Board, live)
			wantEqual(f.t, "a past board", must(f.GetBoard(f.as(spectator), &pb.GetBoardRequest{Id: f.id, Version: &step.Version, Seat: &f.seat})), live)
		}
	}
}

// replay reads all pages of steps as a spectator.
func (g *table) replay(request *pb.ListStepsRequest) (steps []*pb.Step) {
	for request.Id = g.id; ; {
		page := must(g.ListSteps(g.as(spectator), request))
		if steps = append(steps, page.Steps...); page.NextPageToken == "" {
			return steps
		}
		request.PageToken = page.NextPageToken
	}
}

// storyOf writes a reference to seat 2 as <2>.
func storyOf(steps ...*pb.Step) string {
	var sentences []string
	for _, step := range steps {
		for _, sentence := range step.Story {
			var text strings.Builder
			for _, part := range sentence.Parts {
				if text.WriteString(part.Text); part.Seat != 0 {
					fmt.Fprintf(&text, "<%d>", part.Seat)
				}
			}
			sentences = append(sentences, text.String())
		}
	}
	return strings.Join(sentences, " ")
}

func TestBoardsAndStoriesKeepAnUnannouncedSinkingSecret(t *testing.T) {
	g := start(t).create(`{"seats": [{}, {}], "config": {"battleship": {"announceSunk": false,
		"fleet": [{"name": "{seat:1}", "length": 1}, {"name": "sloop", "length": 2}]}}}`)
	play := func(seat int32, text string) int32 {
		return must(g.Act(g.as(seat), &pb.ActRequest{Id: g.id, Text: text})).Session.Version
	}
	play(1, "#1 a1")
	play(1, "#2 a2")
	play(2, "#1 j10, #2 c3 down")
	sinking := play(1, "j10")

	// known gives the story of the shot, and what the board shows of seat 2's fleet.
	known := func(steps []*pb.Step, b *pb.Board) (facts []string) {
		facts = append(facts, storyOf(steps[sinking-1]))
		for _, area := range b.Areas {
			for _, piece := range area.Pieces {
				if area.Seat == 2 && piece.Label != "" {
					facts = append(facts, piece.Id+" "+piece.Label)
				}
			}
		}
		return facts
	}
	want := map[int32][]string{
		spectator: {"<1> fired at J10: a hit.", "2-j10 X"},
		1:         {"<1> fired at J10: a hit.", "j10 X"},
		2:         {"<1> fired at J10: a hit. <1> sank the (seat:1).", "2-c3 ■", "2-c4 ■", "2-j10 X", "sunk2 Sunk: (seat:1)"},
	}
	for seat := range want {
		steps := must(g.ListSteps(g.as(seat), &pb.ListStepsRequest{Id: g.id, Story: true})).Steps
		wantEqual(t, fmt.Sprint("what viewer ", seat, " knows"), known(steps, must(g.GetBoard(g.as(seat), &pb.GetBoardRequest{Id: g.id}))), want[seat])
		if told := strings.Contains(storyOf(steps...), "sloop C3 down"); told != (seat == 2) {
			t.Errorf("viewer %d is told: %s", seat, storyOf(steps...))
		}
	}
	wantReason(t, errOf(g.GetBoard(g.as(1), &pb.GetBoardRequest{Id: g.id, Seat: new(int32(2))})), "GAME_RUNNING")

	must(g.resign(2))
	for _, seat := range []int32{1, 2} {
		steps := g.replay(&pb.ListStepsRequest{Seat: &seat, Boards: true, Story: true})
		wantEqual(t, fmt.Sprint("what the replay of seat ", seat, " shows"), known(steps, steps[sinking-1].Board), want[seat])
	}
}

// crowded is a game whose board cannot be drawn while tooBusy is set.
type crowded struct{}

var tooBusy atomic.Bool

func (*crowded) ToAct() int        { return 1 }
func (*crowded) Actions() []string { return []string{"pass"} }
func (*crowded) Apply(string)      {}
func (*crowded) Scores() []int     { return []int{0} }

func (*crowded) Board(int) []board.Area {
	if tooBusy.Load() {
		panic(engines.ErrBusy)
	}
	return nil
}

func TestBoardThatFailedOnABusyMachineIsDrawnForTheNextWatcher(t *testing.T) {
	game := custom.Define(custom.Info{ID: "crowded", Rules: "Pass.", MinSeats: 1}, func(struct{}, int) *crowded { return new(crowded) })
	s := start(t, inMemory, func(c *service.Config) { c.Games = []*engines.Game{game} })
	g := s.create(`{"game": "crowded"}`)
	for _, busy := range []bool{true, false} {
		tooBusy.Store(busy)
		frame := must(must(s.WatchSession(g.as(1), &pb.WatchSessionRequest{Id: g.id, Board: true})).Recv())
		wantEqual(t, "whether the frame has a board", frame.Board != nil, !busy)
	}
}
