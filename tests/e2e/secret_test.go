package e2e

import (
	"context"
	"strings"
	"testing"
	"time"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

// guestAtTable returns a guest of a server, and the id of a game in which it is to act.
func guestAtTable(s *server) (guest context.Context, id string) {
	guest = s.withToken(must(s.issue(s.t.Context(), `{}`)).Token)
	return guest, s.createAs(guest, `{"config": {"connectFour": {}}}`).Id
}

func TestGuestsKeepTheirSeatsThroughImportsIntoStoresThatHaveRun(t *testing.T) {
	guests := map[string]context.Context{}
	var archive []byte
	var store string
	for _, store = range []string{t.TempDir(), pgtest.Start(t).URL, t.TempDir()} {
		s := start(t, withStore(store))
		guest, id := guestAtTable(s)
		s.Stop()
		if archive != nil {
			wantEqual(t, "imported", importInto(t, store, archive), service.Imported{Added: len(guests), PlayerSecretDiffers: true})
		}
		guests[id], archive = guest, exportOf(t, store)
	}

	s := start(t, withStore(store))
	for id, guest := range guests {
		must(s.Act(guest, &pb.ActRequest{Id: id, Action: parse[pb.Action](drop("1"))}))
	}
	s.Stop()

	s = start(t, withStore(store), func(c *service.Config) { c.PlayerSecret = strings.Repeat("s", 32) })
	for id, guest := range guests {
		_, err := s.GetSession(guest, &pb.GetSessionRequest{Id: id})
		wantReason(t, err, "TOKEN_INVALID")
	}
}

func TestARunningReplicaAcceptsTheGuestsOfAnImport(t *testing.T) {
	folder, database := t.TempDir(), pgtest.Start(t).URL
	first, replica := start(t, withStore(folder)), start(t, withStore(database))
	guest, id := guestAtTable(first)
	first.Stop()
	importInto(t, database, exportOf(t, folder))
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		_, err := replica.Act(guest, &pb.ActRequest{Id: id, Action: parse[pb.Action](drop("1"))})
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}
