// Package web serves Parlor's browser client. The client is plain ES modules
// that use nothing but the public REST API, so it is also a worked example.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed static
var static embed.FS

// policy lets a page load from and talk to its own server alone. Trusted Types
// with no policy makes the browser refuse to parse any string as markup, so a
// player's name stays text even if a script slips.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

// pages are the addresses that static/js/main.js draws, as ServeMux patterns.
var pages = []string{
	"/{$}", "/games/{game}", "/match/{game}", "/sessions/{id}", "/sessions/{id}/replay", "/standings", "/standings/games", "/token", "/diagram", "/reference",
}

// contentTypes stands in for package mime, whose answers depend on the host:
// some Windows registries call a script text/plain, and browsers then refuse it.
var contentTypes = map[string]string{
	".css":  "text/css; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// maxDepth is the most slashes in an address that gets the client. It bounds the
// page's size, which grows with them.
const maxDepth = 16

// Handler serves the client. Mount it beside the REST API: at the root of their
// origin, or under a prefix that is stripped first, as by [http.StripPrefix].
func Handler() http.Handler {
	files := embeddedFiles()
	index := files["/index.html"]
	delete(files, "/index.html")

	mux := http.NewServeMux()
	for name, f := range files {
		mux.Handle("GET "+name, f)
	}
	for _, page := range pages {
		mux.HandleFunc("GET "+page, func(w http.ResponseWriter, r *http.Request) {
			index.relativeTo(r).ServeHTTP(w, r)
		})
	}
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.Header.Get("Accept"), "text/html") || depth(r) > maxDepth {
			http.Error(w, "no such page; the API is under /v1/, and /openapi.json describes it", http.StatusNotFound)
			return
		}
		// A person gets the client, which says that the link is bad.
		w.Header().Set("Content-Type", index.contentType)
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(index.relativeTo(r).content) // It fails only if the browser has gone.
	})

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("X-Content-Type-Options", "nosniff")
		// A session's address lets anyone watch it.
		h.Set("Referrer-Policy", "no-referrer")
		// Browsers keep the files but ask each time, so an upgrade never mixes
		// old modules with new ones.
		h.Set("Cache-Control", "no-cache")
		mux.ServeHTTP(w, r)
	})
}

type file struct {
	content     []byte
	contentType string
	etag        string
}

func (f file) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", f.contentType)
	w.Header().Set("ETag", f.etag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(f.content))
}

// relativeTo returns the page with its links from the root made relative to the
// request's address, so that they hold under any prefix.
func (f file) relativeTo(r *http.Request) file {
	root := "./" + strings.Repeat("../", max(0, depth(r)-1))
	f.content = bytes.ReplaceAll(f.content, []byte(`="/`), []byte(`="`+root))
	return f
}

func depth(r *http.Request) int { return strings.Count(r.URL.EscapedPath(), "/") }

// embeddedFiles returns the files that browsers need, by URL path.
func embeddedFiles() map[string]file {
	files := map[string]file{}
	err := fs.WalkDir(static, "static", func(name string, _ fs.DirEntry, err error) error {
		contentType, served := contentTypes[path.Ext(name)]
		if err != nil || !served {
			return err
		}
		content, err := static.ReadFile(name)
		sum := sha256.Sum256(content)
		files[strings.TrimPrefix(name, "static")] = file{content, contentType, fmt.Sprintf(`"%x"`, sum[:12])}
		return err
	})
	if err != nil {
		panic(err) // Embedded files cannot fail to read.
	}
	return files
}
