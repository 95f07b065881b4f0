package training_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/custom"
	"github.com/parlor-games/parlor/engines/training"
)

// buzzer is a game of two teams. It is seat 1's turn, but seats 2 and 4 may press first.
type buzzer struct{ Pressed int }

func (b *buzzer) ToAct() []int {
	if b.Pressed != 0 {
		return nil
	}
	return []int{1}
}

func (b *buzzer) Scores() []int {
	scores := make([]int, 4)
	if b.Pressed != 0 {
		scores[b.Pressed-1] = 1
	}
	return scores
}

func (b *buzzer) View(int, bool) *buzzer                   { return b }
func (b *buzzer) Apply(seat int, _ string, _ *custom.Move) { b.Pressed = seat }
func (b *buzzer) Observe(int) []byte                       { return []byte{byte(b.Pressed)} }
func (*buzzer) MayAct() []int                              { return []int{2, 4} }
func (*buzzer) Teams() []int                               { return []int{1, 2, 1, 2} }
func (*buzzer) Actions() []string                          { return []string{"press"} }
func (*buzzer) AllActions() []string                       { return []string{"press"} }

func TestSeatsOutOfTurnAreAskedFirstAndTeamsShareRewards(t *testing.T) {
	const press, wait = 0, 1
	game := custom.DefineWithSecrets(custom.Info{ID: "buzzer", Rules: "Press first.", MinSeats: 4}, func(struct{}, int, *rand.Rand) *buzzer { return new(buzzer) })
	spec, err := training.NewSpec(game, nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		actions []int
		ending  training.Ending
		rewards []float64
	}{
		{[]int{wait, press}, training.Terminated, []float64{-1, 1, -1, 1}},
		{[]int{wait, wait, press}, training.Terminated, []float64{1, -1, 1, -1}},
		{[]int{wait, wait, wait}, training.Illegal, []float64{-1, 1, -1, 1}},
	} {
		mask, rewards, ending := make([]byte, 2), make([]float64, 4), training.NotEnded
		env := spec.NewEnv(training.Options{Observation: make([]byte, 1), Mask: mask})
		if err := env.Reset(t.Context()); err != nil {
			t.Fatal(err)
		}
		for i, action := range c.actions {
			if seat := []int{2, 4, 1}[i]; int(env.Seat()) != seat || mask[press] != 1 || (mask[wait] == 1) != (seat != 1) {
				t.Fatalf("%v: step %d asks seat %d with the mask %v, want seat %d", c.actions, i+1, env.Seat(), mask, seat)
			}
			if ending, err = env.Step(t.Context(), action, rewards); err != nil {
				t.Fatal(err)
			}
		}
		if ending != c.ending || !slices.Equal(rewards, c.rewards) {
			t.Errorf("%v: got the ending %d with %v, want %d with %v", c.actions, ending, rewards, c.ending, c.rewards)
		}
	}
}
