package cli

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
	var ships []*battleshipv1.Ship
	for entry := range strings.SplitSeq(text, ",") {
		entry = strings.TrimSpace(entry)
		cut := strings.LastIndexAny(entry, ":= ")
		length, ok := parseNumber(entry[cut+1:])
		if cut < 0 || !ok {
			return nil, errors.New("give each ship a name and a length, as in cruiser:3,raft:1")
		}
		ships = append(ships, &battleshipv1.Ship{Name: strings.TrimRight(entry[:cut], ":= "), Length: length})
	}
	return ships, nil
}

func ownBoard(s *scene) *battleshipv1.Board {
	return at(s.GetView().GetBattleship().GetBoards(), s.seat)
}

// previewed returns the ship that the seat is trying, if it is still to be placed.
func (b *battleship) previewed(s *scene) *battleshipv1.Ship {
	for _, ship := range ownBoard(s).GetUnplaced() {
		if b.preview != nil && b.preview.seat == s.seat && ship.GetName() == b.preview.ship {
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

// tellsOfShips reports whether the news of a step says where ships lie.
func tellsOfShips(step *parlorv1.Step) bool {
	return slices.ContainsFunc(step.GetEvents(), func(event *parlorv1.Event) bool { return event.GetBattleship().GetPositioned() != nil })
}

func (*battleship) restyle(_ *scene, news string) string {
	return strings.Replace(shipText(news), ": a hit.", ": "+red.Bold(true).Render("a hit!"), 1)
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
func (b *battleship) complete(s *scene, line string) ([]string, error) {
	if len(ownBoard(s).GetUnplaced()) == 0 {
		return asTyped(line), nil
	}
	said := words(line)
	text := strings.Join(said, " ")
	if vertical, ok := isVertical[text]; ok {
		b.vertical = vertical
		return nil, nil
	}
	switch {
	case slices.Contains([]string{"rotate", "r", "turn"}, text):
		b.vertical = !b.vertical
		return nil, nil
	case slices.Contains([]string{"place", "ok", "yes", "y", ""}, text) && b.previewed(s) != nil:
		return b.placing(s), nil
	}

	parts := placingLine.FindStringSubmatch(strings.Join(without(said, "at", "place", "put"), " "))
	if parts == nil {
		return asTyped(line), nil
	}
	trying, name, direction := parts[1] != "", parts[2]+parts[3], parts[8]
	ship := cmp.Or(b.previewed(s), ownBoard(s).GetUnplaced()[0])
	if name != "" {
		ship = at(fleet(s), 1+int32(slices.IndexFunc(fleet(s), func(ship *battleshipv1.Ship) bool { return squash(ship.GetName()) == squash(name) })))
	}
	vertical, turned := isVertical[direction]
	if ship == nil || direction != "" && !turned {
		return asTyped(line), nil
	}
	row, _ := strconv.Atoi(parts[5] + parts[6]) // the pattern lets only digits through
	b.preview = &preview{s.seat, ship.GetName(), address{int((parts[4] + parts[7])[0]-'a') + 1, row}}
	if turned {
		b.vertical = vertical
	}
	if trying {
		return nil, nil
	}
	return b.placing(s), nil
}

func fleet(s *scene) []*battleshipv1.Ship { return s.GetConfig().GetBattleship().GetFleet() }

// placing gives the move that keeps the preview. A ship's number works whatever its name.
func (b *battleship) placing(s *scene) []string {
	i := slices.IndexFunc(fleet(s), func(ship *battleshipv1.Ship) bool { return ship.GetName() == b.preview.ship })
	return []string{fmt.Sprintf("#%d %v %s", i+1, b.preview.end, directionText(b.vertical))}
}

func (*battleship) worth(s *scene, value float64) string {
	if len(ownBoard(s).GetUnplaced()) > 0 {
		return "as good as any"
	}
	return percent(value) + " to hit"
}
