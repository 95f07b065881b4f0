package faults

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/google/uuid"
	"google.golang.org/grpc/metadata"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// startFailingReceiver returns a webhook's URL that is full of new secrets, and counts
// the posts. In turn it hangs up on one, redirects one, and refuses one, quoting the URL.
func startFailingReceiver(t *testing.T, secrets map[string]string) (address string, posts *atomic.Int64) {
	posts = new(atomic.Int64)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch posts.Add(1) % 3 {
		case 0:
			panic(http.ErrAbortHandler)
		case 1:
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		default:
			http.Error(w, r.URL.String(), http.StatusNotFound)
		}
	}))
	t.Cleanup(receiver.Close)
	password, path, query := rand.Text(), rand.Text(), rand.Text()
	secrets["the webhook's password"], secrets["the webhook's path"], secrets["the webhook's query"] = password, path, query
	return fmt.Sprintf("http://parlor:%s@%s/%s?key=%s", password, receiver.Listener.Addr(), path, query), posts
}

func TestNoSecretReachesTheLog(t *testing.T) {
	onBothStores(t, func(t *testing.T, deploy deployer) {
		secrets := map[string]string{
			"the API key": rand.Text(), "a wrong API key": rand.Text(), "a wrong token": rand.Text(),
			"a chosen seed": rand.Text(), "the request id of a create": uuid.NewString(),
		}
		secrets["the player secret"], secrets["a wrong player secret"] = rand.Text()+rand.Text(), rand.Text()+rand.Text()
		secrets["the webhook secret"] = base64.StdEncoding.EncodeToString([]byte(rand.Text()))
		webhookURL, failedPosts := startFailingReceiver(t, secrets)
		d := deploy(t, "--log-level=debug", "--api-key", secrets["the API key"], "--player-secret", secrets["the player secret"],
			"--webhook-url", webhookURL, "--webhook-secret", "whsec_"+secrets["the webhook secret"])
		ctx, e, server := patient(t), d.endpoints[0], d.servers[0]
		keyed := metadata.AppendToOutgoingContext(ctx, "x-api-key", secrets["the API key"])

		var last *client
		for i, transport := range []string{overGRPC, overPlay, overREST, overJSONSocket} {
			host := newClient(transport, e)
			_, _, err := host.create(keyed, `{"config":{"connectFour":{}}, "seats":[{"open":true},{"bot":"random"}]}`)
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

		issued, err := e.players.IssueToken(keyed, &parlorv1.IssueTokenRequest{PlayerId: "ann"})
		must(t, err)
		sign := func(secret string, expiry time.Time) string {
			token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "ann", "exp": expiry.Unix()}).SignedString([]byte(secret))
			must(t, err)
			return token
		}
		player, expired := issued.Token, sign(secrets["the player secret"], time.Now().Add(-time.Hour))
		forged := sign(secrets["a wrong player secret"], time.Now().Add(time.Hour))
		for name, token := range map[string]string{"a player's token": player, "an expired token": expired, "a forged token": forged} {
			secrets["the signature of "+name] = token[strings.LastIndex(token, ".")+1:]
		}
		// Only one replica sends the webhook, and it must be the one whose log is searched.
		for _, other := range d.servers[1:] {
			other.end(syscall.SIGTERM)
		}
		before := failedPosts.Load()
		ann := newClient(overPlay, e)
		_, _, err = ann.create(keyed, `{"game":"connect_four", "seats":[{"playerId":"ann"},{"bot":"random"}]}`)
		must(t, err)
		ann.seat, ann.token = 1, player
		ann.playOut(t)
		eventually(t, "the webhook has failed in each way", func() bool { return failedPosts.Load() > before+3 })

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
				{"", player, http.MethodPost, "/v1/players:issueToken", `{}`},
				{"", player, http.MethodPost, session + ":abort", `{}`},
				{"", expired, http.MethodGet, "/v1/sessions", ""},
				{"", forged, http.MethodGet, session, ""},
				{"", "x" + player, http.MethodGet, session, ""},
				{"", "", http.MethodGet, "/v1/sessions:watch?access_token=" + player, ""},
				{"", "", http.MethodGet, "/v1/sessions:watch?access_token=" + expired, ""},
				{"", "", http.MethodGet, "/v1/sessions:watch?cursor=" + player, ""},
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
		for _, call := range []string{
			"CreateSession", "JoinSession", "PlayAction", "WatchSession", "WatchSessions", "IssueToken",
			"TOKEN_INVALID", "API_KEY_INVALID", "the webhook failed",
		} {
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
