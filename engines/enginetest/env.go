package enginetest

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/training"
)

// checkEnv plays episodes in a [training.Env], and the same seed and actions in a match.
// It checks that both give the same game, and then checks the observations of that game.
func (s Suite[C, S, A]) checkEnv(t tester, c Case[C]) {
	const episodes, leastSeeds, mostSeeds = 8, 3, 50
	if _, ok := s.Game.Encoding(s.start(t, c, "", engines.Table{}).setup.Config, s.Game.Info().DefaultSeats); !ok {
		t.Skip("the game has no encoder")
	}
	spec, err := training.NewSpec(s.Game, c.Config, 0)
	if err != nil {
		t.Fatalf("%v", err)
	}
	shared := sharedMessages(spec)
	for i, message := range shared {
		shared[i] = proto.Clone(message)
	}
	if size := product(spec.Shape); size != len(spec.High) || spec.Meaning == "" {
		t.Fatalf("the shape %v has %d entries, High has %d, and the meaning is %q", spec.Shape, size, len(spec.High), spec.Meaning)
	}

	random, disguised := engines.NewChance(c.Name).Stream("env"), 0
	// Random play may lose a few games before they have a secret to keep.
	for seed := 0; seed < leastSeeds || s.Disguise != nil && disguised == 0 && seed < mostSeeds; seed++ {
		m := newMirror(t, s.Game, spec, fmt.Sprint(seed))
		// Only a game whose episodes are rounds has several in one match.
		for range episodes {
			if m.playEpisode(random); m.match().Over() {
				break
			}
		}
		disguised += s.checkObservations(t, spec, m.record, random)
	}

	if s.Disguise != nil && disguised == 0 {
		t.Errorf("no twin differed from its original, so no observation was checked for secrets")
	}
	if !slices.EqualFunc(shared, sharedMessages(spec), proto.Equal) {
		t.Errorf("playing changed the config or an action, which an environment does not copy")
	}
}

// sharedMessages returns those that all environments of a spec pass to the rules.
func sharedMessages(spec *training.Spec) []proto.Message {
	return append([]proto.Message{spec.Config, spec.Prelude}, spec.Actions...)
}

func product(numbers []int) int {
	result := 1
	for _, n := range numbers {
		result *= n
	}
	return result
}

// mirror is an environment, and the record of a match that gets the same actions.
type mirror struct {
	t    tester
	spec *training.Spec
	env  *training.Env
	// observation and mask are where env writes.
	observation, mask []byte
	// scoreBefore is the first seat's score as the episode began.
	scoreBefore int
	record
}

func newMirror(t tester, game *engines.Game, spec *training.Spec, seed string) *mirror {
	// The buffers start dirty, to catch an entry that is not overwritten.
	m := &mirror{t: t, spec: spec, observation: bytes.Repeat([]byte{255}, len(spec.High)), mask: bytes.Repeat([]byte{1}, len(spec.Actions))}
	m.env = spec.NewEnv(training.Options{Seed: seed, Observation: m.observation, Mask: m.mask})
	m.setup = engines.Setup{Config: proto.Clone(spec.Config), Seats: spec.Seats, Seed: seed + "/0"}
	var err error
	if m.start, err = game.Start(m.setup); err != nil {
		t.Fatalf("%v", err)
	}
	return m
}

func (m *mirror) match() engines.Match { return m.before(len(m.moves)) }

func (m *mirror) act(seat engines.Seat, action proto.Message) {
	m.t.Helper()
	after, effect, err := m.match().Act(seat, action)
	if err != nil {
		m.t.Fatalf("seed %q: the environment took {%v}, and the match does not: %v", m.setup.Seed, action, err)
	}
	m.moves = append(m.moves, engines.Move{Seat: seat, Action: action, Effect: effect, After: after})
}

// playEpisode plays legal actions at random, to the end of an episode.
func (m *mirror) playEpisode(random *rand.Rand) {
	m.reset()
	for ended := false; !ended; {
		ended = m.step(m.demandTrueMask(), random)
	}
}

func (m *mirror) reset() {
	if err := m.env.Reset(m.t.Context()); err != nil {
		m.t.Fatalf("%v", err)
	}
	m.scoreBefore = m.match().Standings()[0].Score
	for seat := 1; m.spec.Prelude != nil && seat <= m.spec.Seats; seat++ {
		m.act(engines.Seat(seat), m.spec.Prelude)
	}
}

// demandTrueMask tries every action in the match, and returns the numbers of those that are legal.
func (m *mirror) demandTrueMask() (legal []int) {
	match, seat := m.match(), m.env.Seat()
	for number, action := range m.spec.Actions {
		if action == nil {
			if slices.Contains(match.MayAct(), seat) {
				legal = append(legal, number)
			}
		} else if _, _, err := match.Act(seat, action); err == nil {
			legal = append(legal, number)
		}
	}
	want := legal
	if len(legal) == 0 {
		want = []int{0}
	}
	if !slices.Equal(m.masked(), want) {
		m.t.Fatalf("at {%v} the mask is %v, but the legal actions are %v", m.env.View(), m.mask, want)
	}
	return legal
}

