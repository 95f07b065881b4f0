package games

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	battleshipv1 "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

// placer is the prompt for placing the ships of Battleship.
type placer struct {
	vertical bool     // how the next ship lies
	preview  *preview // nil if there is none
}

// preview is a ship as a seat has last tried it, shown until it is placed.
type preview struct {
	seat int32
	ship string
	end  address
}

// address is a cell of a board, both numbers counted from 1.
type address struct{ column, row int }

func (a address) String() string { return fmt.Sprintf("%c%d", 'A'+a.column-1, a.row) }

// previewed returns the ship that the seat is trying, if it is still to be placed.
func (p *placer) previewed(s *draw.Scene) *battleshipv1.Ship {
	for _, ship := range ownBoard(s).GetUnplaced() {
		if p.preview != nil && p.preview.seat == s.Seat && ship.GetName() == p.preview.ship {
			return ship
		}
	}
	return nil
}

// outline returns the cells of the previewed ship, and whether all are open water.
func (p *placer) outline(s *draw.Scene) (cells []address, fits bool) {
	fits = true
	for i := range int(p.previewed(s).GetLength()) {
		cell := address{p.preview.end.column + i, p.preview.end.row}
		if p.vertical {
			cell = address{p.preview.end.column, p.preview.end.row + i}
		}
		row := ordinal.At(ownBoard(s).GetRows(), int32(cell.row))
		cells, fits = append(cells, cell), fits && ordinal.At([]byte(row), int32(cell.column)) == '.'
	}
	return cells, fits
}

// show lays the previewed ship on the seat's own board, which is the first, and asks about it.
func (p *placer) show(s *draw.Scene) {
	ship := cmp.Or(p.previewed(s), ordinal.At(ownBoard(s).GetUnplaced(), 1))
	name, direction := strings.ReplaceAll(ship.GetName(), "_", " "), directionText(p.vertical)
	if p.previewed(s) == nil {
		if ship != nil {
			s.Board.Prompt = fmt.Sprintf("Where does the %s go, %s %s?\nType a cell such as b7, preview b7, rotate or auto.",
				name, style.Count(ship.GetLength(), "cell"), direction)
		}
		return
	}
	cells, fits := p.outline(s)
	label, color, prompt := "□", "green", "The %s fits %s from %v.\nType place to keep it, another cell, or rotate."
	if !fits {
		label, color, prompt = "!", "red", "The %s does not fit %s from %v.\nType another cell, or rotate."
	}
	s.Board.Prompt = fmt.Sprintf(prompt, name, direction, p.preview.end)
	own := ordinal.At(s.Board.GetAreas(), 1)
	for i, piece := range own.GetPieces() {
		if columns := max(1, int(own.GetColumns())); slices.Contains(cells, address{i%columns + 1, i/columns + 1}) {
			piece.Label, piece.Color = label, color
		}
	}
}

func directionText(vertical bool) string {
	if vertical {
		return "down"
	}
	return "across"
}

// placingLine is "[preview] [SHIP] CELL [DIRECTION]", the answer to the prompt for a ship.
var placingLine = regexp.MustCompile(`^(?:|(preview|p|try) (?:(.+?) )??|(.+?) )(?:([a-z])[-: ]?(\d{1,4})|(\d{1,4})[-: ]?([a-z]))(?: ([a-z]+))?$`)

// isVertical has the words for a direction.
var isVertical = map[string]bool{
	"v": true, "vertical": true, "vertically": true, "down": true,
	"h": false, "horizontal": false, "horizontally": false, "across": false, "right": false,
}

// complete runs the prompt for placing ships. It remembers the ship, cell and direction
// that are being tried, and fills in those that a line leaves out.
func (p *placer) complete(s *draw.Scene, line string) ([]string, error) {
	if len(ownBoard(s).GetUnplaced()) == 0 {
		return AsTyped(line), nil
	}
	said := parse.Words(line)
	text := strings.Join(said, " ")
	if vertical, ok := isVertical[text]; ok {
		p.vertical = vertical
		return nil, nil
	}
	switch {
	case slices.Contains([]string{"rotate", "r", "turn"}, text):
		p.vertical = !p.vertical
		return nil, nil
	case slices.Contains([]string{"place", "ok", "yes", "y", ""}, text) && p.previewed(s) != nil:
		return p.placing(s), nil
	}

	parts := placingLine.FindStringSubmatch(strings.Join(parse.Without(said, "at", "place", "put"), " "))
	if parts == nil {
		return AsTyped(line), nil
	}
	trying, name, direction := parts[1] != "", parts[2]+parts[3], parts[8]
	ship := cmp.Or(p.previewed(s), ownBoard(s).GetUnplaced()[0])
	if name != "" {
		ship = ordinal.At(fleet(s), 1+int32(slices.IndexFunc(fleet(s), func(ship *battleshipv1.Ship) bool { return parse.Squash(ship.GetName()) == parse.Squash(name) })))
	}
	vertical, turned := isVertical[direction]
	if ship == nil || direction != "" && !turned {
		return AsTyped(line), nil
	}
	row, _ := strconv.Atoi(parts[5] + parts[6]) // the pattern lets only digits through
	p.preview = &preview{s.Seat, ship.GetName(), address{int((parts[4] + parts[7])[0]-'a') + 1, row}}
	if turned {
		p.vertical = vertical
	}
	if trying {
		return nil, nil
	}
	return p.placing(s), nil
}

func fleet(s *draw.Scene) []*battleshipv1.Ship { return s.GetConfig().GetBattleship().GetFleet() }

// placing gives the move that keeps the preview. A ship's number works whatever its name.
func (p *placer) placing(s *draw.Scene) []string {
	i := slices.IndexFunc(fleet(s), func(ship *battleshipv1.Ship) bool { return ship.GetName() == p.preview.ship })
	return []string{fmt.Sprintf("#%d %v %s", i+1, p.preview.end, directionText(p.vertical))}
}
