package e2e

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	spb "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

// socket is a client's WebSocket.
type socket struct {
	*websocket.Conn
	t *testing.T
}

// handshake opens a socket at a path, with headers as "Name: value", or returns the refusal.
func (s *server) handshake(path, subprotocol string, headers ...string) (*socket, error) {
	options := &websocket.DialOptions{Subprotocols: strings.Fields(subprotocol), HTTPHeader: http.Header{}, CompressionMode: websocket.CompressionContextTakeover}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		options.HTTPHeader.Add(name, value)
	}
	options.Host = options.HTTPHeader.Get("Host")
	conn, response, err := websocket.Dial(s.t.Context(), s.URL+path, options) //nolint:bodyclose // Dial has closed it
	if err != nil && response != nil {
		return nil, reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}.err()
	}
	s.t.Cleanup(func() { _ = conn.CloseNow() })
	wantEqual(s.t, "extensions", response.Header.Get("Sec-WebSocket-Extensions"), "")
	conn.SetReadLimit(-1)
	return &socket{conn, s.t}, nil
}

// dial opens a socket and sends its first message.
func (g *table) dial(subprotocol, first string, headers ...string) *socket {
	c := must(g.handshake(g.path(":play"), subprotocol, headers...))
	c.send(first)
	return c
}

// sit opens a seat's socket, and reads its first frame.
func (g *table) sit(subprotocol string, seat int32) *socket {
	first := `{"start": {}}`
	if seat != spectator {
		first = fmt.Sprintf(`{"token": %q, "start": {}}`, g.tokens[seat])
	}
	c := g.dial(subprotocol, first)
	wantEqual(g.t, "you", must(c.receive()).Frame.Session.You, seat)
	return c
}

func (c *socket) send(request string) {
	if c.Subprotocol() == "parlor.proto" {
		_ = c.Write(c.t.Context(), websocket.MessageBinary, must(proto.Marshal(parse[pb.PlayRequest](request))))
	} else {
		_ = c.Write(c.t.Context(), websocket.MessageText, []byte(request))
	}
}

// receive returns the next message. At the end of the stream it returns io.EOF or the stream's
// error, having checked that the close frame agrees.
func (c *socket) receive() (*pb.PlayResponse, error) {
	kind, data, err := c.Read(c.t.Context())
	if websocket.CloseStatus(err) == websocket.StatusNormalClosure {
		return nil, io.EOF
	} else if err != nil {
		return nil, err
	}
	if kind == websocket.MessageBinary {
		response := new(pb.PlayResponse)
		return response, proto.Unmarshal(data, response)
	}
	var last struct{ Error json.RawMessage }
	if err := json.Unmarshal(data, &last); err != nil || last.Error == nil {
		return parse[pb.PlayResponse](string(data)), err
	}
	failure := status.ErrorProto(parse[spb.Status](string(last.Error)))
	_, _, err = c.Read(c.t.Context())
	closed, _ := errors.AsType[websocket.CloseError](err)
	wantEqual(c.t, "the close frame", closed, websocket.CloseError{Code: 4000 + websocket.StatusCode(status.Code(failure)), Reason: reason(failure)})
	return nil, failure
}

// result skips frames until a result comes, and returns its reason.
func (c *socket) result() string {
	for {
		if result := must(c.receive()).Result; result != nil {
			return cmp.Or(result.Error.GetReason(), "OK")
		}
	}
}

// end skips messages until the stream ends.
func (c *socket) end() error {
	for {
		if _, err := c.receive(); err != nil {
			return err
		}
	}
}

func onBothSubprotocols(t *testing.T, test func(t *testing.T, subprotocol string)) {
	for _, subprotocol := range []string{"parlor.json", "parlor.proto"} {
		t.Run(subprotocol, func(t *testing.T) { test(t, subprotocol) })
	}
}

