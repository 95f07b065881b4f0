package web_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/clients/web"
)

func get(target string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(http.MethodGet, target, nil)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	web.Handler().ServeHTTP(w, r)
	return w
}

func TestEveryFileIsServedWithItsType(t *testing.T) {
	types := map[string]string{".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
	err := fs.WalkDir(os.DirFS("static"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == "index.html" {
			return err
		}
		w := get("/" + name)
		got, _, _ := strings.Cut(w.Header().Get("Content-Type"), ";")
		if want := types[path.Ext(name)]; w.Code != http.StatusOK || got != want {
			t.Errorf("%s: %d %q, want 200 %q", name, w.Code, got, want)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAddressesGetTheClientUnderItsPolicy(t *testing.T) {
	for target, want := range map[string]int{
		"/": 200, "/games/memory": 200, "/sessions/abc": 200, "/sessions/a%2Fb": 200, "/diagram": 200, "/reference": 200,
		"/sessions/": 404, "/js/": 404, "/package.json": 404, "/nowhere": 404, "/no/where/at/all": 404,
	} {
		w := get(target, "Accept", "text/html")
		script := regexp.MustCompile(`src="(.*main\.js)"`).FindStringSubmatch(w.Body.String())
		if w.Code != want || script == nil {
			t.Fatalf("%s: %d, want %d and the client; body: %.60s", target, w.Code, want, w.Body)
		}
		address, _ := url.Parse("/prefix" + target)
		if got, _ := address.Parse(script[1]); got.Path != "/prefix/js/main.js" {
			t.Errorf("%s: under /prefix, the page loads %s", target, got)
		}
		if policy := w.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: policy %q is not strict", target, policy)
		}
	}
}

func TestProgramAtAWrongAddressIsToldOfTheAPI(t *testing.T) {
	if w := get("/sessions"); w.Code != http.StatusNotFound || !strings.Contains(w.Body.String(), "/v1/") {
		t.Errorf("got %d %q, want a 404 that names /v1/", w.Code, w.Body)
	}
}

func TestOnlyAnUnchangedFileIsNotSentAgain(t *testing.T) {
	first := get("/js/main.js")
	if got := first.Header().Get("Cache-Control"); got != "no-cache" {
		t.Errorf("Cache-Control is %q, want no-cache", got)
	}
	etag := first.Header().Get("ETag")
	if w := get("/js/main.js", "If-None-Match", etag); w.Code != http.StatusNotModified {
		t.Errorf("with its own tag: %d, want 304", w.Code)
	}
	if w := get("/js/api.js", "If-None-Match", etag); w.Code != http.StatusOK {
		t.Errorf("with another file's tag: %d, want 200", w.Code)
	}
}
