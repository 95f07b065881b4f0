package reader

import (
	"context"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/lenient"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/referee/library"
	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
	"github.com/parlor-games/parlor/service/internal/store/pebble"
)

// table is one session, on a real store that counts the steps read from it.
type table struct {
	store.Store
	stepsRead int
	t         *testing.T
	readers   *Readers
	id        string
	seat1     session.Caller
}

func (g *table) Steps(ctx context.Context, id string, span store.Span) ([]store.Step, error) {
	steps, err := g.Store.Steps(ctx, id, span)
	g.stepsRead += len(steps)
	return steps, err
}

func newTable(t *testing.T, json string) *table {
	g := &table{Store: must(pebble.OpenMemory(zap.NewNop())), t: t}
	t.Cleanup(func() { g.Close() })
	g.readers = New(g, session.New(session.Options{Library: library.New(catalog.Games(), g, nil), Store: g, Log: zap.NewNop(), MaxSteps: 1000}))
	request := new(pb.CreateSessionRequest)
	if err := lenient.Unmarshal([]byte(json), request); err != nil {
		t.Fatal(err)
	}
	created := must(g.readers.referee.Create(t.Context(), session.Caller{}, request))
	g.id, g.seat1 = created.Session.Id, session.Caller{Token: created.Tokens[0].Token}
	return g
}

func (g *table) reader() *Reader { return must(g.readers.Read(g.t.Context(), g.seat1, g.id, nil)) }

func (g *table) play(action *pb.PlayAction) {
	must(g.readers.referee.Play(g.t.Context(), g.seat1, g.id, action))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestHintReadsOnlyTheStepsThatItsGameNeeds(t *testing.T) {
	for config, most := range map[string]int{`"rules": "CASINO"`: 0, `"rules": "CASINO", "decks": 1, "penetration": 50`: 64} {
		g := newTable(t, `{"config": {"blackjack": {`+config+`}}, "seed": "long"}`)
		for {
			listed := must(g.reader().Actions(new(pb.ListActionsRequest)))
			if listed.Version > 300 && listed.Actions[0].GetBlackjack().Bet == nil {
				break
			}
			g.play(&pb.PlayAction{Action: listed.Actions[0]})
		}
		g.stepsRead = 0
		if must(g.reader().Hint(t.Context(), time.Second)); g.stepsRead != most {
			t.Errorf("{%s}: a hint read %d steps, want %d", config, g.stepsRead, most)
		}
	}
}

func TestPagingThroughViewsReadsEachStepAboutOnce(t *testing.T) {
	const steps, pageSize = 900, 10
	g := newTable(t, `{"game": "minesweeper"}`)
	for range steps - 1 {
		g.play(&pb.PlayAction{Text: "select a1"})
	}
	g.stepsRead = 0
	request := &pb.ListStepsRequest{Views: true, PageSize: pageSize}
	for range steps / pageSize {
		request.PageToken = must(g.reader().Steps(t.Context(), request)).NextPageToken
	}
	if request.PageToken != "" || g.stepsRead > steps+steps/pageSize {
		t.Errorf("%d steps were read for %d, and the last token is %q", g.stepsRead, steps, request.PageToken)
	}
}

func TestOnlyTheKeySeesARunningGameAsAnotherSeat(t *testing.T) {
	g := newTable(t, `{"game": "battleship", "seats": [{}, {}]}`)
	if _, err := g.readers.Read(t.Context(), g.seat1, g.id, new(int32(2))); err == nil {
		t.Error("seat 1 may see what seat 2 does")
	}
	if shown := must(g.readers.Read(t.Context(), session.Caller{Operator: true}, g.id, new(int32(2)))).Session(); shown.You != 2 {
		t.Errorf("the key got %v", shown)
	}
}
