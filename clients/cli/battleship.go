package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	battleshipv1 "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

type battleship struct {
	vertical bool     // how the next ship lies
	preview  *preview // nil if there is none
}

// preview is a ship as a seat has last tried it, shown until it is placed.
type preview struct {
	seat int32
	ship string
	end  address
}

func (*battleship) about() about {
	return about{
		id: "battleship", title: "Battleship", nicknames: []string{"battleships", "ships"}, unit: "hit", private: true,
		examples:  []string{"--bot best", "--name Ann --name Bob", "--columns 6 --rows 6 --fleet cruiser:3,raft:1"},
		typeAhead: func(s *scene) bool { return len(ownBoard(s).GetUnplaced()) > 0 },
		moves: [][]string{
			{"b7", "put the next ship's top or left end there; later, fire there"},
			{"carrier b7 down", "place a ship of your choice, down or across"},
			{"preview b7, rotate", "try the ship there, and turn it; place keeps it"},
			{"auto", "place the other ships at random"},
		},
	}
}

func (*battleship) settings(cmd *cobra.Command) *parlorv1.Config {
	config := &battleshipv1.Config{}
	addSettings(cmd, config, [][2]string{
		{"columns", "the `number` of columns (default 10)"},
		{"rows", "the `number` of rows (default 10)"},
		{"turns", "the `order` of fire: again-on-hit (default) or alternate"},
		{"announce_sunk", "tell everyone when a ship sinks (default yes)"},
	})
	cmd.Flags().Func("fleet", "the ships, as `name:length,...` (default: the classic five)", func(text string) error {
		ships, err := parseFleet(text)
		config.Fleet = append(config.Fleet, ships...)
		return err
	})
	return &parlorv1.Config{Game: &parlorv1.Config_Battleship{Battleship: config}}
}

func parseFleet(text string) ([]*battleshipv1.Ship, error) {
	var fleet []*battleshipv1.Ship
	for entry := range strings.SplitSeq(text, ",") {
		entry = strings.TrimSpace(entry)
		cut := strings.LastIndexAny(entry, ":= ")
		length, ok := parseNumber(entry[cut+1:])
		if cut < 0 || !ok {
			return nil, errors.New("give each ship a name and a length, as in cruiser:3,raft:1")
		}
		fleet = append(fleet, &battleshipv1.Ship{Name: strings.TrimRight(entry[:cut], ":= "), Length: length})
	}
	return fleet, nil
}

func ownBoard(s *scene) *battleshipv1.Board {
	return at(s.GetView().GetBattleship().GetBoards(), s.seat)
}

// previewed returns the ship that the seat is trying, if it is still to be placed.
func (b *battleship) previewed(s *scene) *battleshipv1.Ship {
	for _, ship := range ownBoard(s).GetUnplaced() {
		if b.preview != nil && b.preview.seat == s.seat && scrub(ship.GetName()) == scrub(b.preview.ship) {
			return ship
		}
	}
	return nil
}

// outline returns the cells of the previewed ship, and whether all are open water.
func (b *battleship) outline(s *scene) (cells []address, fits bool) {
	fits = true
	for i := range int(b.previewed(s).GetLength()) {
		cell := address{b.preview.end.column + i, b.preview.end.row}
		if b.vertical {
			cell = address{b.preview.end.column, b.preview.end.row + i}
		}
		row := at(ownBoard(s).GetRows(), int32(cell.row))
		cells, fits = append(cells, cell), fits && at([]byte(row), int32(cell.column)) == '.'
	}
	return cells, fits
}

