package session

import (
	"context"
	"errors"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/internal/gamename"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/refusal"
	"github.com/parlor-games/parlor/service/internal/store"
)

// List returns a page of the lobby, with the unlisted sessions if the caller may see them.
func (r *Referee) List(ctx context.Context, request *parlorv1.ListSessionsRequest, unlisted bool) (*parlorv1.ListSessionsResponse, error) {
	gameID, err := r.findGame(request.Game)
	if err != nil {
		return nil, err
	}
	query := store.Query{Game: gameID, Status: int(request.Status), Unlisted: unlisted}
	var created int64
	size, err := readPage(request.PageSize, request.PageToken, "sessions", &created, &query.After.ID)
	if err != nil {
		return nil, err
	}
	if request.PageToken != "" {
		if !isID(query.After.ID) || created < 0 || created > time.Now().AddDate(1, 0, 0).UnixMicro() {
			return nil, errPageToken
		}
		query.After.CreateTime = time.UnixMicro(created)
	}

	query.Limit = size + 1 // one more, to learn whether there is another page
	records, err := r.store.List(ctx, query)
	if err != nil {
		return nil, err
	}
	response := new(parlorv1.ListSessionsResponse)
	if len(records) > size {
		records = records[:size]
		last := records[size-1]
		response.NextPageToken = pageToken("sessions", last.CreateTime.UnixMicro(), last.ID)
	}
	for _, record := range records {
		s, err := r.decode(record)
		if err != nil {
			// As when a newer replica has a game that we lack. The rest of the lobby is good.
			r.options.Log.Warn("a session is left out of the lobby", zap.Error(err))
			continue
		}
		response.Sessions = append(response.Sessions, s.summary())
	}
	return response, nil
}

// findGame returns the id of the game that name means. No name is no game.
func (r *Referee) findGame(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	for id := range r.games {
		if gamename.Means(name, id) {
			return id, nil
		}
	}
	return "", refusal.Invalid("game", "there is no game %.64q; the games are %s", name, r.gameNames(strings.Clone))
}

// Delete removes a session and ends its streams.
func (r *Referee) Delete(ctx context.Context, id string) error {
	if !isID(id) {
		return errNoSession
	}
	return r.delete(ctx, id, 0)
}

func (r *Referee) delete(ctx context.Context, id string, ifVersion int) error {
	err := r.store.Delete(ctx, id, ifVersion)
	r.feeds.invalidate(store.Change{ID: id})
	if errors.Is(err, store.ErrNotFound) {
		return errNoSession
	}
	return err
}
