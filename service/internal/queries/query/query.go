// Package query answers whatever spans sessions: it lists them (list.go) and
// streams their changes (feed.go). It only reads.
package query

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/service/internal/referee/session"
	"github.com/parlor-games/parlor/service/internal/store"
)

// Queries reads one store. It is safe for concurrent use.
type Queries struct {
	store   store.Store
	referee *session.Referee
	log     *zap.Logger
	// sealer encrypts page tokens, which may hold the id of a session that was skipped.
	sealer cipher.AEAD
	hub    *hub
}

// New returns the queries of a store, whose replicas all have the same secret. Feeds get
// no live changes until [Queries.Run].
func New(s store.Store, referee *session.Referee, secret []byte, log *zap.Logger) (*Queries, error) {
	key, err := hkdf.Key(sha256.New, secret, nil, "page tokens", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	return &Queries{store: s, referee: referee, log: log, sealer: sealer, hub: newHub(s)}, err
}
