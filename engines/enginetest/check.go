package enginetest

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/training"
)

// Reporter is told how each check of an added game went. A [testing.T] is one.
type Reporter interface {
	Context() context.Context
	Helper()
	// Logf says what a check covered, and Errorf why it failed.
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
}

// Check runs the suite on an added game, and reports whether it passed. It needs no test binary
// and no files.
//
// It plays random games with the fewest and the most seats, under the default config and each of
// configs, which are values that encode to a config's JSON. Each check then takes a sample of
// their moves, so that the suite takes about 10 seconds at most however long the games are.
func Check(r Reporter, game *engines.Game, configs ...any) bool {
	r.Helper()
	return newAudit(r, game).run(configs)
}

// The budgets. A check that searches may take a second or two for its one move.
var (
	forPlaying   = budget{most: 12, time: 1500 * time.Millisecond} // games of each case
	forRules     = budget{least: 10, most: 400, time: 400 * time.Millisecond}
	forSecrets   = budget{least: 30, most: 400, time: 1500 * time.Millisecond}
	forSearching = budget{least: 1, most: 12, time: 300 * time.Millisecond}
)

// audit is one run of the suite on an added game.
type audit struct {
	customSuite
	report   Reporter
	disguise disguiser
	failed   bool

	games []record
	// configs has the JSON that each game's config was given as.
	configs map[proto.Message]string
	// moves has all those of the games, shuffled, and choices those with an alternative.
	moves, choices []position

	// random and where belong to the check that is running. Where names its position.
	random *rand.Rand
	where  string
}

func newAudit(r Reporter, game *engines.Game) *audit {
	return &audit{customSuite: customSuite{Game: game, Arbitrary: arbitraryMove}, report: r, configs: map[proto.Message]string{}}
}

func (a *audit) run(configs []any) bool {
	a.report.Helper()
	if !a.check("Games end", forPlaying, func(t tester, share budget) string { return a.playGames(t, share, configs) }) {
		return false
	}
	a.checkMoves("Moves replay alike from storage", a.checkStoringAt)
	a.checkMoves("Refusals change nothing", func(t tester, game record, i int) { a.checkRefusalsAt(t, game, i, a.random) })
	a.checkMoves("Games can end early", checkEarlyEndAt)
	a.check("Secrets are kept", forSecrets, a.checkSecrets)
	a.checkMoves("Text plays and shows the game", func(t tester, game record, i int) { a.checkTextAt(t, game, i, a.random) })
	a.checkMoves("Boards play and show the game", func(t tester, game record, i int) { a.checkBoardsAt(t, game, i, a.random) })
	a.check("Training plays the same game", forRules, a.checkTraining)
	for _, bot := range a.Game.Bots(a.games[0].setup.Config) {
		a.check("The bot "+bot.Name+" is legal and reproducible", forSearching, func(t tester, share budget) string {
			return a.sample(share, a.choices, func(game record, i int) { checkBotAt(t, bot.Name, game, i) })
		})
	}
	a.check("Hints are legal", budget{least: 2, most: 50, time: forRules.time}, func(t tester, share budget) string {
		return a.sample(share, a.moves, func(game record, i int) { checkLateHintAt(t, game, i) })
	})
	a.check("Hints are graded best", forSearching, func(t tester, share budget) string {
		if a.games[0].start.GradeUnit() == "" {
			t.Skip("the game has no review")
		}
		// Out of turn, waiting may be better than any move.
		inTurn := slices.DeleteFunc(slices.Clone(a.choices), position.outOfTurn)
		return a.sample(share, inTurn, func(game record, i int) { checkHintGradesBestAt(t, game, i) })
	})
	return !a.failed
}

func (a *audit) checkMoves(name string, check func(t tester, game record, i int)) {
	a.report.Helper()
	a.check(name, forRules, func(t tester, share budget) string {
		return a.sample(share, a.moves, func(game record, i int) { check(t, game, i) })
	})
}

func (p position) outOfTurn() bool {
	return !slices.Contains(p.game.before(p.i).ToAct(), p.game.moves[p.i].Seat)
}

