// Package catalog is the one list of Parlor's games.
package catalog

import (
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship"
	"github.com/parlor-games/parlor/engines/blackjack"
	"github.com/parlor-games/parlor/engines/connectfour"
	"github.com/parlor-games/parlor/engines/memory"
	"github.com/parlor-games/parlor/engines/minesweeper"
)

// Games returns every game, in the order to offer them.
func Games() []*engines.Game {
	return []*engines.Game{
		blackjack.Game,
		connectfour.Game,
		memory.Game,
		minesweeper.Game,
		battleship.Game,
	}
}

// Find returns the game with the given ID. Its error lists the IDs there are.
func Find(id string) (*engines.Game, error) {
	var ids []string
	for _, game := range Games() {
		if game.Info().ID == id {
			return game, nil
		}
		ids = append(ids, game.Info().ID)
	}
	return nil, fmt.Errorf("there is no game %q; the games are %s", id, strings.Join(ids, ", "))
}
