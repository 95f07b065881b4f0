package catalog_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship"
	"github.com/parlor-games/parlor/engines/blackjack"
	"github.com/parlor-games/parlor/engines/board"
	"github.com/parlor-games/parlor/engines/connectfour"
	"github.com/parlor-games/parlor/engines/memory"
	"github.com/parlor-games/parlor/engines/minesweeper"
)

func TestBoardsShowWhatPlayersNeed(t *testing.T) {
	const fleet = `{"columns": 5, "rows": 5, "fleet": [{"name": "sloop", "length": 2}, {"name": "life_raft", "length": 1}]}`
	for _, c := range []struct {
		name          string
		game          *engines.Game
		config, moves string
		want          string
	}{
		{"last disc", connectfour.Game, `{"columns": 4, "rows": 4}`, "2; 3", `
frame/0
  1 | 2 | 3 | 4
  . | . | . | .
  . | . | . | .
  . | . | . | .
  . | seat1 | [seat2] | .
Which column? (1 picks [1])`},
		{"winning line", connectfour.Game, `{"columns": 4, "rows": 4, "connect": 3}`, "1; 1; 2; 2; 3", `
frame/0
  1 | 2 | 3 | 4
  . | . | . | .
  . | . | . | .
  seat2 | seat2 | . | .
  [seat1] | [seat1] | [seat1] | .`},
		{"missed pair", memory.Game, `{"pairs": 5}`, "1; 2", `
table/0
  [E] | [B] | #3 | #4
  #5 | #6 | #7 | #8
  #9 | #10 | . | .
pairs1/1
  0 pairs
pairs2/2
  0 pairs
status/0
  1 turn`},
		{"second card", memory.Game, `{"pairs": 5}`, "1; 2; 3; 4; 5", `
table/0
  #1 | #2 | #3 | #4
  [B] | #6 | #7 | #8
  #9 | #10 | . | .
pairs1/1
  0 pairs
pairs2/2
  0 pairs
status/0
  2 turns
And the second card? (1 picks [1])`},
		{"marks", minesweeper.Game, `{"mode": "CUSTOM", "columns": 6, "rows": 5, "mines": 9}`, "a1; flag f5; suspect e5; select f4", `
field/0
  . | 2 | # | # | # | #
  . | 2 | # | # | # | #
  . | 2 | # | # | # | #
  . | 1 | # | # | # | [#]
  . | 1 | # | # | ? | F
status/0
  8 of 9 mines left | 1 suspected | 1 uncover action
F4 is selected: uncover, flag, suspect or clear? (C1 picks [c1])`},
		{"bets", blackjack.Game, `{"rules": "CASINO"}`, "", `
status/0
  1000 points | casino rules
Bet 2 to 500, or quit? (deal 2 picks [])`},
		{"split", blackjack.Game, `{"rules": "CASINO"}`, "deal 100; decline; split", `
status/0
  1000 points | casino rules | round 1
dealer/0 Dealer: soft 11
  A♠ | #
hand1/1 Hand 1 (in play): 13, bet 100
  [J♦] | [3♦]
hand2/1 Hand 2: 10, bet 100
  K♥
Hit, stand or double? (hit picks [])`},
		{"placing", battleship.Game, fleet, "sloop a1 down", `
waters1/1 Placing
  ■ | . | . | . | .
  ■ | . | . | . | .
  . | . | . | . | .
  . | . | . | . | .
  . | . | . | . | .
waters2/2 Placing
  . | . | . | . | .
  . | . | . | . | .
  . | . | . | . | .
  . | . | . | . | .
  . | . | . | . | .
fleet1/1
  To place: life raft 1
Where does the life raft go, 1 cell long? Type life_raft a1 across, or auto. (auto picks [])`},
		{"firing", battleship.Game, fleet, "sloop a1 down, life raft e5; sloop b2, life raft c4; c4; a1; a1; b1", `
waters1/1 Scored 1 hit
  X | [o] | . | . | .
  ■ | . | . | . | .
  . | . | . | . | .
  . | . | . | . | .
  . | . | . | . | ■
waters2/2 Scored 1 hit
  [o] | . | . | . | .
  . | . | . | . | .
  . | . | . | . | .
  . | . | X | . | .
  . | . | . | . | .
fleet2/2
  Sunk: life raft
Fire at which cell? (B1 picks [b1])`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := sketch(playTexts(t, c.game, c.config, c.moves).Board(1)); got != c.want {
				t.Errorf("got%s\nwant%s", got, c.want)
			}
		})
	}
}

// playTexts plays moves, which have semicolons between them, each for the first seat that is to act.
func playTexts(t *testing.T, game *engines.Game, configJSON, moves string) engines.Match {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	config, err := game.Configure(nil, engines.Table{})
	check(err)
	proto.Reset(config)
	check(protojson.Unmarshal([]byte(configJSON), config))
	config, err = game.Configure(config, engines.Table{})
	check(err)
	match, err := game.Start(engines.Setup{Config: config, Seats: game.Info().DefaultSeats, Seed: "s98"})
	check(err)
	text, _ := game.Text(config)
	for move := range strings.FieldsFuncSeq(moves, func(r rune) bool { return r == ';' }) {
		action, err := text.Parse(move)
		check(err)
		match, _, err = match.Act(match.ToAct()[0], action)
		check(err)
	}
	return match
}

// sketch writes a board in lines. A marked piece is in brackets, one that is face down starts
// with #, and one without a label shows its colour.
func sketch(b board.Board) string {
	lines := []string{""}
	for _, area := range b.Areas {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s/%d %s", area.ID, area.Seat, area.Title)))
		var looks []string
		for _, piece := range area.Pieces {
			look := cmp.Or(piece.Label, string(piece.Color), ".")
			if piece.FaceDown {
				look = "#" + piece.Label
			}
			if piece.Marked {
				look = "[" + look + "]"
			}
			looks = append(looks, look)
		}
		for row := range slices.Chunk(looks, cmp.Or(area.Columns, len(looks))) {
			lines = append(lines, "  "+strings.Join(row, " | "))
		}
	}
	if len(b.Moves) > 0 {
		lines = append(lines, fmt.Sprintf("%s (%s picks %v)", b.Prompt, b.Moves[0].Text, b.Moves[0].IDs))
	}
	return strings.Join(lines, "\n")
}
