package games

import (
	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	battleshipv1 "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func battleship() Game {
	prompt := &placer{}
	return Game{
		ID: "battleship", Title: "Battleship", Nicknames: []string{"battleships", "ships"}, Unit: "hit",
		Examples:  []string{"--bot best", "--name Ann --name Bob", "--columns 6 --rows 6 --fleet cruiser:3,raft:1"},
		TypeAhead: func(s *draw.Scene) bool { return len(ownBoard(s).GetUnplaced()) > 0 },
		Moves: [][]string{
			{"b7", "put the next ship's top or left end there; later, fire there"},
			{"carrier b7 down", "place a ship of your choice, down or across"},
			{"preview b7, rotate", "try the ship there, and turn it; place keeps it"},
			{"auto", "place the other ships at random"},
		},
		Settings: [][2]string{
			{"columns", "the `number` of columns (default 10)"},
			{"rows", "the `number` of rows (default 10)"},
			{"turns", "the `order` of fire: again-on-hit (default) or alternate"},
			{"announce_sunk", "tell everyone when a ship sinks (default yes)"},
		},
		List:     List{"fleet", "the ships, as `name:length,...` (default: the classic five)", addShips},
		Complete: prompt.complete,
		Retouch:  prompt.show,
		Worth: func(s *draw.Scene, value float64) string {
			if len(ownBoard(s).GetUnplaced()) > 0 {
				return "as good as any"
			}
			return style.Percent(value) + " to hit"
		},
	}
}

func addShips(config *parlorv1.Config, text string) error {
	ships, err := parse.Fleet(text)
	config.GetBattleship().Fleet = append(config.GetBattleship().Fleet, ships...)
	return err
}

func ownBoard(s *draw.Scene) *battleshipv1.Board {
	return ordinal.At(s.GetView().GetBattleship().GetBoards(), s.Seat)
}
