package archive

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/service/internal/store"
)

// bundleMark starts the frame of a script's bundle. No session's frame starts so, since its
// first byte is the length of its id.
const bundleMark = 0

// bundleIn returns the bytes of a frame's bundle, if it has one.
func bundleIn(frame []byte) (code []byte, ok bool) {
	if len(frame) < 2 || frame[0] != bundleMark {
		return nil, false
	}
	return frame[1:], true
}

// writeBundles writes those of a store's bundles that it has not written yet. It goes on after
// one that is damaged, and returns the first such error at the end.
func (w *writer) writeBundles(ctx context.Context, from store.Store) (damage error) {
	for after := store.BundlePrefix; ; {
		names, err := from.ValueNames(ctx, after, 100)
		if err != nil {
			return fmt.Errorf("cannot list the scripts' bundles: %w", err)
		}
		for _, name := range names {
			if after = name; !strings.HasPrefix(name, store.BundlePrefix) {
				return damage
			}
			if w.bundles[name] {
				continue
			}
			code, err := from.Value(ctx, name)
			if errors.Is(err, store.ErrDamaged) {
				damage = fmt.Errorf("cannot read %s: %w", name, err)
				continue
			}
			if err == nil {
				err = w.frame(append([]byte{bundleMark}, code...))
			}
			if err != nil {
				return err
			}
			w.bundles[name] = true
		}
		if len(names) == 0 {
			return damage
		}
	}
}

func storeBundle(ctx context.Context, into store.Store, code []byte) error {
	err := into.Swap(ctx, store.BundlePrefix+store.BundleDigest(code), nil, code)
	if err != nil && !errors.Is(err, store.ErrConflict) {
		return fmt.Errorf("cannot store a script's bundle: %w", err)
	}
	return nil
}
