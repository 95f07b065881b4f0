package faults

import (
	"net/http"
	"os/exec"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/parlor-games/parlor/clients/goclient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const twoPeople = `{"config":{"connectFour":{}}, "seats":[{},{}]}`

func TestReplicasShareMovesAndLetOneOfTwoRivalsThrough(t *testing.T) {
	begin(t)
	// With no heartbeat to make it look, a watcher hears only what its replica is told.
	d, ctx := deployOnPostgreSQL(t, "--heartbeat=1h"), patient(t)
	players := sitDown(t, twoPeople, d.endpoints...)
	streams, receivers := make([]*stream, 2), make([]receiver, 2)
	for i, e := range d.endpoints {
		streams[i], receivers[i] = players[0].attach(t, e, overGRPC)
	}

	for turn := 0; !streams[0].finished; turn++ {
		player := players[turn%2]
		legal, err := player.actions(ctx)
		must(t, err)

		var racing errgroup.Group
		var answers [2]call
		for i := range answers {
			rival := player.fork(overGRPC)
			rival.endpoints = d.endpoints[i : i+1]
			m := newMove(pick(rival.chance, legal.Actions...))
			m.ifVersion = &legal.Version
			racing.Go(func() (err error) {
				answers[i], err = rival.move(ctx, m)
				return err
			})
		}
		must(t, racing.Wait())
		if refusals := answers[0].refusal + answers[1].refusal; refusals != "VERSION_MISMATCH" {
			t.Fatalf("rivals at version %d were refused with %q and %q; want just one refusal", legal.Version, answers[0].refusal, answers[1].refusal)
		}

		for i, s := range streams {
			for s.cursor() <= legal.Version {
				frame, err := receivers[i]()
				if !answered(err) && ctx.Err() == nil { // PostgreSQL was slow
					receivers[i], err = d.endpoints[i].watch(ctx, overGRPC, player.history.id, s.cursor())
				}
				must(t, err)
				s.take(frame)
			}
		}
	}
	players[0].mustKeepGuarantees(t)
}

func TestServersOutliveTheirDatabase(t *testing.T) {
	begin(t)
	d := deployOnPostgreSQL(t)
	for _, outage := range []struct {
		name  string
		begin func() (end func())
	}{
		{"stopped", func() func() { d.database.Stop(); return d.database.Restart }},
		{"silent", func() func() { return mute(d.links...) }},
	} {
		ctx, e, server := patient(t), d.endpoints[0], d.servers[0].process
		players := sitDown(t, twoPeople, e)
		h := players[0].history
		players[0].mustMove(t, drop(1))
		watcher, watched := h.newStream(overSSE), make(chan error, 1)
		spectator := players[0].fork(overSSE)
		spectator.endpoints = d.endpoints[1:]
		go func() { watched <- spectator.follow(ctx, watcher) }()

		end := outage.begin()
		pending := newMove(drop(2))
		var calling errgroup.Group
		for _, api := range []parlorv1.SessionServiceClient{e.grpc, e.rest} {
			for _, attempt := range []func() (any, error){
				func() (any, error) { return api.GetSession(ctx, &parlorv1.GetSessionRequest{Id: h.id}) },
				func() (any, error) {
					return api.CreateSession(ctx, &parlorv1.CreateSessionRequest{Config: &parlorv1.Config{Game: &parlorv1.Config_ConnectFour{}}})
				},
				func() (any, error) {
					return api.Act(as(ctx, players[1].token), &parlorv1.ActRequest{Id: h.id, Action: pending.action, RequestId: pending.requestID})
				},
			} {
				calling.Go(func() error {
					if response, err := attempt(); goclient.Reason(err) != "STORE_UNAVAILABLE" {
						t.Errorf("with the database %s, a call gave %v, %v; want STORE_UNAVAILABLE", outage.name, response, err)
					}
					return nil
				})
			}
		}
		must(t, calling.Wait())
		eventually(t, "/readyz fails", func() bool { return e.statusOf(t, "/readyz") == http.StatusServiceUnavailable })
		if code := e.statusOf(t, "/healthz"); code != http.StatusOK {
			t.Errorf("with the database %s, /healthz answers %d; that would get a sound server restarted", outage.name, code)
		}
		if healthCheck(t, server) == nil {
			t.Errorf("with the database %s, parlord health succeeds", outage.name)
		}

		end()
		eventually(t, "/readyz succeeds", func() bool { return e.statusOf(t, "/readyz") == http.StatusOK })
		eventually(t, "parlord health succeeds", func() bool { return healthCheck(t, server) == nil })
		players[1].mustSend(t, pending)
		players[0].mustResign(t)
		must(t, <-watched)
		players[0].mustKeepGuarantees(t)
	}
}

func (e *endpoint) statusOf(t *testing.T, path string) int {
	t.Helper()
	response, err := e.http.Get(e.url + path)
	must(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func healthCheck(t *testing.T, p *process) error {
	return exec.CommandContext(t.Context(), p.cmd.Path, "health", "--http", p.ports.HTTP, "--tls-cert=").Run()
}