func TestAGameIsPlayedAndWatchedOverWebSockets(t *testing.T) {
	onBothSubprotocols(t, func(t *testing.T, subprotocol string) {
		g := start(t).create(twoPeople)
		seats, watcher := []*socket{g.sit(subprotocol, 1), g.sit(subprotocol, 2)}, g.sit(subprotocol, spectator)
		wantEqual(t, "the subprotocol", watcher.Subprotocol(), subprotocol)
		watcher.send(`{"act": {"text": "1"}}`)
		wantEqual(t, "a spectator's action", watcher.result(), "TOKEN_MISSING")
		seats[1].send(`{"act": {"text": "1"}}`)
		wantEqual(t, "an early action", seats[1].result(), "NOT_YOUR_TURN")
		for move := range 7 {
			seats[move%2].send(fmt.Sprintf(`{"act": {"action": %s, "requestId": "m%d"}}`, drop(fmt.Sprint(move%2+1)), move))
			wantEqual(t, "a move", seats[move%2].result(), "OK")
		}

		var steps []*pb.Step
		response, err := watcher.receive()
		for ; err == nil; response, err = watcher.receive() {
			steps = append(steps, response.Frame.Steps...)
		}
		wantEqual(t, "the steps watched", kinds(steps...), kinds(g.history(spectator)[1:]...))
		for _, err := range []error{err, seats[0].end(), seats[1].end()} {
			if !errors.Is(err, io.EOF) {
				t.Errorf("a socket ended with %v, want a normal close", err)
			}
		}

		resumed := g.dial(subprotocol, fmt.Sprintf(`{"token": %q, "start": {"after": 6, "follow": true}}`, g.tokens[1]))
		wantEqual(t, "the steps resumed", must(resumed.receive()).Frame.Steps, g.history(1)[6:])
		resumed.send(`{"act": {"action": ` + drop("1") + `, "requestId": "m6"}}`)
		wantEqual(t, "a repeat", must(resumed.receive()).Result, &pb.PlayResult{RequestId: "m6", Version: 8})
	})
}

func TestABadFirstMessageEndsAWebSocketWithItsReason(t *testing.T) {
	g := start(t).create(twoPeople)
	for first, want := range map[string]string{
		`{"token": "wrong", "start": {}}`:        "TOKEN_INVALID",
		`{"token": "", "start": {}}`:             "TOKEN_INVALID",
		`{"start": {"after": 9}}`:                "OUT_OF_RANGE",
		`{"start": {"id": "` + unknownID + `"}}`: "INVALID_REQUEST",
		`{"act": {"text": "1"}}`:                 "INVALID_REQUEST",
		`{"start": {"aftr": 1}}`:                 "INVALID_REQUEST",
		`hello`:                                  "INVALID_REQUEST",
		strings.Repeat(" ", 65<<10):              "TOO_LARGE",
	} {
		wantReason(t, g.dial("", first).end(), want)
	}
	wantReason(t, (&table{server: g.server, id: unknownID}).dial("parlor.proto", `{"start": {}}`).end(), "SESSION_NOT_FOUND")
}

func TestABadLaterMessageLeavesAWebSocketOpen(t *testing.T) {
	onBothSubprotocols(t, func(t *testing.T, subprotocol string) {
		c := start(t).create(twoPeople).sit(subprotocol, 1)
		_ = c.Write(t.Context(), websocket.MessageBinary, []byte{0xff})
		wantEqual(t, "a malformed message", c.result(), "INVALID_REQUEST")
		deep := strings.Repeat(`{"a":`, 70) + "1" + strings.Repeat("}", 70)
		for request, want := range map[string]string{
			`{"act": {"text": "` + strings.Repeat("1", 65<<10) + `"}}`: "TOO_LARGE",
			`{"act": {"action": {"custom": {"value": ` + deep + `}}}}`: "TOO_LARGE",
			`{"token": "another", "act": {"text": "1"}}`:               "INVALID_REQUEST",
			`{"start": {}}`: "INVALID_REQUEST",
		} {
			c.send(request)
			wantEqual(t, request[:min(len(request), 30)], c.result(), want)
		}
		c.send(`{"act": {"text": "1"}}`)
		wantEqual(t, "a move", c.result(), "OK")
	})
}

