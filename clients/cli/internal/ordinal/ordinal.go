// Package ordinal counts from 1, as seats, cards, rows and columns are counted.
package ordinal

// At returns the nth of some items, counted from 1, or the zero value.
func At[T any](items []T, n int32) (item T) {
	if 1 <= n && int(n) <= len(items) {
		return items[n-1]
	}
	return item
}
