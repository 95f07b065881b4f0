package cli

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// longEnough is the least life that a guest's token needs to see a match through.
const longEnough = 24 * time.Hour

// guest is what the wallet keeps of a guest. Each has a file of its own: servers with
// different stores may take turns at one address, and each refuses the others' guests.
type guest struct {
	endpoint
	Token string    `json:"token"`
	Saved time.Time `json:"saved"`

	path string
}

// guestToken returns a fresh token of the guest that has a name on this server, so that
// their results add up from one match to the next.
func (a *app) guestToken(ctx context.Context, name string) (string, error) {
	w, err := a.wallet()
	if err != nil {
		return "", err
	}
	prefix := fmt.Sprintf("%.8x", sha256.Sum256([]byte(a.Server+" "+name)))
	request := &parlorv1.IssueTokenRequest{Name: name}
	for _, kept := range w.guests(prefix) {
		if !a.mayReceive(kept.endpoint) {
			continue
		}
		issued, err := a.client.IssueToken(ctx, request, goclient.Token(kept.Token))
		switch {
		case goclient.Reason(err) == parlorv1.Error_TOKEN_INVALID.String(): // it has expired, or is another store's
		case err != nil:
			return "", err
		case a.apiKey != "" && time.Until(issued.GetExpireTime().AsTime()) < longEnough:
			// A server with a key extends no guest's token, but the key can make a new guest.
		default:
			return issued.GetToken(), a.keepGuest(w, kept.path, issued)
		}
	}
	issued, err := a.client.IssueToken(ctx, request)
	if goclient.Reason(err) == parlorv1.Error_API_KEY_INVALID.String() && a.apiKey == "" {
		return "", errors.New("this server takes no guests; give the --token that its operator handed you")
	} else if err != nil {
		return "", err
	}
	return issued.GetToken(), a.keepGuest(w, w.path(prefix+"."+issued.GetPlayerId(), ".guest"), issued)
}

func (a *app) keepGuest(w wallet, path string, issued *parlorv1.IssueTokenResponse) error {
	content, err := json.Marshal(guest{endpoint: a.endpoint, Token: issued.GetToken(), Saved: time.Now()})
	if err != nil {
		return err
	}
	return w.write(path, content)
}

// guests returns those whose files' names have a prefix, the last used first.
func (w wallet) guests(prefix string) []guest {
	entries, _ := os.ReadDir(string(w))
	var found []guest
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix+".") || filepath.Ext(entry.Name()) != ".guest" {
			continue
		}
		g := guest{path: filepath.Join(string(w), entry.Name())}
		if content, err := os.ReadFile(g.path); err == nil && json.Unmarshal(content, &g) == nil && g.Token != "" {
			found = append(found, g)
		}
	}
	slices.SortFunc(found, func(a, b guest) int { return b.Saved.Compare(a.Saved) })
	return found
}