// playGames plays the games that the other checks look at, at least one of each case.
func (a *audit) playGames(t tester, share budget, configs []any) string {
	a.Cases = casesOf(t, a.Game.Info(), configs)
	a.checkInfo(t)
	share.least, share.most = len(a.Cases), share.most*len(a.Cases)
	share.spend(share.most, func(n int) {
		c := a.Cases[n%len(a.Cases)]
		a.where = fmt.Sprintf("%d seats, config %s", c.Seats, c.Name)
		game := a.play(t, c, fmt.Sprint("game ", n))
		demandFairResults(t, game)
		a.games, a.configs[game.setup.Config] = append(a.games, game), c.Name
	})
	a.where = ""

	outOfTurn := 0
	for g, game := range a.games {
		for i := range game.moves {
			p := position{&a.games[g], i}
			if a.moves = append(a.moves, p); p.outOfTurn() {
				outOfTurn++
			}
		}
	}
	a.random.Shuffle(len(a.moves), func(i, j int) { a.moves[i], a.moves[j] = a.moves[j], a.moves[i] })
	for _, p := range a.moves[:min(len(a.moves), forRules.most)] {
		if p.outOfTurn() || len(p.game.before(p.i).Actions(p.game.moves[p.i].Seat)) > 1 {
			a.choices = append(a.choices, p)
		}
	}
	return fmt.Sprintf("%d games with their results, places and teams; %d moves, %d of them out of turn", len(a.games), len(a.moves), outOfTurn)
}

// casesOf names each case by the JSON of its config.
func casesOf(t tester, info engines.Info, configs []any) (cases []customCase) {
	for _, config := range append([]any{struct{}{}}, configs...) {
		data, err := json.Marshal(config)
		object := new(structpb.Struct)
		if err != nil || protojson.Unmarshal(data, object) != nil {
			t.Fatalf("%v is not a config", config)
		}
		for _, seats := range slices.Compact([]int{info.MinSeats, info.MaxSeats}) {
			cases = append(cases, customCase{Name: string(data), Config: object, Seats: seats})
		}
	}
	return cases
}

func checkBotAt(t tester, bot string, game record, i int) {
	match, seat := game.before(i), game.moves[i].Seat
	var chosen [2]proto.Message
	for n := range chosen {
		var err error
		if chosen[n], _, err = match.Think(t.Context(), engines.BotSeat{Seat: seat, Bot: bot, Unread: game.eventsBefore(i)}); err != nil {
			t.Fatalf("%v", err)
		}
	}
	if !proto.Equal(chosen[0], chosen[1]) {
		t.Fatalf("it plays {%v}, and then {%v}; take all randomness from the generators that the game is given", chosen[0], chosen[1])
	}
	if chosen[0] == nil {
		return // it waits
	}
	if _, _, err := match.Act(seat, chosen[0]); err != nil {
		t.Fatalf("its move {%v} is refused: %v", chosen[0], err)
	}
}

// checkLateHintAt asks with an expired context, which is quick, and is when a hint is most likely to be wrong.
func checkLateHintAt(t tester, game record, i int) {
	late, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	match, seat := game.before(i), game.moves[i].Seat
	hint, err := match.Hint(late, seat, game.eventsBefore(i))
	if err != nil {
		t.Fatalf("%v", err)
	}
	demandLegalOptions(t, match, seat, hint)
}

// checkTraining steps an environment of each case in turn, beside a match.
func (a *audit) checkTraining(t tester, share budget) string {
	// A true mask costs a move for each action, so only some steps check theirs.
	const masksEvery = 16
	var mirrors []*mirror
	for _, game := range a.games[:len(a.Cases)] {
		if _, ok := a.Game.Encoding(proto.Clone(game.setup.Config), game.setup.Seats); !ok {
			t.Skip("the game has no environment")
		}
		spec, err := training.NewSpec(a.Game, game.setup.Config, game.setup.Seats)
		if err != nil {
			t.Fatalf("%v", err)
		}
		m := newMirror(t, a.Game, spec, "training")
		m.reset()
		mirrors = append(mirrors, m)
	}
	episodes := 0
	steps := share.spend(share.most, func(n int) {
		m := mirrors[n%len(mirrors)]
		a.where = fmt.Sprintf("%d seats, seed %q, move %d", m.setup.Seats, m.setup.Seed, len(m.moves)+1)
		if n/len(mirrors)%masksEvery == 0 {
			m.demandTrueMask()
		}
		if m.step(m.masked(), a.random) {
			episodes++
			*m = *newMirror(t, a.Game, m.spec, fmt.Sprint("training ", n))
			m.reset()
		}
	})
	a.where = ""
	return fmt.Sprintf("%d steps, which ended %d episodes", steps, episodes)
}
