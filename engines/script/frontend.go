package script

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/adapter"
)

// The driver's answers that are not JSON. A refusal's message follows its prefix.
const (
	unlistedAnswer = "unlisted"
	refusalPrefix  = "refused\n"
)

// frontEnd is an [adapter.FrontEnd] in which each method is one operation of driver/driver.ts.
type frontEnd struct {
	pool    *Pool
	program *program
}

func (f *frontEnd) call(random *rand.Rand, args ...any) (string, error) {
	return f.pool.call(f.program, random, args...)
}

// callFor runs an operation whose answer is one value.
func callFor[T any](f *frontEnd, args ...any) (value T, err error) {
	answer, err := f.call(nil, args...)
	if err == nil {
		err = json.Unmarshal([]byte(answer), &value)
	}
	return value, err
}

// callForPosition runs an operation whose answer is a position.
func (f *frontEnd) callForPosition(random *rand.Rand, args ...any) (adapter.Position, error) {
	answer, err := f.call(random, args...)
	if err != nil {
		return adapter.Position{}, err
	}
	return readPosition(linesOf(answer))
}

func linesOf(answer string) [][]byte { return bytes.Split([]byte(answer), []byte("\n")) }

func readPosition(lines [][]byte) (adapter.Position, error) {
	position := adapter.Position{State: lines[1], Views: lines[2:]}
	err := json.Unmarshal(lines[0], &position.Status)
	return position, err
}

func (f *frontEnd) Configure(given []byte) ([]byte, error) {
	answer, err := f.call(nil, "configure", string(given))
	if message, refused := strings.CutPrefix(answer, refusalPrefix); refused {
		return nil, engines.InvalidConfig("", "%s", oneLine(message))
	}
	return []byte(answer), err
}

func (f *frontEnd) Start(config []byte, seats int, random *rand.Rand) (adapter.Position, error) {
	return f.callForPosition(random, "start", string(config), seats)
}

func (f *frontEnd) Apply(move adapter.Move) (played adapter.Played, err error) {
	operation := "apply"
	if move.Parse {
		operation = "parse"
	}
	answer, err := f.call(move.Random, operation, string(move.State), move.Seat, move.Name)
	switch message, refused := strings.CutPrefix(answer, refusalPrefix); {
	case err != nil:
		return played, err
	case refused:
		return played, engines.InvalidAction("move", "%s", oneLine(message))
	case answer == unlistedAnswer:
		return played, adapter.ErrUnlisted
	}

	lines := linesOf(answer)
	var events []struct {
		Only int
		Text string
		Data json.RawMessage
	}
	if err := json.Unmarshal(lines[1], &events); err != nil {
		return played, err
	}
	played.Data = lines[0]
	played.Position, err = readPosition(lines[2:])
	for _, event := range events {
		if seats := len(played.Scores); event.Only > seats {
			return played, fmt.Errorf("%s: apply whispered to seat %d, but the seats are 1 to %d", f.program.file(), event.Only, seats)
		}
		played.Events = append(played.Events, adapter.Event{Only: event.Only, Text: event.Text, Data: event.Data})
	}
	return played, err
}

func (f *frontEnd) Actions(view []byte, seat int) ([]adapter.Action, error) {
	return f.list("actions", string(view), seat)
}

func (f *frontEnd) AllActions(config []byte, seats int) ([]adapter.Action, error) {
	return f.list("allActions", string(config), seats)
}

func (f *frontEnd) list(args ...any) ([]adapter.Action, error) {
	listed, err := callFor[[]struct {
		Name string
		Data json.RawMessage
	}](f, args...)
	actions := make([]adapter.Action, len(listed))
	for i, action := range listed {
		actions[i] = adapter.Action{Name: action.Name, Data: action.Data}
	}
	return actions, err
}

func (*frontEnd) Draw([]byte, int) (string, bool, error) { return "", false, nil }

func (f *frontEnd) Rate(view []byte, seat int) ([]float64, error) {
	return callFor[[]float64](f, "rate", string(view), seat)
}

func (f *frontEnd) Illustrate(view []byte, seat int, canAct bool) (engines.Illustration, error) {
	answer, err := f.call(nil, "illustrate", string(view), seat, canAct)
	if err != nil {
		return engines.Illustration{}, err
	}
	drawn, err := readIllustration(answer)
	if err != nil {
		return drawn, fmt.Errorf("%s: in the board, %w", f.program.file(), err)
	}
	return drawn, nil
}

func (f *frontEnd) Guess(view []byte, seat int, random *rand.Rand) (adapter.Position, error) {
	return f.callForPosition(random, "guess", string(view), seat)
}

func (f *frontEnd) Observe(view []byte, seat int) ([]byte, error) {
	return callFor[[]byte](f, "observe", string(view), seat)
}