func TestAWebSocketIsRefusedToOtherOriginsAndHosts(t *testing.T) {
	g := start(t, func(c *service.Config) { c.CORSOrigins = []string{"https://friend.example"} }).create(twoPeople)
	for header, want := range map[string]string{
		"Origin: " + g.URL:                 "OK",
		"Origin: https://friend.example":   "OK",
		"Origin: https://stranger.example": "INVALID_REQUEST",
		"Origin: null":                     "INVALID_REQUEST",
		"Sec-Fetch-Site: cross-site":       "INVALID_REQUEST",
		"Host: rebound.example":            "INVALID_REQUEST",
	} {
		wantEqual(t, header, reason(errOf(g.handshake(g.path(":play"), "parlor.json", header))), want)
	}
}

func TestTheRouteOfPlaySaysWhatItTakes(t *testing.T) {
	g := start(t).create(twoPeople)
	wantReason(t, g.rest("GET "+g.path(":play"), "").err(), "INVALID_REQUEST")
	wantReason(t, g.rest("POST "+g.path(":play"), "").err(), "METHOD_NOT_ALLOWED")
	wantReason(t, errOf(g.handshake(g.path(":play"), "parlor.xml")), "INVALID_REQUEST")
	wantReason(t, errOf(g.handshake(g.path(":play?access_token="+g.tokens[1]), "")), "INVALID_REQUEST")
}

func TestAWebSocketIsUnderTheBasePath(t *testing.T) {
	g := start(t, func(c *service.Config) { c.BasePath = "/parlor" }).create(twoPeople)
	g.URL = strings.TrimSuffix(g.URL, "/parlor")
	wantReason(t, errOf(g.handshake(g.path(":play"), "")), "ROUTE_NOT_FOUND")
	g.URL += "/parlor"
	g.sit("parlor.json", 1)
}

func TestAProgramMaySendItsHeadersWithTheHandshake(t *testing.T) {
	const key = "X-Api-Key: a-key-that-is-long-enough"
	s := start(t, func(c *service.Config) { c.APIKey = strings.TrimPrefix(key, "X-Api-Key: ") })
	g := s.tableOf(parse[pb.CreateSessionResponse](s.rest("POST /v1/sessions", `{"game": "connect_four", "seats": [{}, {"playerId": "bob"}]}`, key).body))
	wantEqual(t, "by a token", must(g.dial("", `{"start": {}}`, g.bearer(1)).receive()).Frame.Session.You, int32(1))
	wantEqual(t, "by the key", must(g.dial("", `{"start": {}}`, key, "X-Parlor-Player: bob").receive()).Frame.Session.You, int32(2))
	wantReason(t, g.dial("", `{"start": {}}`, "X-Parlor-Player: bob").end(), "API_KEY_INVALID")
	wantReason(t, g.dial("", `{"start": {}}`, "X-Api-Key: wrong").end(), "API_KEY_INVALID")
	wantReason(t, g.dial("", fmt.Sprintf(`{"token": %q, "start": {}}`, g.tokens[1]), g.bearer(1)).end(), "TOKEN_INVALID")
}

func TestAWebSocketEndsWhenItsTokenExpires(t *testing.T) {
	s := start(t)
	token := parse[pb.IssueTokenResponse](s.rest("POST /v1/players:issueToken", `{"ttl": "2s"}`).body).Token
	g := s.tableOf(parse[pb.CreateSessionResponse](s.rest("POST /v1/sessions", `{"game": "connect_four"}`).body))
	wantReason(t, g.dial("", fmt.Sprintf(`{"token": %q, "start": {}}`, token)).end(), "TOKEN_INVALID")
}

