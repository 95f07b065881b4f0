// Package library has the games that a server referees: those compiled in, and scripts.
//
// A script's bundle is stored under its digest when a session first uses it. So a session
// keeps its rules on any replica, whatever becomes of the script's file.
package library

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/base/lru"
	"github.com/parlor-games/parlor/service/internal/store"
)

// maxBundleBytes bounds the bundles that are kept in memory, beside those on offer.
const maxBundleBytes = 32 << 20

// ErrNoBundle says that the store has no bundle with a digest.
var ErrNoBundle = errors.New("the store lacks the bundle")

// Game is a game with the bundle that it comes from, if any.
type Game struct {
	*engines.Game
	// Digest is the hex SHA-256 of a script's bundle; it is empty for a game that is compiled in.
	Digest string

	code []byte
	// stored is set once the store is known to have the bundle.
	stored atomic.Bool
}

// Library is safe for concurrent use.
type Library struct {
	store    store.Store
	load     func(code []byte) (*engines.Game, error)
	compiled []*Game
	// offered are the games for new sessions.
	offered  atomic.Pointer[[]*Game]
	byDigest *lru.Cache[*Game]
	loading  singleflight.Group
}

// New returns a library of games that are compiled in. It makes games of bundles with load.
func New(compiled []*engines.Game, s store.Store, load func(code []byte) (*engines.Game, error)) *Library {
	l := &Library{store: s, load: load, byDigest: lru.New[*Game](maxBundleBytes)}
	for _, game := range compiled {
		l.compiled = append(l.compiled, &Game{Game: game})
	}
	l.Offer(nil)
	return l
}

// Games returns the games for new sessions. The slice must not be changed.
func (l *Library) Games() []*Game { return *l.offered.Load() }

// Rules is [Library.Games] without their bundles.
func (l *Library) Rules() (games []*engines.Game) {
	for _, game := range l.Games() {
		games = append(games, game.Game)
	}
	return games
}

// Newest returns the game that a new session with this id gets, or nil.
func (l *Library) Newest(id string) *Game {
	return find(l.Games(), func(g *Game) bool { return g.Info().ID == id })
}

func find(games []*Game, matches func(*Game) bool) *Game {
	if i := slices.IndexFunc(games, matches); i >= 0 {
		return games[i]
	}
	return nil
}

// Load makes a game of a bundle.
func (l *Library) Load(code []byte) (*Game, error) {
	game, err := l.load(code)
	if err != nil {
		return nil, err
	}
	return &Game{Game: game, Digest: store.BundleDigest(code), code: code}, nil
}

// Offer replaces the scripts that new sessions get.
func (l *Library) Offer(scripts []*Game) { l.offered.Store(new(slices.Concat(l.compiled, scripts))) }

// Keep stores a script's bundle. It must have succeeded before a session with that digest is stored.
func (l *Library) Keep(ctx context.Context, game *Game) error {
	if game.Digest == "" || game.stored.Load() {
		return nil
	}
	// A conflict means that the bundle is there already.
	if err := l.store.Swap(ctx, store.BundlePrefix+game.Digest, nil, game.code); err != nil && !errors.Is(err, store.ErrConflict) {
		return err
	}
	game.stored.Store(true)
	return nil
}

// ByDigest returns the game of a stored bundle.
func (l *Library) ByDigest(digest string) (*Game, error) {
	if game := find(l.Games(), func(g *Game) bool { return g.Digest == digest }); game != nil {
		return game, nil
	}
	if game := l.byDigest.Get(digest); game != nil {
		return game, nil
	}
	game, err, _ := l.loading.Do(digest, func() (any, error) {
		// Callers share this work, so none of them may cancel it. The store has its own time limit.
		code, err := l.store.Value(context.Background(), store.BundlePrefix+digest)
		switch {
		case err != nil:
			return nil, err
		case code == nil:
			return nil, ErrNoBundle
		case store.BundleDigest(code) != digest:
			return nil, fmt.Errorf("%w: the bundle %s has another digest", store.ErrDamaged, digest)
		}
		game, err := l.Load(code)
		if err == nil {
			game.stored.Store(true)
			l.byDigest.Add(digest, game, lru.HeapBytes(0)+len(code))
		}
		return game, err
	})
	if err != nil {
		return nil, err
	}
	return game.(*Game), nil
}

// Code returns the game's bundle; nil for a game that is compiled in.
func (g *Game) Code() []byte { return g.code }
