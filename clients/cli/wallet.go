package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// wallet is the folder that keeps, for the user's eyes alone, the seat tokens, the
// seed commitment and the steps seen of each session.
type wallet string

// ticket is the seats that one screen holds in a session. Two terminals of one
// user may each hold their own.
type ticket struct {
	endpoint
	ID     string           `json:"id"`
	Tokens map[int32]string `json:"tokens"`
	Over   bool             `json:"over"`
	Saved  time.Time        `json:"saved"`
	// Model is set for a seat that a language model took through parlor mcp.
	Model bool `json:"model,omitempty"`
}

// seats returns the ticket's seats in order.
func (t ticket) seats() []int32 { return slices.Sorted(maps.Keys(t.Tokens)) }

func (t ticket) firstToken() string { return t.Tokens[t.seats()[0]] }

// mayReceive reports whether the server in use may be sent a secret that came from an
// endpoint: only if it is the same, and reached no less safely.
func (a *app) mayReceive(from endpoint) bool { return from.Server == a.Server && (a.TLS || !from.TLS) }

// ticketsHere returns those of [app.tickets] whose tokens may be sent to the server in use.
func (a *app) ticketsHere(id string) []ticket {
	return slices.DeleteFunc(a.tickets(id), func(t ticket) bool { return !a.mayReceive(t.endpoint) })
}

func (a *app) wallet() (wallet, error) {
	folder := a.configDir
	if folder == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("%w; name a folder for seat tokens with --config-dir", err)
		}
		folder = filepath.Join(config, "parlor")
	}
	return wallet(filepath.Join(folder, "sessions")), nil
}

// checkWallet makes sure that a token can be kept, before a seat is taken.
func (a *app) checkWallet() error {
	w, err := a.wallet()
	if err != nil {
		return err
	}
	if err := w.write(filepath.Join(string(w), "README"), []byte("These files hold the tokens of your seats. Keep them secret.\n")); err != nil {
		return fmt.Errorf("cannot keep seat tokens: %w; name another folder with --config-dir", err)
	}
	return nil
}

// path names a file about a session. The id is the server's text, and must not
// lead out of the folder.
func (w wallet) path(id, suffix string) string {
	return filepath.Join(string(w), url.QueryEscape(id)+suffix)
}

// write replaces a file atomically, with one that only the user can read.
func (w wallet) write(path string, content []byte) error {
	if err := os.MkdirAll(string(w), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(w), "new-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// keep saves a ticket, if it has seats. It also saves the session's commitment,
// if this is the first sight of it and the seed is still secret.
func (a *app) keep(t ticket, session *parlorv1.Session) error {
	w, err := a.wallet()
	if err != nil {
		return err
	}
	t.Over, t.Saved = session.GetStatus() == parlorv1.Session_FINISHED, time.Now()
	if seats := t.seats(); len(seats) > 0 {
		content, err := json.Marshal(t)
		if err != nil {
			return err
		}
		if err := w.write(w.path(t.ID, fmt.Sprintf(".seat%d.json", seats[0])), content); err != nil {
			return err
		}
	}
	if saved, err := w.commitment(t.ID); err != nil || saved != "" || t.Over {
		return err
	}
	return w.write(w.path(t.ID, ".commitment"), []byte(session.GetSeedCommitment()+"\n"))
}

// commitment returns the one saved for a session, or "".
func (w wallet) commitment(id string) (string, error) {
	content, err := os.ReadFile(w.path(id, ".commitment"))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(content)), err
}

// tickets returns those of one session or, given "", of all, the last used first.
// A file that cannot be read costs only its own game.
func (w wallet) tickets(id string) []ticket {
	entries, _ := os.ReadDir(string(w))
	var found []ticket
	for _, entry := range entries {
		path := filepath.Join(string(w), entry.Name())
		if filepath.Ext(path) != ".json" || id != "" && !strings.HasPrefix(path, w.path(id, ".seat")) {
			continue
		}
		var t ticket
		if content, err := os.ReadFile(path); err == nil && json.Unmarshal(content, &t) == nil && len(t.Tokens) > 0 {
			found = append(found, t)
		}
	}
	slices.SortFunc(found, func(a, b ticket) int { return b.Saved.Compare(a.Saved) })
	return found
}

// tickets is [wallet.tickets] for a user who may have no wallet.
func (a *app) tickets(id string) []ticket {
	if w, err := a.wallet(); err == nil {
		return w.tickets(id)
	}
	return nil
}
