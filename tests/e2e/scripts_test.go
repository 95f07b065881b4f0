package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/parlor-games/parlor/engines/script"
	"github.com/parlor-games/parlor/internal/verify"
	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// countTo is a script in which two seats count, and whoever says the goal wins. The rule is
// more code for its apply.
func countTo(goal int, rule string) string {
	return fmt.Sprintf(`import { defineGame } from "parlor/game";
export default defineGame({
  id: "count", rules: "Count.", minSeats: 2, maxSeats: 2, perfectInformation: true,
  start: () => ({ count: 0 }),
  toAct: (state) => (state.count < %[1]d ? [(state.count %% 2) + 1] : []),
  actions: () => ["next"],
  apply(state, seat, action, { tell }) { state.count++; %[2]s },
  scores: (state) => [1, 0].map((odd) => Number(state.count === %[1]d && state.count %% 2 === odd)),
});`, goal, rule)
}

// folder is a server's folder of scripts.
type folder struct {
	t    *testing.T
	path string
}

func newFolder(t *testing.T, source string) folder {
	f := folder{t, t.TempDir()}
	f.save("count.ts", source)
	return f
}

func (f folder) serve(c *service.Config) { c.GamesFolder = f.path }

func (f folder) save(name, source string) {
	if err := os.WriteFile(filepath.Join(f.path, name), []byte(source), 0o600); err != nil {
		f.t.Fatal(err)
	}
}

// deploy saves the script, and waits until new sessions get it.
func (f folder) deploy(s *server, source string) (digest string) {
	before := s.digestOffered()
	f.save("count.ts", source)
	until(f.t, "the script is served", func() bool { return s.digestOffered() != before })
	return s.digestOffered()
}

func (s *server) digestOffered() string {
	games := must(pb.NewCatalogServiceClient(s.Conn).ListGames(s.t.Context(), new(pb.ListGamesRequest))).Games
	if i := slices.IndexFunc(games, func(game *pb.Game) bool { return game.Id == "count" }); i >= 0 {
		return games[i].RulesDigest
	}
	return ""
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func (g *table) count() error {
	return errOf(g.Act(g.as(g.get(spectator).ToAct[0]), &pb.ActRequest{Id: g.id, Text: "next"}))
}

// countOut plays to the end, checks the game by the bundle that the server gives, and returns the moves.
func (g *table) countOut() int32 {
	g.t.Helper()
	for g.get(spectator).Status == pb.Session_ACTIVE {
		if err := g.count(); err != nil {
			g.t.Fatal(err)
		}
	}
	end := g.get(spectator)
	pool := script.NewPool(64 << 20)
	defer pool.Close()
	bundle := must(pb.NewCatalogServiceClient(g.Conn).GetBundle(g.t.Context(), &pb.GetBundleRequest{Digest: end.RulesDigest}))
	if err := verify.With(must(pool.Load(bundle.Code)))(end, g.history(spectator)); err != nil {
		g.t.Error(err)
	}
	return end.Version - 1
}

const twoCounters = `{"game": "count", "seats": [{}, {}]}`

func TestSessionKeepsItsScriptThroughAnEditADeletionAndAnImport(t *testing.T) {
	for _, store := range []string{t.TempDir(), pgtest.Start(t).NewDatabase(t)} {
		f := newFolder(t, countTo(3, ""))
		s := start(t, withStore(store), f.serve)
		edited, deleted, imported := s.create(twoCounters), s.create(twoCounters), s.create(twoCounters)
		wantEqual(t, "a move", edited.count(), nil)
		old := s.digestOffered()

		newest := f.deploy(s, countTo(5, ""))
		wantEqual(t, "the digests", []string{edited.get(1).RulesDigest, s.create(twoCounters).get(1).RulesDigest}, []string{old, newest})
		wantEqual(t, "the moves by the old rule", edited.countOut(), int32(3))
		wantEqual(t, "the moves by the new rule", s.create(twoCounters).countOut(), int32(5))
		wantEqual(t, "the rematch's digest", must(edited.restart(1)).Session.RulesDigest, newest)
		fork := must(s.ForkSession(t.Context(), parse[pb.ForkSessionRequest](`{"id": "`+edited.id+`", "version": 2, "seats": [{}, {}]}`)))
		wantEqual(t, "the fork's moves", s.tableOf(&pb.CreateSessionResponse{Session: fork.Session, Tokens: fork.Tokens}).countOut(), int32(3))
		s.Stop()

		deleted.server = start(t, withStore(store))
		wantEqual(t, "the moves without the file", deleted.countOut(), int32(3))
		wantEqual(t, "its rematch's digest", must(deleted.restart(1)).Session.RulesDigest, old)
		deleted.Stop()

		elsewhere := t.TempDir()
		importInto(t, elsewhere, exportOf(t, store))
		imported.server = start(t, withStore(elsewhere))
		wantEqual(t, "the moves after an import", imported.countOut(), int32(3))
	}
}

func TestFileThatCannotBeServedIsLoggedAndTheLastGoodVersionStays(t *testing.T) {
	f := newFolder(t, countTo(3, ""))
	core, logs := observer.New(zap.ErrorLevel)
	s := start(t, f.serve, func(c *service.Config) { c.Logger = zap.New(core) })
	good := s.digestOffered()
	wantLogged := func(words ...string) {
		t.Helper()
		until(t, fmt.Sprint("the log has ", words), func() bool {
			return slices.ContainsFunc(logs.All(), func(entry observer.LoggedEntry) bool {
				return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(fmt.Sprint(entry.ContextMap()), word) })
			})
		})
		wantEqual(t, "the digest on offer", s.digestOffered(), good)
	}
	f.save("another.ts", countTo(4, ""))
	wantLogged("another.ts", "count.ts", `both have the id "count"`)
	f.save("another.ts", strings.Replace(countTo(4, ""), `"count"`, `"memory"`, 1))
	wantLogged("another.ts", "could not be told from")
	f.save("count.ts", countTo(4, "let = = 1;"))
	wantLogged("count.ts:7")
	wantEqual(t, "the moves", s.create(twoCounters).countOut(), int32(3))
}

