package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"

	"github.com/parlor-games/parlor/clients/goclient"
	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// careless returns an agent for Connect Four that looks four moves ahead, but plays a share
// of its moves at random. It always makes the same move in the same position of a fixture.
func careless(share float64) goclient.Agent {
	return func(_ context.Context, session *parlorv1.Session) (*parlorv1.Action, error) {
		view := session.GetView().GetConnectFour()
		chance := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, session.GetLabels()["fixture"], view.GetRows()))))
		column := view.GetOpenColumns()[chance.IntN(len(view.GetOpenColumns()))]
		if chance.Float64() >= share {
			var b board
			for r, row := range view.GetRows() {
				copy(b[r][:], row)
			}
			best, _ := b.search(byte('0'+session.GetYou()), 4)
			column = int32(best + 1)
		}
		return &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: column}}}, nil
	}
}

// board has the rows of a view.
type board [6][7]byte

// search returns the best column for a disc, and its worth: early wins, or else central cells.
func (b *board) search(disc byte, depth int) (best, worth int) {
	best = -1
	for column := range 7 {
		row := 5
		for row >= 0 && b[row][column] != '.' {
			row--
		}
		if row < 0 {
			continue
		}
		b[row][column] = disc
		value := 2*min(column, 6-column) + min(row, 5-row)
		if b.wins(row, column) {
			value = 1000 * depth
		} else if depth > 1 {
			_, reply := b.search('1'+'2'-disc, depth-1)
			value -= reply
		}
		if b[row][column] = '.'; best < 0 || value > worth {
			best, worth = column, value
		}
	}
	return best, worth
}

func (b *board) wins(row, column int) bool {
	run := func(down, right int) (n int) {
		for r, c := row+down, column+right; 0 <= r && r < 6 && 0 <= c && c < 7 && b[r][c] == b[row][column]; r, c = r+down, c+right {
			n++
		}
		return n
	}
	return max(run(0, 1)+run(0, -1), run(1, 0)+run(-1, 0), run(1, 1)+run(-1, -1), run(1, -1)+run(-1, 1)) >= 3
}