func (b *battleship) draw(s *scene) string {
	looks := map[byte]string{'.': blue.Faint(true).Render("·"), 'S': "■", 'o': cyan.Render("o"), 'x': red.Bold(true).Render("X")}
	outline, fits := b.outline(s)
	ghost := green.Bold(true).Render("□")
	if !fits {
		ghost = red.Reverse(true).Render("!")
	}

	var boards []string
	for i, board := range s.GetView().GetBattleship().GetBoards() {
		seat := int32(i + 1)
		grid := drawGrid(board.GetRows(), board.GetLastShot(), func(cell address, content byte) string {
			if seat == s.seat && slices.Contains(outline, cell) {
				return ghost
			}
			return looks[content]
		})
		status := "scored " + count(board.GetHits(), "hit")
		if s.GetView().GetBattleship().GetPhase() == battleshipv1.View_PLACING {
			status = map[bool]string{true: "ready", false: "placing"}[board.GetReady()]
		}
		var ships []string
		for _, name := range board.GetSunk() {
			ships = append(ships, shipText(name))
		}
		label := "Sunk: "
		if !s.over() && len(board.GetUnplaced()) > 0 {
			label = "To place: "
			for _, ship := range board.GetUnplaced() {
				entry := fmt.Sprintf("%s %d", shipText(ship.GetName()), ship.GetLength())
				ships = append(ships, strings.ReplaceAll(entry, " ", "\u00a0")) // to stay on one line
			}
		}
		width, below := max(lipgloss.Width(grid), 32), ""
		if len(ships) > 0 {
			below = wrap(label+strings.Join(ships, ", "), width)
		}
		boards = append(boards, plain.Width(width).Render(stack(dotted(bold.Render(s.name(seat)), status), grid, below)))
	}
	if s.seat == 2 {
		slices.Reverse(boards) // one's own is always on the left
	}
	if both := beside(boards...); lipgloss.Width(both) <= s.width+2 {
		return both
	}
	return paragraphs(boards...)
}

func shipText(name string) string { return strings.ReplaceAll(name, "_", " ") }

func directionText(vertical bool) string {
	if vertical {
		return "down"
	}
	return "across"
}

func (b *battleship) ask(s *scene) string {
	if ship := b.previewed(s); ship != nil {
		name, lying := shipText(ship.GetName()), directionText(b.vertical)+" from "+b.preview.end.String()
		if _, fits := b.outline(s); !fits {
			return fmt.Sprintf("The %s does not fit %s.\nType another cell, or rotate.", name, lying)
		}
		return fmt.Sprintf("The %s fits %s.\nType place to keep it, another cell, or rotate.", name, lying)
	}
	if ship := at(ownBoard(s).GetUnplaced(), 1); ship != nil {
		return fmt.Sprintf("Where does the %s go, %s %s?\nType a cell such as b7, preview b7, rotate or auto.",
			shipText(ship.GetName()), count(ship.GetLength(), "cell"), directionText(b.vertical))
	}
	return "Fire at which cell?"
}

func (*battleship) tell(s *scene, seat int32, event *parlorv1.Event) string {
	switch kind := event.GetBattleship().GetKind().(type) {
	case *battleshipv1.Event_Placed:
		if kind.Placed.GetReady() {
			return s.name(kind.Placed.GetSeat()) + " completed the fleet."
		}
		if s.playing && kind.Placed.GetSeat() == s.seat {
			return "" // its owner is told which ship, and where
		}
		return s.name(kind.Placed.GetSeat()) + " placed part of the fleet."
	case *battleshipv1.Event_Positioned:
		var ships []string
		for _, ship := range kind.Positioned.GetShips() {
			ships = append(ships, fmt.Sprintf("the %s %s from %s", shipText(ship.GetName()), directionText(ship.GetVertical()), ship.GetCell()))
		}
		return s.name(seat) + " placed " + list(ships, "and") + "."
	case *battleshipv1.Event_Fired:
		result := "a miss."
		if kind.Fired.GetHit() {
			result = red.Bold(true).Render("a hit!")
		}
		return fmt.Sprintf("%s fired at %s: %s", s.name(kind.Fired.GetSeat()), kind.Fired.GetCell(), result)
	case *battleshipv1.Event_Sank:
		return fmt.Sprintf("%s sank the %s.", s.name(kind.Sank.GetSeat()), shipText(kind.Sank.GetName()))
	}
	return ""
}

// tellsOfShips reports whether the news of a step says where ships lie.
func tellsOfShips(step *parlorv1.Step) bool {
	return slices.ContainsFunc(step.GetEvents(), func(event *parlorv1.Event) bool { return event.GetBattleship().GetPositioned() != nil })
}

