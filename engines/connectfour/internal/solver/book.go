package solver

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

//go:embed book.txt
var bookText string

// openings is the built-in book, which [ExtendBook] wrote.
var openings = sync.OnceValue(func() book {
	b, err := parseBook(bookText)
	if err != nil {
		panic("solver: book.txt: " + err.Error())
	}
	return b
})

// book holds exact verdicts on canonical positions.
//
// As text it has one position a line: the moves, the score and a best column,
// such as "4453 -2 4". There, columns count from 1, and "-" is the empty board.
type book map[Position]verdict

// verdict returns what is known of p without a search.
func (b book) verdict(p Position) verdict {
	canonical, mirrored := p.canonical()
	switch v, ok := b[canonical]; {
	case !ok:
		return glance(p)
	case mirrored:
		return v.mirrored()
	default:
		return v
	}
}

// options returns what is known of each move of p without a search.
func (b book) options(p Position) []Option {
	var options []Option
	for column := range Columns {
		cell := p.landing(column)
		if cell == 0 {
			continue
		}
		score, over := p.ends(cell)
		bounds := Bounds{score, score}
		if !over {
			bounds = b.verdict(p.drop(cell)).negated()
		}
		options = append(options, Option{column, bounds})
	}
	return options
}

func (b book) add(p Position, v verdict) {
	p, mirrored := p.canonical()
	if mirrored {
		v = v.mirrored()
	}
	b[p] = v
}

func parseBook(text string) (book, error) {
	b, number := book{}, 0
	for line := range strings.Lines(text) {
		number++
		p, v, ok := parseEntry(line)
		if !ok {
			return nil, fmt.Errorf("line %d, %.60q, is not moves, a score and a column; mend or delete it", number, line)
		}
		b.add(p, v)
	}
	return b, nil
}

func parseEntry(line string) (p Position, v verdict, ok bool) {
	fields := strings.Fields(line)
	if len(fields) != 3 || !strings.HasSuffix(line, "\n") {
		return p, v, false
	}
	for _, digit := range strings.TrimPrefix(fields[0], "-") {
		if column := int(digit - '1'); column < 0 || column >= Columns || !p.continues(column) {
			return p, v, false
		}
		p = p.Play(int(digit - '1'))
	}
	score, scoreErr := strconv.Atoi(fields[1])
	column, columnErr := strconv.Atoi(fields[2])
	ok = scoreErr == nil && max(score, -score) <= winScore(p.discs()) &&
		columnErr == nil && 1 <= column && column <= Columns && p.landing(column-1) != 0
	return p, verdict{Bounds{score, score}, column - 1}, ok
}

// continues reports whether a move is legal and leaves the game unfinished.
func (p Position) continues(column int) bool {
	cell := p.landing(column)
	_, over := p.ends(cell)
	return cell != 0 && !over
}

// line is a canonical position, with moves that lead to it.
type line struct {
	Position
	moves string
}

// play returns the line after a move that continues the game.
func (l line) play(column int) line {
	p, mirrored := l.Play(column).canonical()
	moves := append([]byte(l.moves), byte('1'+column))
	if mirrored {
		for i, digit := range moves {
			moves[i] = '1' + '7' - digit
		}
	}
	return line{p, string(moves)}
}

// entry returns the book's text for the line.
func (l line) entry(v verdict) string {
	if l.moves == "" {
		l.moves = "-"
	}
	return fmt.Sprintf("%s %d %d\n", l.moves, v.Score(), v.column+1)
}
