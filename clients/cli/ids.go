package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const (
	idLength = 26
	// shortestPrefix keeps a typo from matching some session by chance.
	shortestPrefix = 4
)

// withID makes a command of a function that needs the server and one session's id.
func (a *app) withID(run func(ctx context.Context, id string) error) func(*cobra.Command, []string) error {
	return a.online(func(ctx context.Context, args []string) error {
		id, err := a.resolveID(ctx, at(args, 1))
		if err != nil {
			return err
		}
		return run(ctx, id)
	})
}

// resolveID reads an id, a link to a session, or the start of a known id. What matches
// no known id is left for the server to refuse.
func (a *app) resolveID(ctx context.Context, text string) (string, error) {
	id := parseID(text)
	if len(id) < shortestPrefix || len(id) >= idLength {
		return id, nil
	}
	known, err := a.knownIDs(ctx)
	if err != nil {
		return "", err
	}
	switch known = slices.DeleteFunc(known, func(other string) bool { return !strings.HasPrefix(other, strings.ToLower(id)) }); len(known) {
	case 0:
		return id, nil
	case 1:
		return known[0], nil
	}
	return "", invalidRequest(fmt.Errorf("%d sessions start with %s, such as %s and %s; give more of the id", len(known), id, known[0], known[1]))
}

// knownIDs returns those in the wallet, the newest that the caller may list, and the
// newest of the player's own, which a busy lobby would otherwise crowd out.
func (a *app) knownIDs(ctx context.Context) (ids []string, err error) {
	for _, ticket := range a.ticketsHere("") {
		ids = append(ids, ticket.ID)
	}
	for _, owner := range slices.Compact([]string{"", a.player.id}) {
		page, err := a.client.ListSessions(ctx, &parlorv1.ListSessionsRequest{PlayerId: owner, PageSize: 1000}, goclient.Token(a.listingToken(owner)))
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

// completeIDs offers a shell the sessions that the user has played.
func (a *app) completeIDs(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, ticket := range a.tickets("") {
			ids = append(ids, scrub(ticket.ID))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
