package wallet

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Ticket is the seats that one screen holds in a session. Two terminals of one
// user may each hold their own.
type Ticket struct {
	Endpoint
	ID     string           `json:"id"`
	Tokens map[int32]string `json:"tokens"`
	Over   bool             `json:"over"`
	Saved  time.Time        `json:"saved"`
	// Model is set for a seat that a language model took through parlor mcp.
	Model bool `json:"model,omitempty"`
}

// Seats returns the ticket's seats in order.
func (t Ticket) Seats() []int32 { return slices.Sorted(maps.Keys(t.Tokens)) }

// FirstToken returns the token of the ticket's first seat.
func (t Ticket) FirstToken() string { return t.Tokens[t.Seats()[0]] }

// Keep saves a ticket, if it has seats. It also saves the session's commitment, if this
// is the first sight of it and the seed is still secret.
func (w Wallet) Keep(t Ticket, session *parlorv1.Session) error {
	t.Over, t.Saved = session.GetStatus() == parlorv1.Session_FINISHED, time.Now()
	if seats := t.Seats(); len(seats) > 0 {
		if err := w.writeJSON(fileOf(t.ID, fmt.Sprintf(".seat%d.json", seats[0])), t); err != nil {
			return err
		}
	}
	if saved, err := w.Commitment(t.ID); err != nil || saved != "" || t.Over {
		return err
	}
	return w.write(fileOf(t.ID, ".commitment"), []byte(session.GetSeedCommitment()+"\n"))
}

// Tickets returns those of one session or, given "", of all, the last used first.
func (w Wallet) Tickets(id string) []Ticket {
	prefix := ""
	if id != "" {
		prefix = fileOf(id, ".seat")
	}
	found := slices.DeleteFunc(readAll[Ticket](w, prefix, ".json"), func(t Ticket) bool { return len(t.Tokens) == 0 })
	slices.SortFunc(found, func(a, b Ticket) int { return b.Saved.Compare(a.Saved) })
	return found
}

// Guest is a guest's token. Each guest has a file of its own: servers with different
// stores may take turns at one address, and each refuses the others' guests.
type Guest struct {
	Endpoint
	Token string    `json:"token"`
	Saved time.Time `json:"saved"`
}

func guestPrefix(server Endpoint, name string) string {
	return fmt.Sprintf("%.8x.", sha256.Sum256([]byte(server.Server+" "+name)))
}

// KeepGuest saves the token of the guest that has a name on a server.
func (w Wallet) KeepGuest(server Endpoint, name string, issued *parlorv1.IssueTokenResponse) error {
	return w.writeJSON(fileOf(guestPrefix(server, name)+issued.GetPlayerId(), ".guest"), Guest{server, issued.GetToken(), time.Now()})
}

// Guests returns those of a name whose tokens may be sent to a server, the last used first.
func (w Wallet) Guests(server Endpoint, name string) []Guest {
	found := readAll[Guest](w, guestPrefix(server, name), ".guest")
	found = slices.DeleteFunc(found, func(g Guest) bool { return g.Token == "" || !server.MayReceive(g.Endpoint) })
	slices.SortFunc(found, func(a, b Guest) int { return b.Saved.Compare(a.Saved) })
	return found
}

// Join is a request for a seat that got no answer. The seat may have been taken, and only
// the same request is given its token.
type Join struct {
	Endpoint
	Name      string `json:"name"`
	Seat      int32  `json:"seat"`
	RequestID string `json:"requestId"`
}

const joinSuffix = ".joining"

// KeepJoin saves a request for a seat in a session.
func (w Wallet) KeepJoin(id string, join Join) error {
	return w.writeJSON(fileOf(id, joinSuffix), join)
}

// Join returns the request that was saved for a session, if any.
func (w Wallet) Join(id string) (join Join, found bool) {
	content, _ := w.read(fileOf(id, joinSuffix)) // one that cannot be read is not found
	found = json.Unmarshal(content, &join) == nil
	return join, found
}

// DropJoin forgets a request that has been answered. If its file stays, the next join
// gets the same answer again.
func (w Wallet) DropJoin(id string) { _ = os.Remove(filepath.Join(w.folder, fileOf(id, joinSuffix))) }
