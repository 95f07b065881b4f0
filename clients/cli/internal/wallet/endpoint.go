package wallet

import (
	"os"
	"regexp"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/style"
)

// DefaultServer is where parlord listens unless it is told otherwise.
const DefaultServer = "127.0.0.1:9090"

// Endpoint is a server, and how to reach it.
type Endpoint struct {
	Server string `json:"server"`
	TLS    bool   `json:"tls,omitempty"`
	CAFile string `json:"caFile,omitempty"`
}

// Command returns a command line that reaches the server.
func (e Endpoint) Command(words ...string) string {
	if e.Server != DefaultServer || os.Getenv("PARLOR_SERVER") != "" {
		words = append(words, "--server", e.Server)
	}
	if e.CAFile != "" {
		words = append(words, "--tls-ca", e.CAFile)
	} else if e.TLS {
		words = append(words, "--tls")
	}
	line := []string{"parlor"}
	for _, word := range words {
		line = append(line, Quoted(style.Scrub(word)))
	}
	return strings.Join(line, " ")
}

var plainWord = regexp.MustCompile(`^[\w./:-]+$`)

// Quoted makes text one word of a command line that is to be pasted into a shell.
func Quoted(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// MayReceive reports whether the server may be sent a secret that came from another
// endpoint: only if it is the same, and reached no less safely.
func (e Endpoint) MayReceive(from Endpoint) bool {
	return from.Server == e.Server && (e.TLS || !from.TLS)
}