func (b *battleship) parse(s *scene, said []string) ([]*parlorv1.Action, error) {
	action := &battleshipv1.Action{}
	switch cell, isCell := parseAddress(without(said, "fire", "shoot", "at")); {
	case len(ownBoard(s).GetUnplaced()) > 0:
		if err := b.parsePlacing(s, said, action); err != nil || action.Kind == nil {
			return nil, err
		}
	case len(said) == 0:
		return nil, nil
	case isCell:
		action.Kind = &battleshipv1.Action_Fire{Fire: &battleshipv1.Fire{Cell: cell.String()}}
	default:
		return nil, notUnderstood("a cell such as b7")
	}
	return []*parlorv1.Action{{Game: &parlorv1.Action_Battleship{Battleship: action}}}, nil
}

// parsePlacing reads "[preview] [SHIP] [CELL] [DIRECTION]" and the like. It leaves
// the action empty if the line only changes the preview.
func (b *battleship) parsePlacing(s *scene, said []string, action *battleshipv1.Action) error {
	switch strings.Join(said, "") {
	case "auto", "autoplace", "a", "random":
		action.Kind = &battleshipv1.Action_AutoPlace{AutoPlace: &battleshipv1.AutoPlace{}}
		return nil
	case "rotate", "r", "turn":
		b.vertical = !b.vertical
		return nil
	case "place", "ok", "yes", "y", "":
		if b.previewed(s) != nil {
			b.place(action)
			return nil
		}
	}

	rest, vertical := without(said, "at", "place", "put"), b.vertical
	if len(said) == 0 {
		return nil
	}
	if _, isCell := parseAddress(rest); !isCell { // "7 h" is a cell
		switch last := int32(len(rest)); at(rest, last) {
		case "v", "vertical", "vertically", "down":
			rest, vertical = rest[:last-1], true
		case "h", "horizontal", "horizontally", "across", "right":
			rest, vertical = rest[:last-1], false
		}
		if len(rest) == 0 && len(said) == 1 && said[0] != "place" {
			b.vertical = vertical
			return nil
		}
	}
	_, isCell := parseAddress(rest)
	trying := !isCell && slices.Contains([]string{"preview", "p", "try"}, at(rest, 1))
	if trying {
		rest = rest[1:]
	}

	for cut := range rest {
		cell, ok := parseAddress(rest[cut:])
		if !ok {
			continue
		}
		ship := cmp.Or(b.previewed(s), at(ownBoard(s).GetUnplaced(), 1))
		if cut > 0 {
			ship = findShip(s, strings.Join(rest[:cut], " "))
		}
		if ship == nil {
			continue
		}
		b.preview, b.vertical = &preview{s.seat, ship.GetName(), cell}, vertical
		if !trying {
			b.place(action)
		}
		return nil
	}
	return notUnderstood("a cell such as b7, a ship and a cell, rotate, auto")
}

func findShip(s *scene, name string) *battleshipv1.Ship {
	for _, ship := range s.GetConfig().GetBattleship().GetFleet() {
		if squash(ship.GetName()) == squash(name) {
			return ship
		}
	}
	return nil
}

// place makes an action of the preview.
func (b *battleship) place(action *battleshipv1.Action) {
	ship := &battleshipv1.Placement{Name: b.preview.ship, Cell: b.preview.end.String(), Vertical: b.vertical}
	action.Kind = &battleshipv1.Action_Place{Place: &battleshipv1.Place{Ships: []*battleshipv1.Placement{ship}}}
}

func (*battleship) spell(action *parlorv1.Action) string {
	switch kind := action.GetBattleship().GetKind().(type) {
	case *battleshipv1.Action_Fire:
		return kind.Fire.GetCell()
	case *battleshipv1.Action_Place:
		var ships []string
		for _, ship := range kind.Place.GetShips() {
			ships = append(ships, ship.GetName()+" "+ship.GetCell()+" "+directionText(ship.GetVertical()))
		}
		return strings.Join(ships, "; ")
	}
	return "auto"
}

func (*battleship) worth(s *scene, value float64) string {
	if len(ownBoard(s).GetUnplaced()) > 0 {
		return "as good as any"
	}
	return percent(value) + " to hit"
}
