package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

// contract calls a server by its OpenAPI document, and checks each call against it.
type contract struct {
	*server
	document *openapi3.T
	// succeeded has the operations that have answered with 200.
	succeeded map[string]bool
}

func newContract(s *server) *contract {
	document := must(openapi3.NewLoader().LoadFromData([]byte(s.rest("GET /openapi.json", "").body)))
	if err := document.Validate(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
	// Clients should ignore fields that they do not know, but today's server must send none.
	for _, schema := range document.Components.Schemas {
		if schema.Value.Type.Is("object") {
			schema.Value.WithoutAdditionalProperties()
		}
	}
	return &contract{s, document, make(map[string]bool)}
}

// call sends a route as the document writes it, such as "GET /v1/sessions/{id}?a=b".
func (c *contract) call(route, id, body string, headers ...string) reply {
	c.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	path, _, _ = strings.Cut(path, "?")
	operation := c.document.Paths.Value(path).GetOperation(method)
	got := c.fetch(strings.Replace(route, "{id}", id, 1), body, append(headers, "X-Api-Key: sesame")...)

	response := operation.Responses.Default()
	if got.code == http.StatusOK {
		response, c.succeeded[operation.OperationID] = operation.Responses.Status(got.code), true
		if body != "" {
			c.validate(route+": the request", operation.RequestBody.Value.Content["application/json"].Schema, body)
		}
	}
	content := response.Value.Content[got.header.Get("Content-Type")]
	if content == nil {
		c.t.Fatalf("%s: %d as %s is not in the document", route, got.code, got.header.Get("Content-Type"))
	}
	item, streams := content.Extensions["x-item-schema"].(string)
	if !streams {
		c.validate(route, content.Schema, got.body)
		return got
	}
	for line := range strings.Lines(got.body) {
		if text := strings.TrimPrefix(line, "data: "); strings.HasPrefix(text, "{") {
			c.validate(route, c.document.Components.Schemas[strings.TrimPrefix(item, "#/components/schemas/")], text)
		}
	}
	return got
}

// fetch is rest, but leaves the feed, which never ends, once it has caught up.
func (c *contract) fetch(route, body string, headers ...string) reply {
	response := c.open(route, body, headers...)
	defer response.Body.Close()
	var text strings.Builder
	for lines := bufio.NewReader(response.Body); ; {
		line, err := lines.ReadString('\n')
		if text.WriteString(line); err != nil || strings.Contains(strings.ReplaceAll(line, " ", ""), `"caughtUp":true`) {
			return reply{response.StatusCode, response.Header, text.String()}
		}
	}
}

func (c *contract) validate(what string, schema *openapi3.SchemaRef, text string) {
	c.t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		c.t.Fatalf("%s: %v in %s", what, err, text)
	}
	if err := schema.Value.VisitJSON(value); err != nil {
		c.t.Fatalf("%s: %.600v", what, err)
	}
}

