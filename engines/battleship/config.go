package battleship

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship/internal/layout"
	"github.com/parlor-games/parlor/engines/grid"
	"github.com/parlor-games/parlor/internal/plaintext"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

const (
	minSide, defaultSide, maxSide = 5, 10, 26
	maxNameLength                 = 32
)

func classicFleet() []*pb.Ship {
	return []*pb.Ship{
		{Name: "carrier", Length: 5},
		{Name: "battleship", Length: 4},
		{Name: "submarine", Length: 3},
		{Name: "destroyer", Length: 3},
		{Name: "patrol_boat", Length: 2},
	}
}

func (rules) Configure(config *pb.Config, _ engines.Table) error {
	config.Columns = cmp.Or(config.Columns, new(int32(defaultSide)))
	config.Rows = cmp.Or(config.Rows, new(int32(defaultSide)))
	config.Turns = cmp.Or(config.Turns, pb.Config_AGAIN_ON_HIT)
	config.AnnounceSunk = cmp.Or(config.AnnounceSunk, new(true))
	if len(config.Fleet) == 0 {
		config.Fleet = classicFleet()
	}

	switch board := boardOf(config); {
	case board.Columns < minSide || board.Columns > maxSide:
		return engines.InvalidConfig("columns", "must be from %d to %d, not %d", minSide, maxSide, board.Columns)
	case board.Rows < minSide || board.Rows > maxSide:
		return engines.InvalidConfig("rows", "must be from %d to %d, not %d", minSide, maxSide, board.Rows)
	case config.Turns != pb.Config_AGAIN_ON_HIT && config.Turns != pb.Config_ALTERNATE:
		return engines.InvalidConfig("turns", "must be again on hit or alternate, not %d", config.Turns)
	case len(config.Fleet) > layout.MaxShips:
		return engines.InvalidConfig("fleet", "must have at most %d ships, not %d", layout.MaxShips, len(config.Fleet))
	}
	for i, ship := range config.Fleet {
		ship.Name = strings.TrimSpace(ship.Name)
		if err := checkShip(config, i); err != nil {
			return err
		}
	}
	return checkRoom(config)
}

func checkShip(config *pb.Config, i int) error {
	ship, longest := config.Fleet[i], max(config.GetColumns(), config.GetRows())
	name, length := fieldOf("fleet", i, "name"), fieldOf("fleet", i, "length")
	switch characters := utf8.RuneCountInString(ship.Name); {
	case characters < 1 || characters > maxNameLength:
		return engines.InvalidConfig(name, "must have 1 to %d characters, not %d", maxNameLength, characters)
	case !utf8.ValidString(ship.Name) || strings.ContainsFunc(ship.Name, plaintext.IsControl):
		return engines.InvalidConfig(name, "must be plain text in UTF-8, without a tab, a line end or another control character")
	case findShip(config, ship.Name) != i:
		return engines.InvalidConfig(name, "is %q for two ships; give each a name of its own", ship.Name)
	case ship.Length < 1 || ship.Length > longest:
		return engines.InvalidConfig(length, "must be from 1 to %d on this board, not %d", longest, ship.Length)
	}
	return nil
}

func checkRoom(config *pb.Config) error {
	const advice = "use a larger board, or fewer or shorter ships"
	board := boardOf(config)
	if cells := fleetCells(config); cells > board.Cells() {
		return engines.InvalidConfig("fleet", "covers %d cells and the board has %d; %s", cells, board.Cells(), advice)
	}
	if _, ok := provenLayout(config); !ok {
		return engines.InvalidConfig("fleet", "could not be laid on %d columns and %d rows without overlap; %s", board.Columns, board.Rows, advice)
	}
	return nil
}

// provenLayout returns a layout of the fleet. It searches the same way every time, so it
// succeeds for every config that was accepted.
func provenLayout(config *pb.Config) ([]layout.Berth, bool) {
	random := engines.NewChance("").Stream("proof")
	return layout.Arrange(boardOf(config), lengthsOf(config), make([]layout.Berth, len(config.Fleet)), random)
}

var separators = strings.NewReplacer(" ", "_", "-", "_")

// findShip returns the index of the ship that a person means by name, or -1.
func findShip(config *pb.Config, name string) int {
	name = separators.Replace(strings.TrimSpace(name))
	return slices.IndexFunc(config.Fleet, func(ship *pb.Ship) bool {
		return strings.EqualFold(separators.Replace(ship.Name), name)
	})
}

func boardOf(config *pb.Config) grid.Grid {
	return grid.Grid{Columns: int(config.GetColumns()), Rows: int(config.GetRows())}
}

func lengthsOf(config *pb.Config) []int {
	lengths := make([]int, len(config.Fleet))
	for i, ship := range config.Fleet {
		lengths[i] = int(ship.Length)
	}
	return lengths
}

func fleetCells(config *pb.Config) (cells int) {
	for _, ship := range config.Fleet {
		cells += int(ship.Length)
	}
	return cells
}
