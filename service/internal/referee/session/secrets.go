package session

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	idAlphabet = "abcdefghijklmnopqrstuvwxyz234567"
	idLength   = 26 // 128 bits
)

var idEncoding = base32.NewEncoding(idAlphabet).WithPadding(base32.NoPadding)

// DeriveID makes a session's id from a secret that a retry of the call also has. The
// store's "insert if absent" then makes creating and restarting idempotent.
func DeriveID(purpose, secret string) string {
	return idEncoding.EncodeToString(digest(purpose, secret))
}

// NewID returns an id that no session has.
func NewID() string { return DeriveID("new", rand.Text()) }

func isID(id string) bool { return len(id) == idLength && strings.Trim(id, idAlphabet) == "" }

// requestKey scopes a request id to a seat. It is a hash, because anyone who knows the
// request id of a join can get the seat's token.
func requestKey(seat engines.Seat, requestID string) []byte {
	if requestID == "" {
		return nil
	}
	return digest(strconv.Itoa(int(seat)), requestID)
}

func digest(scope, text string) []byte {
	sum := sha256.Sum256([]byte(scope + "\x00" + text))
	return sum[:16]
}

// secretRequestID checks and normalizes a request id that must be unguessable, because
// repeating the request returns tokens.
func secretRequestID(requestID string) (string, error) {
	if requestID == "" {
		return "", nil
	}
	parsed, err := uuid.Parse(strings.TrimSpace(requestID))
	if err != nil || parsed == uuid.Nil {
		return "", refusal.Invalid("requestId", "must be a random UUID here, because whoever repeats it is given the tokens")
	}
	return parsed.String(), nil
}

func randomHex(bytes int) string {
	random := make([]byte, bytes)
	rand.Read(random)
	return hex.EncodeToString(random)
}
