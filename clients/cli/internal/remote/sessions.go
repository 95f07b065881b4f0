package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/goclient"
	"github.com/parlor-games/parlor/internal/gamename"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	idLength = 26
	// shortestPrefix keeps a typo from matching some session by chance.
	shortestPrefix = 4
)

// ResolveID reads an id, a link to a session, or the start of a known id. What matches
// no known id is left for the server to refuse.
func (s *Server) ResolveID(ctx context.Context, text string) (string, error) {
	id := parse.ID(text)
	if len(id) < shortestPrefix || len(id) >= idLength {
		return id, nil
	}
	known, err := s.knownIDs(ctx)
	if err != nil {
		return "", err
	}
	switch known = slices.DeleteFunc(known, func(other string) bool { return !strings.HasPrefix(other, strings.ToLower(id)) }); len(known) {
	case 0:
		return id, nil
	case 1:
		return known[0], nil
	}
	return "", refusal.InvalidRequest(fmt.Errorf("%d sessions start with %s, such as %s and %s; give more of the id", len(known), id, known[0], known[1]))
}

// knownIDs returns those in the wallet, the newest that the caller may list, and the
// newest of the player's own, which a busy lobby would otherwise crowd out.
func (s *Server) knownIDs(ctx context.Context) (ids []string, err error) {
	for _, ticket := range s.Tickets("") {
		ids = append(ids, ticket.ID)
	}
	for _, owner := range slices.Compact([]string{"", s.Player.ID}) {
		page, err := s.ListSessions(ctx, &parlorv1.ListSessionsRequest{PlayerId: owner, PageSize: 1000}, goclient.Token(s.ListingToken(owner)))
		if err != nil {
			return nil, err
		}
		for _, session := range page.GetSessions() {
			ids = append(ids, session.GetId())
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// Sessions joins pages into one of up to limit sessions.
func (s *Server) Sessions(ctx context.Context, request *parlorv1.ListSessionsRequest, limit int32) (*parlorv1.ListSessionsResponse, error) {
	found := &parlorv1.ListSessionsResponse{}
	for request.PageSize = limit; request.PageSize > 0; request.PageSize = limit - int32(len(found.Sessions)) {
		page, err := s.ListSessions(ctx, request, goclient.Token(s.ListingToken(request.GetPlayerId())))
		if err != nil {
			return nil, err
		}
		found.Sessions, found.NextPageToken = append(found.Sessions, page.GetSessions()...), page.GetNextPageToken()
		if request.PageToken = page.GetNextPageToken(); request.PageToken == "" {
			break
		}
	}
	return found, nil
}

// ErrNoGame is for a name that none of the server's games has.
var ErrNoGame = errors.New("this server has no such game")

// Game returns the server's entry for a game, by its id or its name as people type it.
func (s *Server) Game(ctx context.Context, name string) (*parlorv1.Game, error) {
	catalog, err := s.ListGames(ctx, &parlorv1.ListGamesRequest{})
	for _, game := range catalog.GetGames() {
		if gamename.Means(name, game.GetId()) {
			return game, nil
		}
	}
	return nil, cmp.Or(err, ErrNoGame)
}

// Session returns a session as the holder of a token sees it.
func (s *Server) Session(ctx context.Context, id, token string) (*parlorv1.Session, error) {
	got, err := s.GetSession(ctx, &parlorv1.GetSessionRequest{Id: id}, goclient.Token(token))
	return got.GetSession(), err
}
