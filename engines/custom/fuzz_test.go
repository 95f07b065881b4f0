package custom_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/internal/plaintext"
)

// menu is a game whose two moves are named by its config. The score says which was played.
type menu struct {
	First, Second string
	Played        int
}

func (m *menu) ToAct() int        { return 1 }
func (m *menu) Actions() []string { return []string{m.First, m.Second} }
func (m *menu) Apply(name string) { m.Played = slices.Index(m.Actions(), name) + 1 }
func (m *menu) Scores() []int     { return []int{m.Played} }

// FuzzMovesAsText demands that each listed move is played by its text, and that any other text is
// refused, or is recorded as a listed move that a retry is recognised as.
func FuzzMovesAsText(f *testing.F) {
	for _, seed := range [][3]string{
		{"b2", "B2", " **b2**."}, {"-1", "1", "I think so.\nMove: -1"}, {"1 2", "12", "(1,2)"},
		{"Move: a", "a", "answer: A"}, {"?", "…", "..."}, {"a  b", "a\tc", `{"move": "a b"}`},
	} {
		f.Add(seed[0], seed[1], seed[2])
	}
	game := custom.Define(custom.Info{ID: "menu", Rules: "Choose.", MinSeats: 1}, func(m menu, _ int) *menu { return &m })
	f.Fuzz(func(t *testing.T, first, second, typed string) {
		config, err := structpb.NewStruct(map[string]any{"First": first, "Second": second})
		if err != nil || len(first+second) > 500 || !utf8.ValidString(typed) {
			return
		}
		match := must(game.Start(engines.Setup{Config: must(game.Configure(config, engines.Table{})), Seats: 1}))
		var listed []proto.Message
		if fault := panicOf(func() { listed = match.Actions(1) }); listed == nil {
			if !strings.Contains(fault, "each needs a name of its own") {
				t.Fatal(fault)
			}
			return
		}
		text, _ := game.Text(config)
		play := func(line string) (played int, err error) {
			action, err := text.Parse(line)
			if err != nil {
				return 0, err
			}
			next, effect, err := match.Act(1, action)
			if err != nil {
				return 0, err
			}
			played = next.Standings()[0].Score
			if played == 0 || !proto.Equal(effect.Action, listed[played-1]) || !text.SameMove(action, effect.Action) {
				t.Fatalf("%q played move %d of %v, recorded as {%v}", line, played, listed, effect.Action)
			}
			return played, nil
		}
		for i, action := range listed {
			if played, err := play(text.Format(action)); played != i+1 {
				t.Fatalf("%q played move %d of %v, %v", text.Format(action), played, listed, err)
			}
		}
		if _, err := play(typed); err != nil {
			refusal, ok := errors.AsType[*engines.Refusal](err)
			if !ok || strings.ContainsFunc(refusal.Message, plaintext.IsControl) || !utf8.ValidString(refusal.Message) {
				t.Fatalf("%q among %v fails with %q", typed, listed, err)
			}
		}
	})
}