func TestMendedScriptRescuesAStuckGameOnlyIfItReplaysTheLog(t *testing.T) {
	const bug = `if (state.count === 2) throw new Error("oops");`
	f := newFolder(t, countTo(3, bug))
	s := start(t, f.serve, func(c *service.Config) { c.Logger = zap.NewNop() })
	people, withBot := s.create(twoCounters), s.create(`{"game": "count", "seats": [{}, {"bot": "random"}]}`)
	wantEqual(t, "the first moves", []error{people.count(), withBot.count()}, []error{nil, nil})
	wantReason(t, people.count(), "INTERNAL")

	f.deploy(s, countTo(3, `tell("Another story.");`))
	wantReason(t, people.count(), "INTERNAL")

	// A deal makes no event, so only the views show that this script deals otherwise.
	f.deploy(s, strings.Replace(countTo(3, ""), "count: 0", "count: 0, card: 7", 1))
	wantReason(t, people.count(), "INTERNAL")

	mended := f.deploy(s, countTo(3, ""))
	until(t, "the bot has moved", func() bool { return withBot.get(1).Version == 3 })
	for _, g := range []*table{people, withBot} {
		wantEqual(t, "the moves", g.countOut(), int32(3))
		wantEqual(t, "the digest", g.get(1).RulesDigest, mended)
	}
}

func TestBoardThatFailsEndsNoStream(t *testing.T) {
	source := strings.Replace(countTo(3, ""), "scores:", `board(view) { if (view.count === 1) throw new Error("oops"); return []; }, scores:`, 1)
	s := start(t, newFolder(t, source).serve, func(c *service.Config) { c.Logger = zap.NewNop() })
	g := s.create(twoCounters)
	stream, err := s.WatchSession(t.Context(), &pb.WatchSessionRequest{Id: g.id, Board: true})
	if err != nil {
		t.Fatal(err)
	}
	for version := range int32(3) {
		frame, err := stream.Recv()
		if err != nil {
			t.Fatalf("at version %d: %v", version, err)
		}
		wantEqual(t, "whether the frame has a board", frame.Board != nil, version != 1)
		wantEqual(t, "the move's error", g.count(), nil)
	}
}

func TestBestPlaysAPositionThatIsTooWideToSolve(t *testing.T) {
	source := strings.NewReplacer("count: 0", `count: 0, pad: "x".repeat(20000)`, `["next"]`, `[...Array(1000).keys()]`).Replace(countTo(1, ""))
	g := start(t, newFolder(t, source).serve).create(`{"game": "count", "seats": [{"bot": "best"}, {}]}`)
	until(t, "the bot has moved", func() bool { return g.get(2).Version == 1 })
}
