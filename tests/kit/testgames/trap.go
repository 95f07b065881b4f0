package testgames

import (
	"errors"
	"math"
	"runtime"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/custom"
)

// Trap returns a two-seat game in which each move causes the fault that it is named for.
// Code that hangs returns once release is closed.
func Trap(release <-chan struct{}) *engines.Game {
	hang = release
	return custom.Define(custom.Info{ID: "trap", Rules: "Pass or end the game, or type a fault."}, func(config trapConfig, _ int) *trap {
		t := &trap{Turn: 1, Fault: config.Fault}
		t.spring("start")
		return t
	})
}

// hang is not in the state, since that has to be JSON.
var hang <-chan struct{}

type trapConfig struct {
	Fault string `json:"fault"`
}

type trap struct {
	Turn   int
	Fault  string
	Whole  int64
	Real   float64
	Filler string
}

// spring panics or hangs if the fault is such as "panic in apply" or "hang in apply 2".
func (t *trap) spring(place string) {
	switch {
	case strings.HasPrefix(t.Fault, "panic in "+place):
		panic("the trap is sprung")
	case strings.HasPrefix(t.Fault, "hang in "+place):
		<-hang
	}
}

func (t *trap) ToAct() int        { t.spring("toact"); return t.Turn }
func (t *trap) Actions() []string { t.spring("actions"); return []string{"pass", "end"} }
func (t *trap) Scores() []int     { t.spring("scores"); return []int{0, 0} }
func (t *trap) String() string    { t.spring("string"); return t.Fault }

func (t *trap) Board(int) []board.Area { t.spring("board"); return nil }

func (t *trap) Parse(text string) (string, error) {
	if text == "nothing" {
		return "", errors.New("nothing is no move")
	}
	return text, nil
}

func (t *trap) Apply(action string) {
	t.Turn = 3 - t.Turn
	switch action {
	case "pass":
	case "end":
		t.Turn = 0
	case "large":
		t.Whole = 1<<53 + 1
	case "nan":
		t.Real = math.NaN()
	case "grow":
		t.Filler = strings.Repeat("x", 256<<10)
	case "stranger":
		t.Turn = 3
	case "exit":
		runtime.Goexit()
	default:
		t.Fault = action
	}
	t.spring("apply")
}