func TestASilentWebSocketCountsAsAStreamUntilItIsSentAway(t *testing.T) {
	g := start(t, func(c *service.Config) {
		c.RateLimit, c.MaxStreamsPerClient, c.ClientTimeout = 1000, 2, 2*time.Second
	}).create(twoPeople)
	ends := make(chan string)
	for range 3 {
		c := must(g.handshake(g.path(":play"), ""))
		go func() { ends <- reason(c.end()) }()
	}
	wantEqual(t, "the ends", []string{<-ends, <-ends, <-ends}, []string{"RATE_LIMITED", "INVALID_REQUEST", "INVALID_REQUEST"})
	g.sit("", 1)
}

func TestAWebSocketPaysForWhatItSends(t *testing.T) {
	limited := func(t *testing.T) *socket {
		t.Helper()
		return start(t, func(c *service.Config) { c.RateLimit = 5 }).create(twoPeople).sit("", 2)
	}
	t.Run("actions", func(t *testing.T) {
		c, last := limited(t), ""
		for i := 0; i < 1000 && last != "RATE_LIMITED"; i++ {
			c.send(`{"act": {"text": "1"}}`)
			last = c.result()
		}
		wantEqual(t, "the last result", last, "RATE_LIMITED")
	})
	t.Run("large messages", func(t *testing.T) {
		c := limited(t)
		c.send(strings.Repeat(" ", 200<<10))
		wantReason(t, c.end(), "TOO_LARGE")
	})
	t.Run("pings", func(t *testing.T) {
		c := limited(t)
		go func() {
			_ = c.end()
			_ = c.CloseNow()
		}()
		for range 1000 {
			if c.Ping(t.Context()) != nil {
				return
			}
		}
		t.Error("1,000 pings were answered")
	})
}

func TestAnIdleWebSocketHasHeartbeats(t *testing.T) {
	c := start(t, func(c *service.Config) { c.Heartbeat = 20 * time.Millisecond }).create(twoPeople).sit("parlor.proto", spectator)
	wantEqual(t, "a heartbeat", must(c.receive()), &pb.PlayResponse{Frame: &pb.Frame{}})
}

func TestAWebSocketThatStopsReadingIsCutOff(t *testing.T) {
	c := start(t, func(c *service.Config) { c.ClientTimeout = time.Second }).create(twoPeople).sit("", 2)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	// Each result repeats the request id, so the buffers soon fill.
	request := []byte(`{"act": {"requestId": "` + strings.Repeat("x", 32<<10) + `"}}`)
	for c.Write(ctx, websocket.MessageText, request) == nil {
		continue
	}
	if ctx.Err() != nil {
		t.Error("the server never closed the socket")
	}
}

func TestAStoppingServerTellsItsWebSockets(t *testing.T) {
	g := start(t).create(twoPeople)
	sockets := []*socket{g.sit("parlor.json", 1), g.sit("parlor.proto", spectator), must(g.handshake(g.path(":play"), ""))}
	g.Stop()
	for _, c := range sockets {
		wantReason(t, c.end(), "SHUTTING_DOWN")
	}
}

func TestAWebSocketWorksWithTLS(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer donor.Close()
	both := filepath.Join(t.TempDir(), "tls.pem")
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey))})...)
	if err := os.WriteFile(both, text, 0o600); err != nil {
		t.Fatal(err)
	}
	s := start(t, func(c *service.Config) { c.TLSCert, c.TLSKey = both, both })
	address := "wss" + strings.TrimPrefix(s.URL, "http") + "/v1/sessions/" + unknownID + ":play"
	conn, _, err := websocket.Dial(t.Context(), address, &websocket.DialOptions{HTTPClient: donor.Client()}) //nolint:bodyclose // Dial has closed it
	c := &socket{must(conn, err), t}
	c.send(`{"start": {}}`)
	wantReason(t, c.end(), "SESSION_NOT_FOUND")
}
