// Package usertext checks the text that callers choose, such as names and seeds.
package usertext

import (
	"strings"
	"unicode/utf8"

	"github.com/parlor-games/parlor/internal/plaintext"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

const (
	// MaxNameLength is in characters.
	MaxNameLength = 64
	maxSeedLength = 256
)

// Name returns a name as it is to be shown: empty if nothing of it would be visible.
func Name(field, name string) (string, error) {
	name = strings.TrimSpace(name)
	if err := Check(field, name, MaxNameLength); err != nil || plaintext.IsBlank(name) {
		return "", err
	}
	return name, nil
}

// CheckSeed refuses a seed that is too long, or is not plain text.
func CheckSeed(seed string) error { return Check("seed", seed, maxSeedLength) }

// Check refuses a field that is too long, or is not plain text. It does not quote
// the text, which may be a secret.
func Check(field, text string, maxLength int) error {
	if length := utf8.RuneCountInString(text); length > maxLength {
		return refusal.Invalid(field, "has %d characters; the most is %d", length, maxLength)
	}
	if strings.ContainsFunc(text, plaintext.IsControl) {
		return refusal.Invalid(field, "must not hold a tab, a line end or another control character")
	}
	return nil
}
