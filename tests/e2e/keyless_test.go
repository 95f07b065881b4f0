package e2e

import (
	"io"
	"net/http"
	"testing"

	"github.com/parlor-games/parlor/service"
)

func trustingLoopback(c *service.Config) { c.TrustedProxies = []string{"127.0.0.1"} }

func TestKeylessServerOnLoopbackAnswersOnlyToItsOwnNames(t *testing.T) {
	allowing := func(names ...string) func(*service.Config) {
		return func(c *service.Config) { c.AllowedHosts = names }
	}
	plain, named := start(t, inMemory), start(t, inMemory, trustingLoopback, allowing(" Games.example:8080", ""))
	for _, c := range []struct {
		server     *server
		host, path string
		answers    bool
	}{
		{plain, "localhost:8080", "/v1/games", true},
		{plain, "Parlor.LOCALHOST.", "/v1/games", true},
		{plain, "[::1]:8080", "/v1/games", true},
		{plain, "rebound.example:8080", "/readyz", true},
		{plain, "rebound.example:8080", "/v1/games", false},
		{plain, "localhost.rebound.example", "/openapi.json", false},
		{plain, "127.0.0.1.rebound.example", "/", false},
		{named, "games.example", "/v1/games", true},
		{named, "rebound.example", "/v1/games", false},
		{start(t, inMemory, allowing("*")), "games.example", "/v1/games", true},
		{start(t, inMemory, trustingLoopback), "games.example", "/v1/games", true},
		{start(t, inMemory, withKey), "games.example", "/v1/games", true},
	} {
		request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, c.server.URL+c.path, nil))
		request.Host = c.host
		request.Header.Set("X-Forwarded-Host", "localhost") // which a page can send too
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		err = reply{code: response.StatusCode, body: string(must(io.ReadAll(response.Body)))}.err()
		response.Body.Close()
		if c.answers {
			wantReason(t, err, "OK")
		} else {
			wantRefusal(t, c.host, err, "INVALID_REQUEST", "--allowed-hosts")
		}
	}
}

func TestMetricsOnLoopbackAnswerOnlyToTheServersOwnNamesEvenWithAKey(t *testing.T) {
	s := start(t, inMemory, withKey, func(c *service.Config) { c.AllowedHosts = []string{"games.example"} })
	for host, want := range map[string]int{"localhost": http.StatusOK, "games.example": http.StatusOK, "rebound.example": http.StatusBadRequest} {
		for _, path := range []string{"/metrics", "/debug/pprof/goroutine"} {
			request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.MetricsURL+path, nil))
			request.Host = host
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			response.Body.Close()
			wantEqual(t, host+path, response.StatusCode, want)
		}
	}
}

func TestKeylessServerTrainsOnlyItsOwnMachine(t *testing.T) {
	const run = `{"config": {"memory": {}}, "count": 1}`
	plain := start(t, inMemory)
	wantReason(t, errOf(train(t.Context(), plain.Conn, run)), "OK")
	for _, header := range []string{"x-forwarded-for", "forwarded", "x-real-ip"} {
		wantRefusal(t, header, errOf(train(withHeader(t.Context(), header, "127.0.0.1"), plain.Conn, run)), "METHOD_NOT_ALLOWED", "--env-workers")
	}
	wantRefusal(t, "a proxy that sends no header", errOf(train(t.Context(), start(t, inMemory, trustingLoopback).Conn, run)), "METHOD_NOT_ALLOWED", "--env-workers")

	public := start(t, inMemory, trustingLoopback, func(c *service.Config) { c.PublicTraining = true })
	wantReason(t, errOf(train(t.Context(), public.Conn, run)), "OK")
	keyed := start(t, inMemory, trustingLoopback, withKey)
	wantReason(t, errOf(train(keyed.asOperator(), keyed.Conn, run)), "OK")
}
