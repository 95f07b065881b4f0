package notation

import (
	"fmt"
	"strings"
)

// Letters counts from 1 as columns are named: A to Z, then AA.
func Letters(n int) string {
	name := ""
	for ; n > 0; n = (n - 1) / 26 {
		name = string(rune('A'+(n-1)%26)) + name
	}
	return name
}

// Grid draws rows of one character a cell, beside row numbers and under the names
// that column gives, counted from 1. A name of two characters reads downwards.
func Grid(rows []string, column func(n int) string) string {
	upper, lower := []byte("  "), []byte("  ")
	for i := range len(rows[0]) {
		name := fmt.Sprintf("%2s", column(i+1))
		upper, lower = append(upper, ' ', name[0]), append(lower, ' ', name[1])
	}
	var lines []string
	if strings.TrimSpace(string(upper)) != "" {
		lines = append(lines, string(upper))
	}
	lines = append(lines, string(lower))
	for i, row := range rows {
		lines = append(lines, fmt.Sprintf("%2d %s", i+1, strings.Join(strings.Split(row, ""), " ")))
	}
	return strings.Join(lines, "\n")
}

// Count gives a number with its noun: "1 hit", "2 hits".
func Count[N int | int32](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List writes each item, with commas between them.
func List[T any](items []T, write func(T) string) string {
	written := make([]string, len(items))
	for i, item := range items {
		written[i] = write(item)
	}
	return strings.Join(written, ", ")
}

// If gives text if a condition holds, and otherwise "".
func If(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
