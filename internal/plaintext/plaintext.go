// Package plaintext says which characters have no place in a user's name, and finds the words in a typed move.
package plaintext

import (
	"strings"
	"unicode"
)

// IsControl reports whether r could start a terminal's escape, break a line or
// reorder the text around it.
func IsControl(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// IsBlank reports whether text shows as nothing.
func IsBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		const blankBraille = '\u2800'
		return r != blankBraille && !unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point)
	})
}
