package faults

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"google.golang.org/protobuf/encoding/protojson"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// webhookReceiver checks each post, and fails about one in ten.
type webhookReceiver struct {
	*inbox
	t        *testing.T
	url      string
	secret   string
	verifier *standardwebhooks.Webhook

	mu       sync.Mutex
	chance   *rand.Rand
	failures int
	// stateOf and idOf pair each webhook-id with a session and its version.
	stateOf, idOf map[string]string
}

func startWebhookReceiver(t *testing.T, chance *rand.Rand) *webhookReceiver {
	r := &webhookReceiver{
		inbox: newInbox("the webhook", isInFeed), t: t, chance: chance,
		secret:  "whsec_" + base64.StdEncoding.EncodeToString([]byte("what the test's webhook is signed with")),
		stateOf: make(map[string]string), idOf: make(map[string]string),
	}
	var err error
	r.verifier, err = standardwebhooks.NewWebhook(r.secret)
	must(t, err)
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	r.url = server.URL + "/hook"
	return r
}

func (r *webhookReceiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return // its sender was killed
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	session, err := r.read(request, body)
	if err != nil {
		r.t.Errorf("the webhook sent a bad post: %v\n%s", err, body)
		return
	}
	switch r.chance.IntN(30) {
	case 0:
		w.WriteHeader(http.StatusInternalServerError)
	case 1:
		http.Redirect(w, request, "/elsewhere", http.StatusTemporaryRedirect)
	case 2:
		defer panic(http.ErrAbortHandler) // hangs up without an answer
	default:
		r.take(true, session)
		return
	}
	r.failures++
}

func (r *webhookReceiver) read(request *http.Request, body []byte) (*parlorv1.Session, error) {
	if request.URL.Path != "/hook" {
		return nil, fmt.Errorf("it followed a redirect to %s", request.URL)
	}
	if err := r.verifier.Verify(body, request.Header); err != nil {
		return nil, err
	}
	var post struct {
		Type string
		Data struct{ Session json.RawMessage }
	}
	if err := json.Unmarshal(body, &post); err != nil {
		return nil, err
	}
	session := new(parlorv1.Session)
	if err := protojson.Unmarshal(post.Data.Session, session); err != nil {
		return nil, err
	}
	if post.Type != "session.changed" || session.You != 0 {
		return nil, fmt.Errorf("it is a %q as seat %d knows it", post.Type, session.You)
	}
	id, state := request.Header.Get(standardwebhooks.HeaderWebhookID), fmt.Sprint(session.Id, " at ", session.Version)
	if r.stateOf[id] != state && (r.stateOf[id] != "" || r.idOf[state] != "") {
		return nil, fmt.Errorf("the id %s is not that of %s alone", id, state)
	}
	r.stateOf[id], r.idOf[state] = state, id
	return session, nil
}

func (r *webhookReceiver) failed() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.failures
}
