package session

import (
	"context"
	"errors"

	"github.com/parlor-games/parlor/service/internal/store"
)

// Delete removes a session and ends its streams.
func (r *Referee) Delete(ctx context.Context, id string) error {
	if !isID(id) {
		return errNoSession
	}
	return r.delete(ctx, id, 0)
}

func (r *Referee) delete(ctx context.Context, id string, ifVersion int) error {
	err := r.store.Delete(ctx, id, ifVersion)
	r.invalidate(store.Change{ID: id})
	if errors.Is(err, store.ErrNotFound) {
		return errNoSession
	}
	return err
}