func TestEveryRouteAnswersAsTheOpenAPIDocumentSays(t *testing.T) {
	c := newContract(start(t, withKey))
	for _, game := range parse[pb.ListGamesResponse](c.call("GET /v1/games", "", "").body).Games {
		config := must(protojson.Marshal(game.DefaultConfig))
		g := c.tableOf(parse[pb.CreateSessionResponse](c.call("POST /v1/sessions", "", fmt.Sprintf(`{"config": %s, "seed": "s"}`, config)).body))
		seat := g.bearer(1)
		c.call("GET /v1/sessions/{id}:wait", g.id, "", seat)
		c.call("GET /v1/sessions/{id}/text", g.id, "", seat)
		c.call("GET /v1/sessions/{id}/board", g.id, "", seat)
		c.call("GET /v1/sessions/{id}/hint", g.id, "", seat)
		for range 2 {
			if actions := parse[pb.ListActionsResponse](c.call("GET /v1/sessions/{id}/actions", g.id, "", seat).body).Actions; len(actions) > 0 {
				c.call("POST /v1/sessions/{id}:act", g.id, fmt.Sprintf(`{"action": %s}`, must(protojson.Marshal(actions[0]))), seat)
			}
		}
		c.call("GET /v1/sessions/{id}", g.id, "")
		c.call("POST /v1/sessions/{id}:resign", g.id, "{}", seat)
		c.call("POST /v1/sessions/{id}:restart", g.id, "{}", seat)
		c.call("GET /v1/sessions/{id}/steps?views=true", g.id, "")
		c.call("GET /v1/sessions/{id}/review", g.id, "")
		c.call("POST /v1/sessions/{id}:fork", g.id, `{"version": 1}`)
		c.call("GET /v1/sessions/{id}:watch?after=0", g.id, "", "Accept: application/x-ndjson")
		c.call("GET /v1/sessions/{id}:watch?after=0", g.id, "", acceptEvents)
	}
	id := parse[pb.CreateSessionResponse](c.call("POST /v1/sessions", "", `{"config": {"connectFour": {}}, "seats": [{}, {"open": true}], "turnLimit": "60s"}`).body).Session.Id
	c.call("GET /v1/sessions", "", "")
	c.call("POST /v1/sessions/{id}:join", id, `{"name": "Bob"}`)
	c.call("POST /v1/sessions/{id}:abort", id, "{}")
	c.call("POST /v1/players:issueToken", "", `{"playerId": "ann"}`)
	c.call("POST /v1/sessions", "", annAndBob(`, "labels": {"room": "7"}, "waitLimit": "60s"`))
	c.call("GET /v1/sessions:watch?views=true", "", "", acceptEvents)
	c.call("POST /v1/sessions:match", "", `{"game": "memory"}`, "X-Parlor-Player: ann")
	c.resignAs("ann", c.createAs(c.asOperator(), annAndBob(inClass)).Id)
	c.call("GET /v1/standings?game=connect_four&label=class:7b", "", "")
	c.call("POST /v1/sessions:batchAct", "", `{"requests": [{"id": "`+id+`", "text": "4"}]}`)
	c.call("DELETE /v1/sessions/{id}", id, "")
	c.call("POST /v1/connect-four:solve", "", `{"moves": "4455", "perColumn": true, "timeout": "0.1s"}`)
	c.call("POST /v1/memory:diagram", "", `{"bot": "sharp"}`)

	for path, item := range c.document.Paths.Map() {
		for method, operation := range item.Operations() {
			if !c.succeeded[operation.OperationID] {
				t.Errorf("no call of %s %s has succeeded; add one to this test", method, path)
			}
		}
	}
}

func TestErrorDetailsAreAsTheOpenAPIDocumentSays(t *testing.T) {
	s := start(t, func(c *service.Config) { c.MaxStreams = 1 })
	c, g := newContract(s), s.create(twoPeople)
	must(g.watch(spectator, 0).Recv())
	sent := c.call("GET /v1/sessions/{id}:watch", g.id, "").body + c.call("POST /v1/sessions", "", `{"colour": 1}`).body
	for _, kind := range []string{"ErrorInfo", "BadRequest", "RetryInfo"} {
		if !strings.Contains(sent, kind) {
			t.Errorf("no error had a %s: %s", kind, sent)
		}
	}
}

func TestOpenAPIRequiresWhatIsAlwaysThereAndNothingElse(t *testing.T) {
	schemas := newContract(start(t)).document.Components.Schemas
	for name, want := range map[string]bool{
		"Session id": true, "Session seats": true, "Session status": true, "GetSessionResponse session": true, "ListStandingsResponse rows": true,
		"Session outcome": false, "Frame session": false, "Event created": false, "SeatRequest name": false, "SessionService.ActBody action": false,
	} {
		message, field, _ := strings.Cut(name, " ")
		wantEqual(t, name, slices.Contains(schemas["parlor.v1."+message].Value.Required, field), want)
	}
}
