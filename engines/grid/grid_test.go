package grid

import (
	"slices"
	"strings"
	"testing"
)

var expert = Grid{Columns: 30, Rows: 16}

func TestAddressesAreReadAsPeopleTypeThem(t *testing.T) {
	for address, want := range map[string]Cell{
		"A1": 0, "b1": 1, "\tB 2\r\n": 31, "Z1": 25, "aa1": 26, "AD16": 479, "a01": 0,
	} {
		if got, err := expert.Parse(address); err != nil || got != want {
			t.Errorf("Parse(%q) = %d, %v; want %d", address, got, err, want)
		}
	}
}

func TestBadAddressIsToldTheRange(t *testing.T) {
	for _, address := range []string{"", "A", "7", "A0", "A17", "AE1", "1A", "A-1", "Ä1", "A99999999999999999999"} {
		if _, err := expert.Parse(address); err == nil || !strings.Contains(err.Error(), "A1 to AD16") {
			t.Errorf("Parse(%q): %v; want an error that gives the range", address, err)
		}
	}
}

func TestNeighboursStopAtTheEdges(t *testing.T) {
	for cell, want := range map[Cell][]Cell{0: {1, 30, 31}, 29: {28, 58, 59}, 31: {0, 1, 2, 30, 32, 60, 61, 62}} {
		if got := slices.Collect(expert.Neighbours(cell)); !slices.Equal(got, want) {
			t.Errorf("Neighbours(%d) = %v, want %v", cell, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, address := range []string{"A1", " cu 99 ", "ZZZZ999999", "", "\ufeffa1"} {
		f.Add(address)
	}
	largest := Grid{Columns: 99, Rows: 99}
	f.Fuzz(func(t *testing.T, address string) {
		cell, err := largest.Parse(address)
		if err != nil {
			return
		}
		if cell < 0 || int(cell) >= largest.Cells() {
			t.Fatalf("Parse(%q) = %d, which is off the board", address, cell)
		}
		if again, err := largest.Parse(largest.Address(cell)); err != nil || again != cell {
			t.Fatalf("Parse(%q) = %d, whose address reads as %d, %v", address, cell, again, err)
		}
	})
}
