package solver

import (
	"context"
	"fmt"
	"io"
	"sync"

	"golang.org/x/sync/errgroup"
)

// What the book holds, and how far [ExtendBook] follows the games of [Choose].
const (
	// The book has every position of with up to this many discs.
	completeDiscs = 7
	// It also has each position found in those games that takes more nodes than
	// this to decide, which leaves a wide margin to decideNodes.
	costlyNodes = 1_000_000

	// Every game is followed until it has this many discs.
	everyGameDiscs = 12
	// A position that Choose has not won is followed further, since a slip of the
	// opponent's can lead from an easy loss to a win that is hard to find.
	unwonGameDiscs = 22
	// Beyond those, a game is followed while a move takes more nodes than this.
	// The proof of a win contains those of the wins after it, so they tend to
	// get cheaper.
	notableNodes = costlyNodes / 10

	generatorTableBytes = 2 << 30
)

// ExtendBook reads a book, which may be empty, and appends what it lacks. Each
// entry is written as soon as it is proven, so a run can be resumed. It tells log
// of each stage that it finishes.
func ExtendBook(ctx context.Context, file io.ReadWriter, workers int, log io.Writer) error {
	text, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	b, err := parseBook(string(text))
	if err != nil {
		return err
	}
	g := generator{table: newTable(generatorTableBytes), costly: costlyNodes, workers: workers, log: log, book: b, file: file}
	if err := g.complete(ctx, []line{{}}, completeDiscs); err != nil {
		return err
	}
	return g.followGames(ctx, []line{{}}, successors([]line{{}}))
}

type generator struct {
	table   *table // for what goes in the book; one position's proof shortens the next
	costly  int64
	workers int
	log     io.Writer

	mu   sync.Mutex // guards the book and its file
	book book
	file io.Writer
}

// complete adds lines, which have the same number of discs, and all that follows
// from them up to a number of discs. The deepest go first, and settle the others.
func (g *generator) complete(ctx context.Context, lines []line, discs int) error {
	if lines[0].discs() < discs {
		if err := g.complete(ctx, successors(lines), discs); err != nil {
			return err
		}
	}
	err := g.forEach(ctx, len(lines), func(ctx context.Context, i int) error {
		_, err := g.solve(ctx, lines[i])
		return err
	})
	if err == nil {
		fmt.Fprintf(g.log, "%2d discs: all %d positions are solved\n", lines[0].discs(), len(lines))
	}
	return err
}

// solve returns the exact verdict on a line, and adds it to the book unless it is known
// without a search.
func (g *generator) solve(ctx context.Context, l line) (verdict, error) {
	g.mu.Lock()
	v, options := g.book.verdict(l.Position), g.book.options(l.Position)
	g.mu.Unlock()
	if v.Exact() {
		return v, nil
	}
	v = newSearcher(ctx, g.table).narrow(l.Position, v.given(options), Bounds.Exact)
	if err := ctx.Err(); err != nil {
		return v, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.book.add(l.Position, v)
	_, err := io.WriteString(g.file, l.entry(v))
	return v, err
}

// followGames plays Choose against every reply, two discs at a time. It starts
// from the turns of each seat, and takes the seats in turn.
func (g *generator) followGames(ctx context.Context, turns, otherSeat []line) error {
	for ; len(turns)+len(otherSeat) > 0; turns, otherSeat = otherSeat, turns {
		if len(turns) == 0 {
			continue
		}
		visits, entries := make([]visit, len(turns)), len(g.book)
		err := g.forEach(ctx, len(turns), func(ctx context.Context, i int) (err error) {
			visits[i], err = g.visit(ctx, turns[i])
			return err
		})
		if err != nil {
			return err
		}
		var played []line
		var won, hardest int64
		for i, v := range visits {
			hardest = max(hardest, v.nodes)
			if v.Low > 0 {
				won++
			}
			if v.follow && turns[i].continues(v.column) {
				played = append(played, turns[i].play(v.column))
			}
		}
		fmt.Fprintf(g.log, "%2d discs: best meets %d positions and has won %d; %d added, the rest decided within %d nodes; %d followed\n",
			turns[0].discs(), len(turns), won, len(g.book)-entries, hardest, len(played))
		turns = successors(played)
	}
	return nil
}

// visit is how Choose fares in one position.
type visit struct {
	verdict
	nodes  int64 // to decide it; none with the book
	follow bool  // if so, the verdict has the column that Choose plays
}

// visit searches exactly as Choose does, but puts the position in the book
// instead if that takes too long.
func (g *generator) visit(ctx context.Context, l line) (visit, error) {
	g.mu.Lock()
	v, inBook := g.book[l.Position]
	g.mu.Unlock()
	if inBook {
		return visit{verdict: v, follow: true}, nil
	}

	t, err := spareTables.borrow(ctx)
	if err != nil {
		return visit{}, err
	}
	defer spareTables.giveBack(t)
	s := newSearcher(ctx, t)
	if v = s.decide(l.Position, g.costly); !v.decided() {
		v, err = g.solve(ctx, l)
		return visit{verdict: v, follow: true}, err
	}
	nodes := s.nodes
	follow := l.discs() < everyGameDiscs || v.Low <= 0 && l.discs() < unwonGameDiscs || nodes > notableNodes
	if follow {
		v = s.polish(l.Position, v)
	}
	return visit{v, nodes, follow}, ctx.Err()
}

func (g *generator) forEach(ctx context.Context, jobs int, job func(ctx context.Context, i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(g.workers)
	for i := 0; i < jobs && running.Err() == nil; i++ {
		group.Go(func() error { return job(running, i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// successors returns the distinct unfinished positions one move on from lines. Similar
// ones stay together, so that they find each other's work in the transposition table.
func successors(lines []line) []line {
	var next []line
	seen := map[Position]bool{}
	for _, l := range lines {
		for _, column := range centreFirst {
			if !l.continues(column) {
				continue
			}
			if successor := l.play(column); !seen[successor.Position] {
				seen[successor.Position] = true
				next = append(next, successor)
			}
		}
	}
	return next
}
