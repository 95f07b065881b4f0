package service_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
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

func TestBadSecretsAreRefusedWithoutBeingQuoted(t *testing.T) {
	for want, change := range map[string]func(*service.Config){
		"needs a secret":    func(c *service.Config) { c.WebhookURL, c.WebhookSecret = "http://127.0.0.1:1", "hush!" },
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
