package gateway

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"testing"
)

func FuzzNoNameUnderAStrangersDomainPassesOnLoopback(f *testing.F) {
	for _, labels := range []string{"a", "localhost", "127.0.0.1", "a.localhost", "0x7f", "games.example"} {
		f.Add(labels, uint16(8080))
	}
	// A browser sends none of these in a name.
	delimiters := regexp.MustCompile(`[][:%]`)
	handler := Hosts{Loopback: true}.Check(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	f.Fuzz(func(t *testing.T, labels string, port uint16) {
		name := delimiters.ReplaceAllString(labels, "") + ".rebound.example"
		for _, host := range []string{name, name + ".", name + ":" + strconv.Itoa(int(port))} {
			request, answer := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/v1/games", nil), httptest.NewRecorder()
			request.Host = host
			if handler.ServeHTTP(answer, request); answer.Code != http.StatusBadRequest || !json.Valid(answer.Body.Bytes()) {
				t.Fatalf("%q got %d %s", host, answer.Code, answer.Body)
			}
		}
	})
}
