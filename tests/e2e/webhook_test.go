package e2e

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
	"github.com/parlor-games/parlor/tests/kit/pgtest"
)

const webhookSecret = "whsec_c2lnbmVkIGJ5IGEgdGVzdCBvZiBQYXJsb3I="

func TestWebhookRetriesUntilItsReceiverTakesASignedSession(t *testing.T) {
	var posts atomic.Int32
	hanging, taken := make(chan struct{}), make(chan *pb.Session, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := must(io.ReadAll(r.Body))
		var event struct {
			Type string
			Data struct{ Session json.RawMessage }
		}
		if err := must(standardwebhooks.NewWebhook(webhookSecret)).Verify(body, r.Header); err != nil || r.URL.Path != "/hook" || json.Unmarshal(body, &event) != nil || event.Type != "session.changed" {
			t.Errorf("%s got %s: %v", r.URL, body, err)
		}
		switch posts.Add(1) {
		case 1:
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case 2:
			w.WriteHeader(http.StatusInternalServerError)
		case 3:
			close(hanging)
			<-r.Context().Done()
		default:
			taken <- parse[pb.Session](string(event.Data.Session))
		}
	}))
	t.Cleanup(receiver.Close)
	core, logs := observer.New(zap.WarnLevel)
	s := start(t, withKey, func(c *service.Config) {
		c.WebhookURL, c.WebhookSecret, c.Logger = receiver.URL+"/hook", webhookSecret, zap.New(core)
	})

	id := s.createAs(s.asOperator(), `{"game": "battleship", "seats": [{"playerId": "ann"}, {"playerId": "bob"}]}`).Id
	<-hanging
	s.move("ann", id, autoPlace)
	s.Restart()
	wantEqual(t, "the session", <-taken, must(s.GetSession(t.Context(), &pb.GetSessionRequest{Id: id})).Session)
	wantEqual(t, "retries logged", logs.FilterMessageSnippet("will be retried").Len(), 2)
}

// hook is a webhook's receiver. It refuses the sessions with the label "answer" with that status,
// until it is mended.
type hook struct {
	t      *testing.T
	url    string
	mended atomic.Bool
	taken  chan *pb.Session
}

// startHook checks that each post is signed with each of the secrets.
func startHook(t *testing.T, secrets ...string) *hook {
	h := &hook{t: t, taken: make(chan *pb.Session, 100)}
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var event struct {
			Data struct{ Session json.RawMessage }
		}
		body, err := io.ReadAll(r.Body)
		if err != nil || json.Unmarshal(body, &event) != nil {
			return // its sender has stopped
		}
		for _, secret := range secrets {
			if err := must(standardwebhooks.NewWebhook(secret)).Verify(body, r.Header); err != nil {
				t.Errorf("the secret %s: %v", secret, err)
			}
		}
		session := parse[pb.Session](string(event.Data.Session))
		if answer := session.Labels["answer"]; answer != "" && !h.mended.Load() {
			w.WriteHeader(must(strconv.Atoi(answer)))
			return
		}
		h.taken <- session
	}))
	t.Cleanup(receiver.Close)
	h.url = receiver.URL
	return h
}

func (h *hook) configure(c *service.Config) { c.WebhookURL, c.WebhookSecret = h.url, webhookSecret }

// await returns each of the sessions as the receiver took it, at its version or a later one.
func (h *hook) await(sessions ...*pb.Session) (got []*pb.Session) {
	h.t.Helper()
	seen := make(map[string]*pb.Session)
	for _, want := range sessions {
		for seen[want.Id].GetVersion() < want.Version {
			select {
			case s := <-h.taken:
				seen[s.Id] = s
			case <-time.After(30 * time.Second):
				h.t.Fatalf("the receiver never took version %d of %s", want.Version, want.Id)
			}
		}
		got = append(got, seen[want.Id])
	}
	return got
}

func TestRefusedSessionHoldsUpNoOtherAndIsRetriedUntilTakenOrDeleted(t *testing.T) {
	for name, store := range map[string]func(*testing.T) string{
		"Pebble": (*testing.T).TempDir, "PostgreSQL": func(t *testing.T) string { return pgtest.Start(t).URL },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, store := startHook(t), withStore(store(t))
			s := start(t, withKey, store, h.configure)
			const refusedGame = `, "labels": {"answer": "400"}`
			refused, deleted := s.createAs(s.asOperator(), annAndBob(refusedGame)), s.createAs(s.asOperator(), annAndBob(refusedGame))
			refused = s.move("ann", refused.Id, drop("4"))
			other := s.createAs(s.asOperator(), annAndBob(""))
			h.await(other)
			h.await(s.move("ann", other.Id, drop("4")))
			s.awaitMetric("parlor_webhook_backlog 2")
			must(s.DeleteSession(s.asOperator(), &pb.DeleteSessionRequest{Id: deleted.Id}))
			s.awaitMetric("parlor_webhook_backlog 1")

			s.Stop()
			h.mended.Store(true)
			s = start(t, withKey, store, h.configure)
			h.await(refused)
			s.awaitMetric("parlor_webhook_backlog 0")
		})
	}
}

func TestWebhookThatWasToldGoneResumesAtAStartAndLosesNothing(t *testing.T) {
	h := startHook(t)
	s := start(t, withKey, h.configure)
	gone := s.createAs(s.asOperator(), annAndBob(`, "labels": {"answer": "410"}`))
	s.awaitMetric("parlor_webhook_disabled 1")
	meanwhile := s.createAs(s.asOperator(), annAndBob(""))
	h.mended.Store(true)
	s.Restart()
	h.await(gone, meanwhile)
	s.awaitMetric("parlor_webhook_disabled 0")
}

func TestWebhookSignsWithBothSecretsOfARotation(t *testing.T) {
	next := base64.StdEncoding.EncodeToString([]byte("exactly twenty-four long"))
	for _, separator := range []string{",", " ", ", "} {
		h := startHook(t, webhookSecret, next)
		s := start(t, withKey, h.configure, func(c *service.Config) { c.WebhookSecret += separator + next })
		h.await(s.createAs(s.asOperator(), annAndBob("")))
	}
}

func TestBadSecretsAreRefusedWithoutBeingQuoted(t *testing.T) {
	for want, change := range map[string]func(*service.Config){
		"needs a secret": func(c *service.Config) { c.WebhookURL, c.WebhookSecret = "http://127.0.0.1:1", "hush!" },
		"at least 24 bytes": func(c *service.Config) {
			c.WebhookURL, c.WebhookSecret = "http://127.0.0.1:1", webhookSecret+",hushhush"
		},
		"but has 3":         func(c *service.Config) { c.WebhookURL, c.WebhookSecret = "http://127.0.0.1:1", "hush hush hush" },
		"must look like":    func(c *service.Config) { c.WebhookURL, c.WebhookSecret = "localhost/hush", webhookSecret },
		"at least 32 bytes": func(c *service.Config) { c.PlayerSecret = "hush" },
	} {
		config := service.DefaultConfig()
		config.GRPCAddr, config.HTTPAddr, config.Store = "127.0.0.1:0", "127.0.0.1:0", ":memory:"
		change(&config)
		if _, err := service.Start(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
