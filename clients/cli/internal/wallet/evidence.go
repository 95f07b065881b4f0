package wallet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Commitment returns the one saved for a session, or "".
func (w Wallet) Commitment(id string) (string, error) {
	content, err := w.read(fileOf(id, ".commitment"))
	return strings.TrimSpace(string(content)), err
}

// A commitment binds a server to its seed, but not to its history: it could deal one game,
// and later report another that follows from the same seed. So the wallet keeps the steps
// that a player saw, and verify looks for them in the history.

const seenSuffix = ".seen"

// Witness adds steps to those that were seen of a session. Each is a line of quoted
// base64: the binary form keeps the fields of a newer server, and the quotes tell
// a whole line from one that was cut off.
func (w Wallet) Witness(id string, steps []*parlorv1.Step) error {
	if w.folder == "" {
		return errNoFolder
	}
	var lines bytes.Buffer
	for _, step := range steps {
		encoded, err := proto.Marshal(step)
		if err == nil {
			err = json.NewEncoder(&lines).Encode(encoded)
		}
		if err != nil {
			return err
		}
	}
	file, err := os.OpenFile(filepath.Join(w.folder, fileOf(id, seenSuffix)), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes()) // in one piece, since another terminal may add to it too
	return errors.Join(err, file.Close())
}

// Seen returns the steps that were seen of a session, less any that a crash cut off.
func (w Wallet) Seen(id string) ([]*parlorv1.Step, error) {
	content, err := w.read(fileOf(id, seenSuffix))
	var steps []*parlorv1.Step
	for line := range bytes.Lines(content) {
		var encoded []byte
		if step := new(parlorv1.Step); json.Unmarshal(line, &encoded) == nil && proto.Unmarshal(encoded, step) == nil {
			steps = append(steps, step)
		}
	}
	return steps, err
}

// CheckSeen checks that a history contains all that was seen. It may contain more, since
// secrets are revealed at the end. It returns how many of its steps were seen.
func CheckSeen(seen, history []*parlorv1.Step) (int, error) {
	versions := map[int32]bool{}
	for _, step := range seen {
		if told := ordinal.At(history, step.GetVersion()); told == nil || !tells(told, step) {
			return 0, fmt.Errorf("step %d is not the one that was seen here during the game", step.GetVersion())
		}
		versions[step.GetVersion()] = true
	}
	return len(versions), nil
}

func tells(told, seen *parlorv1.Step) bool {
	rest := told.GetEvents()
	for _, event := range seen.GetEvents() {
		i := slices.IndexFunc(rest, func(other *parlorv1.Event) bool { return proto.Equal(other, event) })
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return told.GetSeat() == seen.GetSeat() && (seen.GetAction() == nil || proto.Equal(told.GetAction(), seen.GetAction()))
}
