package gateway

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/service/internal/base/refusal"
	"github.com/parlor-games/parlor/service/internal/doors/limits"
)

// Hosts guards a server that has no API key against DNS rebinding. In that attack a page's own
// name is pointed at the server, so that the browser lets the page call it. Only the Host
// header gives the page away.
type Hosts struct {
	// Allowed are the names, from [CleanHost], that the server goes by. If there are any, no
	// request may use another, wherever it comes from.
	Allowed []string
	// Loopback is set if the server listens on loopback alone.
	Loopback bool
}

var (
	hostName = regexp.MustCompile(`^(\*|[a-z0-9_.-]*)$`)
	// localName matches the names that nobody can register on the internet.
	localName = regexp.MustCompile(`^[^.]*$|\.(local|internal|lan|home\.arpa)$`)
)

// CleanHost returns an allowed host in the form that [Hosts] compares.
func CleanHost(text string) (string, error) {
	name := nameOf(strings.TrimSpace(text))
	if !hostName.MatchString(name) {
		return "", fmt.Errorf("the allowed host %q must be * or a name such as games.example.com", text)
	}
	return name, nil
}

// nameOf returns a host without its port and its final dot, in lower case.
func nameOf(host string) string {
	return strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
}

// Check returns a handler that passes on to next the requests that no rebound page can have sent.
func (h Hosts) Check(next http.Handler) http.Handler {
	// This handler stays on the stack of every idle watcher, so its work is in another function.
	admit := h.admit
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if admit(w, r) {
			next.ServeHTTP(w, r)
		}
	})
}

// admit reports whether a request may go on, and otherwise answers it.
func (h Hosts) admit(w http.ResponseWriter, r *http.Request) bool {
	name := nameOf(r.Host)
	if h.accepts(name, r) {
		return true
	}
	writeError(w, refusal.Invalid("Host", "a server without an API key does not answer to the name %q; "+
		"use localhost or an IP address, or start it with that name in --allowed-hosts, or with your proxy in --trusted-proxies", clip(name)))
	return false
}

func (h Hosts) accepts(name string, r *http.Request) bool {
	switch connection := limits.ConnectionOf(r.Context()); {
	case !canBeRebound(name), slices.Contains(h.Allowed, name), slices.Contains(h.Allowed, "*"):
		return true
	case r.URL.Path == "/healthz" || r.URL.Path == "/readyz":
		return true // a load balancer probes under a name of its own
	case len(h.Allowed) > 0:
		return false
	case r.TLS != nil, connection != nil && connection.Proxy:
		return true // the certificate vouches for the name, or the proxy does
	case h.Loopback:
		return false
	}
	// A container listens on every address even if its port is published on loopback alone, and
	// its host's browser then calls from a private address. Programs may use any name.
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	nearby := from.Addr().IsPrivate() || from.Addr().IsLoopback()
	return !nearby || !isPlainHTTPPage(r) || localName.MatchString(name)
}

func canBeRebound(name string) bool {
	if name == "" || name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return false
	}
	_, err := netip.ParseAddr(name)
	return err != nil
}

// isPlainHTTPPage reports whether a browser sent r without TLS. Browsers send Sec-Fetch-Site
// only over TLS or to localhost, and Origin with every request that can change something.
func isPlainHTTPPage(r *http.Request) bool {
	return r.Header.Get("Sec-Fetch-Site") == "" && (r.Header.Get("Origin") != "" || strings.HasPrefix(r.UserAgent(), "Mozilla/"))
}

// CheckMetrics is [Hosts.Check] for the port of the metrics, which no API key protects. Allowed
// only adds names here, since a scraper seldom calls the server by its public name.
func (h Hosts) CheckMetrics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name := nameOf(r.Host); !h.accepts(name, r) && !(Hosts{Loopback: h.Loopback}).accepts(name, r) {
			writeError(w, refusal.Invalid("Host", "the metrics are not served under the name %q; "+
				"use localhost or an IP address, or start the server with that name in --allowed-hosts", clip(name)))
			return
		}
		next.ServeHTTP(w, r)
	})
}