// masked returns the numbers of the actions that the mask allows.
func (m *mirror) masked() (numbers []int) {
	for number, entry := range m.mask {
		if entry == 1 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// step plays one of the legal actions in both games, and reports whether the episode ended.
// Without any, the episode is decided already, and action 0 collects its rewards.
func (m *mirror) step(legal []int, random *rand.Rand) (ended bool) {
	m.demandSameGame()
	seat, number, rewards := m.env.Seat(), 0, make([]float64, m.spec.Seats)
	if len(legal) > 0 {
		number = pick(random, legal)
	}
	ending, err := m.env.Step(m.t.Context(), number, rewards)
	if err != nil || ending == training.Illegal {
		m.t.Fatalf("the legal action %d has the ending %d, and the error %v", number, ending, err)
	}
	if action := m.spec.Actions[number]; len(legal) > 0 && action != nil {
		m.act(seat, action)
	}
	if ending == training.Terminated {
		m.demandSameGame()
		m.demandRewards(rewards)
	}
	return ending != training.NotEnded
}

// demandSameGame compares the two games as the caller's seat knows them.
func (m *mirror) demandSameGame() {
	m.t.Helper()
	seat, observation := m.env.Seat(), m.observation
	if want := m.match().View(seat); !proto.Equal(m.env.View(), want) {
		m.t.Fatalf("seed %q: the environment shows {%v}, and the match {%v}", m.setup.Seed, m.env.View(), want)
	}
	if want := observe(m.spec, m.match(), m.moves, seat); !bytes.Equal(observation, want) {
		m.t.Fatalf("the environment observes %v, and the match %v", observation, want)
	}
	for i, entry := range observation {
		if entry > m.spec.High[i] {
			m.t.Fatalf("entry %d of the observation is %d, and its highest is %d", i, entry, m.spec.High[i])
		}
	}
}

func (m *mirror) demandRewards(rewards []float64) {
	m.t.Helper()
	for i, standing := range m.match().Standings() {
		won, lost := standing.Result == engines.Win, standing.Result == engines.Loss
		if m.spec.Round != nil {
			won, lost = standing.Score > m.scoreBefore, standing.Score < m.scoreBefore
		}
		if won != (rewards[i] > 0) || lost != (rewards[i] < 0) {
			m.t.Fatalf("seat %d has the reward %v, and the standing %+v", i+1, rewards[i], standing)
		}
	}
}

// checkObservations checks that a move changes its seat's observation, and that a
// disguise changes nobody's. It returns how many disguises changed the state.
func (s Suite[C, S, A]) checkObservations(t tester, spec *training.Spec, game record, random *rand.Rand) (disguised int) {
	for i, move := range game.moves {
		if move.Action == spec.Prelude {
			continue
		}
		if after := observe(spec, move.After, game.moves[:i+1], move.Seat); bytes.Equal(after, observe(spec, game.before(i), game.moves[:i], move.Seat)) {
			t.Fatalf("seed %q: the observation %v is the same after {%v}", game.setup.Seed, after, move.Action)
		}
		if s.Disguise == nil || move.After.Over() {
			continue
		}
		for _, seat := range game.viewers()[1:] {
			twin, action := s.twinOf(t, game, i, seat, random)
			twin, effect, err := twin.Act(move.Seat, action)
			if err != nil {
				t.Fatalf("%v", err)
			}
			twinMoves := append(slices.Clone(game.moves[:i]), engines.Move{Effect: effect})
			if a, b := observe(spec, move.After, game.moves[:i+1], seat), observe(spec, twin, twinMoves, seat); !bytes.Equal(a, b) {
				t.Fatalf("seed %q, move %d: seat %d can tell the observations apart:\n%v\n%v", game.setup.Seed, i+1, seat, a, b)
			}
			if !bytes.Equal(snapshot(t, twin).State, snapshot(t, move.After).State) {
				disguised++
			}
		}
	}
	return disguised
}

// observe returns a seat's observation of the match that the moves led to.
func observe(spec *training.Spec, match engines.Match, moves []engines.Move, seat engines.Seat) []byte {
	observation := make([]byte, len(spec.High))
	for _, move := range moves {
		if spec.Remember == nil {
			break
		}
		var seen []proto.Message
		for _, event := range visible(move.Effect.Events, seat) {
			seen = append(seen, event.Payload)
		}
		if len(seen) > 0 {
			spec.Remember(seat, seen, observation)
		}
	}
	spec.Observe(seat, match.View(seat), observation, make([]byte, len(spec.Actions)))
	return observation
}
