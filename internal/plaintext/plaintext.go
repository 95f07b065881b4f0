// Package plaintext says which characters have no place in a user's name.
package plaintext

import "unicode"

// IsControl reports whether r could start a terminal's escape, break a line or
// reorder the text around it.
func IsControl(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}
