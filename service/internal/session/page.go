package session

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/service/internal/refusal"
)

const (
	defaultPageSize = 100
	maxPageSize     = 1000
)

var errPageToken = refusal.Invalid("pageToken", "is not one that this call gave; pass the previous page's nextPageToken, or none")

// pageToken packs the place at which the next page of a list starts.
func pageToken(list string, place ...any) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendln([]byte(list+" "), place...))
}

// readPage returns the size of the page asked for. If there is a token, it
// unpacks it into the pointers of place.
func readPage(size int32, token, list string, place ...any) (int, error) {
	if size < 0 {
		return 0, refusal.Invalid("pageSize", "must not be negative")
	}
	if token != "" {
		text, err := base64.RawURLEncoding.DecodeString(strings.TrimSpace(token))
		rest, ok := strings.CutPrefix(string(text), list+" ")
		if err != nil || !ok {
			return 0, errPageToken
		}
		if _, err := fmt.Sscanln(rest, place...); err != nil {
			return 0, errPageToken
		}
	}
	return min(cmp.Or(int(size), defaultPageSize), maxPageSize), nil
}
