// Package paging reads the size and the token of a page, for every list of the API.
package paging

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	defaultSize = 100
	// MaxSize is the most entries of a page.
	MaxSize = 1000
)

// ErrToken refuses a page token.
var ErrToken = refusal.Invalid("pageToken", "is not one that this call gave; pass the previous page's nextPageToken, or none")

// Token packs the position at which the next page of a list starts. Anyone can read it.
func Token(list string, place ...any) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendln([]byte(list+" "), place...))
}

// Read returns the size of the page asked for. If there is a token, it unpacks it
// into the pointers of place.
func Read(size int32, token, list string, place ...any) (int, error) {
	if size < 0 {
		return 0, refusal.Invalid("pageSize", "must not be negative")
	}
	if token != "" {
		text, err := base64.RawURLEncoding.DecodeString(strings.TrimSpace(token))
		rest, ok := strings.CutPrefix(string(text), list+" ")
		if err != nil || !ok {
			return 0, ErrToken
		}
		if _, err := fmt.Sscanln(rest, place...); err != nil {
			return 0, ErrToken
		}
	}
	return min(cmp.Or(int(size), defaultSize), MaxSize), nil
}
