package games

import (
	"fmt"
	"math"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
)

func connectFour() Game {
	return Game{
		ID: "connect_four", Title: "Connect Four", Nicknames: []string{"connect4", "c4"},
		Examples: []string{"--bot best", "--bot hard --name Ann", "--name Ann --name Bob", "--open --turn-limit 30s"},
		Moves:    [][]string{{"4", "drop a disc into column 4"}, {"undo", "against a bot, take your last move back"}},
		Settings: [][2]string{
			{"columns", "the `number` of columns (default 7)"},
			{"rows", "the `number` of rows (default 6)"},
			{"connect", "the `number` of discs that make a line (default 4)"},
			{"opening", "start after these `moves`, such as 4453"},
		},
		Worth: func(_ *draw.Scene, value float64) string {
			if value != math.Trunc(value) {
				return fmt.Sprintf("%+.2f", value)
			}
			return draw.Score(int32(value))
		},
	}
}
