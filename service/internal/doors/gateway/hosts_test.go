package gateway

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestServerBeyondLoopbackRefusesOnlyANearbyPageWithAPublicName(t *testing.T) {
	const bridge, internet = "172.17.0.1:5000", "203.0.113.9:5000"
	browser := http.Header{"User-Agent": {"Mozilla/5.0"}}
	handler := Hosts{}.Check(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for name, c := range map[string]struct {
		url, from string
		header    http.Header
		refused   bool
	}{
		"a rebound page":                {"http://rebound.example:8080", bridge, browser, true},
		"one that hides its browser":    {"http://rebound.example:8080", bridge, http.Header{"Origin": {"null"}}, true},
		"the container's own page":      {"http://localhost:8080", bridge, browser, false},
		"a machine of the same network": {"http://den.local:8080", bridge, browser, false},
		"another container's program":   {"http://parlor.games.svc:8080", bridge, http.Header{}, false},
		"a visitor from the internet":   {"http://games.example", internet, browser, false},
		"a page over TLS":               {"https://games.example", bridge, browser, false},
		"a page behind a proxy's TLS":   {"http://games.example", bridge, http.Header{"Origin": {"https://games.example"}, "Sec-Fetch-Site": {"same-origin"}}, false},
	} {
		request, answer := httptest.NewRequestWithContext(t.Context(), http.MethodPost, c.url+"/v1/sessions", nil), httptest.NewRecorder()
		request.RemoteAddr, request.Header = c.from, c.header
		handler.ServeHTTP(answer, request)
		if refused := answer.Code != http.StatusOK; refused != c.refused {
			t.Errorf("%s got %d %s", name, answer.Code, answer.Body)
		}
	}
}

func TestMetricsBeyondLoopbackServeAScraperUnderAnyNameButNoReboundPage(t *testing.T) {
	handler := Hosts{Allowed: []string{"games.example"}}.CheckMetrics(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for agent, want := range map[string]int{"Prometheus/3": http.StatusOK, "Mozilla/5.0": http.StatusBadRequest} {
		request, answer := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://other.example:9100/metrics", nil), httptest.NewRecorder()
		request.RemoteAddr, request.Header = "172.17.0.1:5000", http.Header{"User-Agent": {agent}}
		if handler.ServeHTTP(answer, request); answer.Code != want {
			t.Errorf("%s got %d, want %d", agent, answer.Code, want)
		}
	}
}
