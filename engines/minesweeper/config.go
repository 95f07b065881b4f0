package minesweeper

import (
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/grid"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

const (
	maxSide = 99
	// firstOpening is the most cells that the first uncover keeps free of mines.
	firstOpening = 9
)

type preset struct{ columns, rows, mines int32 }

var presets = map[pb.Config_Mode]preset{
	pb.Config_BEGINNER:     {columns: 9, rows: 9, mines: 10},
	pb.Config_INTERMEDIATE: {columns: 16, rows: 16, mines: 40},
	pb.Config_EXPERT:       {columns: 30, rows: 16, mines: 99},
}

func (rules) Configure(config *pb.Config, _ engines.Table) error {
	if err := configureBoard(config); err != nil {
		return err
	}
	return configureOpening(config)
}

// RulesVersion is 2 only with an opening, which is all that version added.
func (rules) RulesVersion(config *pb.Config) int {
	if config.GetOpening() != "" {
		return 2
	}
	return 1
}

func configureBoard(config *pb.Config) error {
	if config.Mode == pb.Config_MODE_UNSPECIFIED {
		config.Mode = pb.Config_BEGINNER
		if config.Columns != nil || config.Rows != nil || config.Mines != nil {
			config.Mode = pb.Config_CUSTOM
		}
	}
	if config.Mode == pb.Config_CUSTOM {
		return checkCustom(config)
	}
	preset, ok := presets[config.Mode]
	if !ok {
		return engines.InvalidConfig("mode", "must be beginner, intermediate, expert or custom, not %d", config.Mode)
	}
	return preset.fill(config)
}

func (p preset) fill(config *pb.Config) error {
	for _, field := range []struct {
		name  string
		given *int32
		want  int32
	}{{"columns", config.Columns, p.columns}, {"rows", config.Rows, p.rows}, {"mines", config.Mines, p.mines}} {
		if field.given != nil && *field.given != field.want {
			return engines.InvalidConfig(field.name, "must be %d on the %s board, not %d; choose a custom board for another number",
				field.want, strings.ToLower(config.Mode.String()), *field.given)
		}
	}
	config.Columns, config.Rows, config.Mines = new(p.columns), new(p.rows), new(p.mines)
	return nil
}

func checkCustom(config *pb.Config) error {
	const missing = "is needed for a custom board"
	columns, rows, mines := config.GetColumns(), config.GetRows(), config.GetMines()
	switch cells := columns * rows; {
	case config.Columns == nil:
		return engines.InvalidConfig("columns", missing)
	case config.Rows == nil:
		return engines.InvalidConfig("rows", missing)
	case config.Mines == nil:
		return engines.InvalidConfig("mines", missing)
	case columns < 1 || columns > maxSide:
		return engines.InvalidConfig("columns", "must be from 1 to %d, not %d", maxSide, columns)
	case rows < 1 || rows > maxSide:
		return engines.InvalidConfig("rows", "must be from 1 to %d, not %d", maxSide, rows)
	case cells <= firstOpening:
		return engines.InvalidConfig("", "a board needs at least %d cells, and %d×%d has %d; add columns or rows",
			firstOpening+1, columns, rows, cells)
	case mines < 1 || mines > cells-firstOpening:
		return engines.InvalidConfig("mines", "must be from 1 to %d on a %d×%d board, not %d",
			cells-firstOpening, columns, rows, mines)
	case config.NoGuess:
		return engines.InvalidConfig("noGuess", "cannot go with a custom board; choose the beginner, intermediate or expert board")
	}
	return nil
}

func configureOpening(config *pb.Config) error {
	if config.GetOpening() == "" {
		config.Opening = nil
		return nil
	}
	g := gridOf(config)
	cell, err := g.Parse(config.GetOpening())
	if err != nil {
		return engines.InvalidConfig("opening", "must be a cell of the board: %v", err)
	}
	config.Opening = new(g.Address(cell))
	if len(awayFrom(g, cell)) == int(config.GetMines()) {
		return engines.InvalidConfig("opening", "would win the game alone, since every cell away from %s would be a mine; ask for fewer mines",
			config.GetOpening())
	}
	return nil
}

func gridOf(config *pb.Config) grid.Grid {
	return grid.Grid{Columns: int(config.GetColumns()), Rows: int(config.GetRows())}
}
