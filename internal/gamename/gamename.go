// Package gamename reads a game's name as people type it.
package gamename

import "strings"

var plain = strings.NewReplacer(" ", "", "-", "", "_", "", "4", "four")

// Means reports whether a name, such as "Connect Four", "connectFour" or
// "connect-4", stands for the game with the given id.
func Means(name, id string) bool {
	return strings.EqualFold(plain.Replace(strings.TrimSpace(name)), plain.Replace(id))
}
