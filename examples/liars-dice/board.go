package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/engines/board"
)

// Board shows each seat's dice, the last round's, the bid, and to the seat whose turn it is the
// pieces to bid with.
func (v view) Board(seat int) (areas []board.Area) {
	for next := range v.Dice {
		i := (seat + next) % len(v.Dice) // so that the seat's own dice come last
		dice := v.Dice[i]
		cup := board.Area{ID: fmt.Sprint("cup", i+1), Seat: i + 1}
		for n := range dice {
			piece := board.Piece{Shape: board.Die, Color: board.SeatColor(i + 1), FaceDown: true}
			if i+1 == seat {
				piece = die("", v.Hand[n], seat, v.Hand[n] == v.Bid.Face)
			}
			cup.Pieces = append(cup.Pieces, piece)
		}
		if dice > 0 {
			areas = append(areas, cup)
		}
	}
	if v.Shown != nil {
		areas = append(areas, v.lastRound())
	}
	if v.Bidder != 0 {
		times := board.Note("times", fmt.Sprint(v.Bid.Count, " ×"))
		areas = append(areas, board.Area{ID: "bid", Title: "The bid", Pieces: []board.Piece{times, die("bid", v.Bid.Face, v.Bidder, false)}})
	}
	if raises := v.raises(); seat == v.Turn && len(raises) > 0 && len(v.Out) < len(v.Dice)-1 {
		counts, faces := board.Area{ID: "counts", Title: "How many"}, board.Area{ID: "faces", Title: "Of which face"}
		for n := raises[0].Count; n <= v.total(); n++ {
			counts.Pieces = append(counts.Pieces, board.Piece{ID: fmt.Sprint("count", n), Shape: board.Disc, Label: strconv.Itoa(n)})
		}
		for face := 1; face <= 6; face++ {
			faces.Pieces = append(faces.Pieces, die(fmt.Sprint("face", face), face, 0, false))
		}
		areas = append(areas, counts, faces)
	}
	return areas
}

func (v view) lastRound() board.Area {
	title := fmt.Sprintf("Last round: %v bid, %d found", v.Doubted, count(v.Doubted.Face, v.Shown...))
	area := board.Area{ID: "shown", Title: title}
	for i, hand := range v.Shown {
		for _, face := range hand {
			area.Pieces = append(area.Pieces, die("", face, i+1, face == v.Doubted.Face))
		}
	}
	return area
}

func die(id string, face, seat int, marked bool) board.Piece {
	return board.Piece{ID: id, Shape: board.Die, Label: strconv.Itoa(face), Color: board.SeatColor(seat), Marked: marked}
}

// Picks makes a bid of a count and a face. A challenge is a button.
func (view) Picks(c call) board.Picks {
	if c == liar {
		return board.Picks{}
	}
	return board.Picks{IDs: []string{fmt.Sprint("count", c.Count), fmt.Sprint("face", c.Face)}, AnyOrder: true}
}

func (v view) Prompt() string {
	switch {
	case v.Bidder == 0:
		return "Open the bidding: pick how many, and a face."
	case v.Seat == v.Turn:
		return fmt.Sprintf("Bid more than %v, or call it a lie.", v.Bid)
	}
	return fmt.Sprintf("You may call %v a lie.", v.Bid)
}

// String is for those who play by text.
func (v view) String() string {
	lines := []string{fmt.Sprint("Dice left, by seat: ", v.Dice)}
	if v.Shown != nil {
		lines = append(lines, fmt.Sprintf("Last round: %v bid, and the hands were %v", v.Doubted, v.Shown))
	}
	if len(v.Hand) > 0 {
		lines = append(lines, fmt.Sprint("Your hand: ", v.Hand))
	}
	if v.Bidder != 0 {
		lines = append(lines, fmt.Sprintf("Seat %d has bid %v.", v.Bidder, v.Bid))
	}
	return strings.Join(lines, "\n")
}
