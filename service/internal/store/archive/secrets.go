package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/parlor-games/parlor/service/internal/store"
)

// importedSecrets names the value that lists the player secrets of imported archives.
const importedSecrets = "imported-secrets"

// secrets are the keys of players' tokens.
type secrets struct {
	// own signs new tokens. It is empty if no server has run on the store.
	own []byte
	// imported only verify the tokens that other stores' servers signed.
	imported [][]byte
}

// ImportedSecrets returns the player secrets that imports have brought to a store, other
// than the store's own.
func ImportedSecrets(ctx context.Context, from store.Store) ([][]byte, error) {
	value, err := from.Value(ctx, importedSecrets)
	if err != nil {
		return nil, err
	}
	d := decoder{rest: value}
	list := d.list()
	if !d.done() {
		return nil, fmt.Errorf("%w: the list of imported secrets is malformed", store.ErrDamaged)
	}
	return list, nil
}

// readSecrets returns what it could read even after an error.
func readSecrets(ctx context.Context, from store.Store) (secrets, error) {
	own, ownErr := from.Value(ctx, store.PlayerSecret)
	imported, err := ImportedSecrets(ctx, from)
	if err = errors.Join(ownErr, err); err != nil {
		err = fmt.Errorf("cannot read the player secrets: %w", err)
	}
	return secrets{own, imported}, err
}

// addTo makes a store accept the tokens of all these secrets, and returns how many it
// added to the imported ones. A store that has its own secret goes on signing with it.
func (s secrets) addTo(ctx context.Context, into store.Store) (added int, err error) {
	if err := into.Swap(ctx, store.PlayerSecret, nil, s.own); err != nil && !errors.Is(err, store.ErrConflict) {
		return 0, err
	}
	for {
		stored, err := readSecrets(ctx, into)
		if err != nil {
			return 0, err
		}
		list := stored.imported
		for _, secret := range append([][]byte{s.own}, s.imported...) {
			same := func(other []byte) bool { return bytes.Equal(secret, other) }
			if len(secret) > 0 && !same(stored.own) && !slices.ContainsFunc(list, same) {
				list = append(list, secret)
			}
		}
		err = into.Swap(ctx, importedSecrets, appendList(nil, stored.imported), appendList(nil, list))
		if !errors.Is(err, store.ErrConflict) { // a conflict is another import's write
			return len(list) - len(stored.imported), err
		}
	}
}

func appendList(b []byte, list [][]byte) []byte {
	for _, field := range list {
		b = appendBytes(b, field)
	}
	return b
}

// list reads all the fields that are left.
func (d *decoder) list() (list [][]byte) {
	for !d.failed && len(d.rest) > 0 {
		list = append(list, d.bytes())
	}
	return list
}
