package faulttest

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"testing"

	"github.com/google/uuid"
	"google.golang.org/grpc/metadata"
)

func TestNoSecretReachesTheLog(t *testing.T) {
	onBothStores(t, func(t *testing.T, deploy deployer) {
		secrets := map[string]string{
			"the API key": rand.Text(), "a wrong API key": rand.Text(), "a wrong token": rand.Text(),
			"a chosen seed": rand.Text(), "the request id of a create": uuid.NewString(),
		}
		d := deploy(t, "--log-level=debug", "--api-key", secrets["the API key"])
		ctx, e, server := patient(t), d.endpoints[0], d.servers[0]
		operator := metadata.AppendToOutgoingContext(ctx, "x-api-key", secrets["the API key"])

		var last *client
		for i, transport := range []string{overGRPC, overPlay, overREST} {
			host := newClient(transport, e)
			_, _, err := host.create(operator, `{"config":{"connectFour":{}}, "seats":[{"open":true},{"bot":"random"}]}`)
			must(t, err)
			must(t, host.join(ctx, "Ann"))
			host.playOut(t)
			must(t, host.readBack(ctx))
			secrets[fmt.Sprint("token ", i)], secrets[fmt.Sprint("seed ", i)] = host.token, host.history.session.Seed
			for _, c := range host.history.calls {
				if c.kind == join {
					secrets[fmt.Sprint("the request id of join ", i)] = c.requestID
				}
			}
			host.history.id, err = host.restart(ctx)
			must(t, err)
			secrets[fmt.Sprint("the token of rematch ", i)], last = host.token, host
		}

		// Calls that go wrong are the likeliest to be quoted.
		session := "/v1/sessions/" + last.history.id
		create := fmt.Sprintf(`{"seed":%q, "requestId":%q, "config":`, secrets["a chosen seed"], secrets["the request id of a create"])
		misbehave := func() {
			for _, request := range []struct{ key, token, method, path, body string }{
				{secrets["the API key"], "", http.MethodPost, "/v1/sessions", create + `{"connectFour":{}}}`},
				{secrets["the API key"], "", http.MethodPost, "/v1/sessions", create + `{"connectFour":{"rows":-1}}}`},
				{secrets["the API key"], "", http.MethodPost, "/v1/sessions", create},
				{secrets["a wrong API key"], "", http.MethodPost, "/v1/sessions", create + `{"connectFour":{}}}`},
				{"", secrets["a wrong token"], http.MethodGet, session, ""},
				{"", last.token + " and more", http.MethodGet, session, ""},
				{"", last.token, http.MethodPost, session + ":act", `{"action":{"connectFour":{"column":99}}}`},
				{"", "", http.MethodGet, session + ":watch?access_token=" + last.token, ""},
				{"", "", http.MethodGet, session + ":watch?aftr=1&access_token=" + last.token, ""},
				{"", "", http.MethodGet, "/v1/nowhere?access_token=" + last.token, ""},
			} {
				ctx := ctx
				if request.key != "" {
					ctx = metadata.AppendToOutgoingContext(ctx, "x-api-key", request.key)
				}
				if request.token != "" {
					ctx = as(ctx, request.token)
				}
				if body, err := e.send(ctx, request.method, request.path, []byte(request.body)); err == nil {
					body.Close()
				}
			}
		}
		misbehave()
		if d.database != nil {
			store, err := url.Parse(d.database.URL)
			must(t, err)
			secrets["the database's password"], _ = store.User.Password()
			d.database.Stop()
			misbehave()
		}

		server.end(syscall.SIGTERM)
		log := server.process.output.String()
		for _, call := range []string{"CreateSession", "JoinSession", "PlayAction", "WatchSession", "TOKEN_INVALID", "API_KEY_INVALID"} {
			if !strings.Contains(log, call) {
				t.Errorf("the log has no word of %s, so it is not the one to search", call)
			}
		}
		for name, secret := range secrets {
			if i := strings.Index(log, secret); i >= 0 {
				t.Errorf("the log has %s: …%s", name, log[max(0, i-200):i+len(secret)])
			}
		}
	})
}
