package gateway

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/rs/cors"

	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// CleanOrigin returns an allowed origin as browsers write it: in lower case, with
// no default port and no trailing slash.
func CleanOrigin(text string) (string, error) {
	origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/")
	if origin == "*" {
		return origin, nil
	}
	parsed, err := url.Parse(origin)
	if err != nil || parsed.Host == "" || origin != parsed.Scheme+"://"+parsed.Host {
		return "", fmt.Errorf("the CORS origin %q must be * or look like https://example.com, with no path", text)
	}
	return strings.TrimSuffix(origin, defaultPorts[parsed.Scheme]), nil
}

// checkOrigins lets pages of the given origins call, and keeps those of other
// origins from reading or changing anything.
func checkOrigins(origins []string, next http.Handler) (http.Handler, error) {
	if len(origins) == 0 { // given no origin, the cors package would allow all
		return refuseForgeries(func(*http.Request) bool { return false }, next), nil
	}
	options := cors.Options{
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodDelete},
		// Tracing libraries add headers of their own, and a page can do no more with one than curl can.
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"Retry-After"},
		MaxAge:         int((2 * time.Hour).Seconds()),
	}
	for _, text := range origins {
		origin, err := CleanOrigin(text)
		if err != nil {
			return nil, err
		}
		options.AllowedOrigins = append(options.AllowedOrigins, origin)
	}
	policy := cors.New(options)
	return policy.Handler(refuseForgeries(policy.OriginAllowed, next)), nil
}

// refuseForgeries covers what CORS does not: a browser sends a POST of text or of
// a form to any origin without asking first, and only hides the answer. It also opens
// a WebSocket to any origin, and hides nothing.
func refuseForgeries(allowed func(*http.Request) bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isFromOtherOrigin(r) && !needsPreflight(r) && !allowed(r) {
			writeError(w, refusal.Invalid("Origin", "pages of %q may not call this server; its operator can allow them with --cors-origins", clip(r.Header.Get("Origin"))))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// needsPreflight reports whether a browser sends r to another origin only with
// permission, which we or a proxy in front must then have given.
func needsPreflight(r *http.Request) bool {
	if r.Header.Get("Upgrade") != "" {
		return false
	}
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return r.Method != http.MethodPost || mediaType == "application/json" || strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// isFromOtherOrigin reports whether a page of another origin sent r. Over plain HTTP, browsers
// send no Sec-Fetch-Site, so Origin must match the host. Unlike [http.CrossOriginProtection],
// this allows for a proxy that moves the host to X-Forwarded-Host, or drops its port as nginx's $host does.
func isFromOtherOrigin(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	if r.Header.Get("Origin") == "" {
		return false
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	host := cmp.Or(r.Header.Get("X-Forwarded-Host"), r.Host)
	return err != nil || origin.Host != r.Host && origin.Host != host && origin.Hostname() != host
}
