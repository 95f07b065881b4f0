package e2e

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	pb "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service"
)

func TestHEADAnswersAsGETDoesWithoutTheBody(t *testing.T) {
	g := start(t, func(c *service.Config) { c.MaxStreams = 1 }).create(twoPeople)
	// The client reuses its connection, so a stream that HEAD left open would block the next call.
	for _, path := range []string{g.path(":watch"), g.path(":watch"), g.path(""), "/v1/games", "/openapi.json"} {
		got := g.rest("HEAD "+path, "")
		wantEqual(t, path, []any{got.code, got.header.Get("Content-Type"), got.body}, []any{http.StatusOK, "application/json", ""})
	}
	wantEqual(t, "an unknown session", g.rest("HEAD /v1/sessions/"+unknownID, "").code, http.StatusNotFound)
	wantEqual(t, "a route that changes something", g.rest("HEAD "+g.path(":resign"), "", g.bearer(1)).code, http.StatusMethodNotAllowed)
	wantEqual(t, "the allowed methods", g.rest("PUT "+g.path(""), "").header.Get("Allow"), "DELETE, GET, HEAD")
}

func TestAllowedOriginMatchesHoweverItIsWrittenAndMaySendAnyHeader(t *testing.T) {
	s := start(t, func(c *service.Config) {
		c.CORSOrigins = []string{"https://a.example:443", "HTTP://B.example:80", "https://c.example:80", "https://*.d.example"}
	})
	const headers = "traceparent,tracestate,x-parlor-player,x-request-id"
	for origin, allowed := range map[string]bool{
		"https://a.example": true, "http://b.example": true, "https://c.example:80": true, "https://x.d.example": true,
		"http://a.example": false, "https://c.example": false,
	} {
		got := s.rest("OPTIONS /v1/sessions", "", "Origin: "+origin, "Access-Control-Request-Method: POST", "Access-Control-Request-Headers: "+headers).header
		wantEqual(t, origin+" passes the preflight", got.Get("Access-Control-Allow-Origin") == origin && got.Get("Access-Control-Allow-Headers") == headers, allowed)
		wantEqual(t, origin+" may post text", s.rest("POST /v1/sessions", twoPeople, "Origin: "+origin, "Sec-Fetch-Site: cross-site").err() == nil, allowed)
	}
}

func TestPostFromAnotherSitesPageDoesNothing(t *testing.T) {
	const (
		listed  = `{"config": {"connectFour": {}}, "listed": true}`
		foreign = "Origin: http://other.example"
		proxied = "Origin: http://games.example:8000"
	)
	for _, s := range []*server{start(t), start(t, withCORS)} {
		for _, headers := range [][]string{
			{foreign},
			{foreign, "Content-Type: text/plain", "Sec-Fetch-Site: cross-site"},
			{foreign, "Content-Type: text/plain; application/json"},
			{foreign, "Content-Type: application/x-www-form-urlencoded", "X-Forwarded-Host: games.example"},
			{"Origin: null"},
			{"Origin: http://127.0.0.1:1"},
			{proxied, "X-Forwarded-Host: games.example", "Sec-Fetch-Site: same-site"},
		} {
			wantEqual(t, strings.Join(headers, ", "), badField(s.rest("POST /v1/sessions", listed, headers...).err()), "Origin")
		}
		wantEqual(t, "the sessions created", len(must(s.ListSessions(t.Context(), &pb.ListSessionsRequest{})).Sessions), 0)

		for _, headers := range [][]string{
			{"Content-Type: application/x-www-form-urlencoded"}, // curl
			{"Origin: " + s.URL},
			{proxied, "Sec-Fetch-Site: same-origin"},
			{proxied, "X-Forwarded-Host: games.example:8000"},
			{proxied, "X-Forwarded-Host: games.example"},
			{proxied, "Content-Type: application/json; charset=utf-8"},
		} {
			wantEqual(t, strings.Join(headers, ", "), reason(s.rest("POST /v1/sessions", listed, headers...).err()), "OK")
		}
		g := s.create(twoPeople)
		wantReason(t, s.rest("POST "+g.path(":resign"), "", proxied, g.bearer(1)).err(), "OK")
	}
}

func TestRetryBlockKeepsTheStreamsPlace(t *testing.T) {
	g := start(t, func(c *service.Config) { c.MaxStreams = 1 }).create(twoPeople)
	g.act(1, drop("1"))
	_, open := g.stream("?after=0", acceptEvents)
	open.event()

	_, refused := g.stream("?after=0", acceptEvents, "Last-Event-ID: 1")
	wantEqual(t, "the id of a stream that finds no room", refused.event()["id"], "1")
	_, refused = g.stream("?after="+url.QueryEscape("0\ndata: x"), acceptEvents)
	if text := string(must(io.ReadAll(refused))); strings.Contains(text, "\nid:") || strings.Contains(text, "\ndata:") {
		t.Errorf("a stream that has no place yet sent %q", text)
	}
	g.Restart()
	wantEqual(t, "the id when the server stops", open.event()["id"], "2")
}
