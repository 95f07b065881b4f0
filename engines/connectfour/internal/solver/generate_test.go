package solver

import (
	"io"
	"strings"
	"testing"
)

// lateLine is far enough into a game for its book to take a moment.
func lateLine() []line {
	const moves = "3275157123155"
	return []line{line{after(moves), moves}.play(6)}
}

func smallGenerator(t *testing.T, text string, file io.Writer) *generator {
	t.Helper()
	b, err := parseBook(text)
	if err != nil {
		t.Fatal(err)
	}
	return &generator{table: newTable(1 << 22), costly: 1, workers: 2, log: io.Discard, book: b, file: file}
}

func demandTrue(t *testing.T, b book) {
	t.Helper()
	if len(b) == 0 {
		t.Fatal("the book is empty")
	}
	for p, v := range b {
		want := ScoreUnaided(t.Context(), p).Bounds
		if played := ScoreUnaided(t.Context(), p.Play(v.column)).negated(); v.Bounds != want || played != want {
			t.Errorf("%#v: the book has %+v, whose column scores %v; want %v", p, v, played, want)
		}
	}
}

func TestInterruptedBookIsResumed(t *testing.T) {
	root := lateLine()
	var whole, rest strings.Builder
	if err := smallGenerator(t, "", &whole).complete(t.Context(), root, root[0].discs()+2); err != nil {
		t.Fatal(err)
	}
	entries := strings.SplitAfter(whole.String(), "\n")
	begun := strings.Join(entries[:len(entries)/2], "")
	if err := smallGenerator(t, begun, &rest).complete(t.Context(), root, root[0].discs()+2); err != nil {
		t.Fatal(err)
	}
	resumed := smallGenerator(t, begun+rest.String(), nil).book
	if lines := strings.Count(begun+rest.String(), "\n"); lines != len(entries)-1 || len(resumed) != lines {
		t.Errorf("the resumed book has %d positions on %d lines, want %d", len(resumed), lines, len(entries)-1)
	}
	demandTrue(t, resumed)
}

func TestCostlyPositionsOfAGameEnterTheBook(t *testing.T) {
	var text, again strings.Builder
	if err := smallGenerator(t, "", &text).followGames(t.Context(), lateLine(), nil); err != nil {
		t.Fatal(err)
	}
	finished := smallGenerator(t, text.String(), &again)
	demandTrue(t, finished.book)
	if err := finished.followGames(t.Context(), lateLine(), nil); err != nil || again.Len() > 0 {
		t.Errorf("a second run added %q (%v)", again.String(), err)
	}
}

func TestDamagedBookIsRefusedByLine(t *testing.T) {
	for _, entry := range []string{
		"44 1 4", "44 1\n", "48 1 4\n", "44 x 4\n", "44 30 4\n", "44 1 0\n", "444444 1 4\n", "4444444 1 3\n", "1212121 0 3\n",
	} {
		if _, err := parseBook("- 1 4\n" + entry); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: got %v, want an error that names line 2", entry, err)
		}
	}
}
