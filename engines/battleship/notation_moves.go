package battleship

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/parlor-games/parlor/engines/internal/notation"
	"github.com/parlor-games/parlor/internal/plaintext"
	pb "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

func (rules) Syntax(config *pb.Config) string {
	return fmt.Sprintf("to place, write auto, or a ship, its top or left cell and across or down, such as %s A1 down; "+
		"to fire, write a cell from A1 to %s%d", shipName(config, 0), notation.Letters(int(config.GetColumns())), config.GetRows())
}

// These are parts of patterns over joined words. No board has a column of two letters.
const (
	cellPattern       = `([a-z]:?\d{1,4}|\d{1,4}:?[a-z])`
	fillerPattern     = `(?:place|put|at)*`
	verticalPattern   = `vertically|vertical|down|v`
	horizontalPattern = `horizontally|horizontal|across|right|h`
)

var firePattern = regexp.MustCompile(`^(?:fire|shoot|at)*` + cellPattern + `(?:fire|shoot|at)*$`)

// Parse takes a cell alone as a shot, also while fleets are placed.
func (rules) Parse(config *pb.Config, words []string) (*pb.Action, bool) {
	text := squash(words)
	if slices.Contains([]string{"auto", "autoplace", "a", "random"}, text) {
		return autoPlaceAction(), true
	}
	if groups := firePattern.FindStringSubmatch(text); groups != nil {
		return &pb.Action{Kind: &pb.Action_Fire{Fire: &pb.Fire{Cell: notation.Address(groups[1])}}}, true
	}
	ships := parsePlacements(config, text)
	return &pb.Action{Kind: &pb.Action_Place{Place: &pb.Place{Ships: ships}}}, len(ships) > 0
}

// parsePlacements reads "SHIP CELL [DIRECTION]" once or several times, and gives
// nothing if text is anything else.
func parsePlacements(config *pb.Config, text string) []*pb.Placement {
	names, patterns := map[string]string{}, []string(nil)
	for i, ship := range config.GetFleet() {
		for _, key := range []string{shipNumber(i), shipKey(shipName(config, i))} {
			names[key], patterns = ship.GetName(), append(patterns, regexp.QuoteMeta(key))
		}
	}
	anyShip := strings.Join(patterns, "|")
	pattern := regexp.MustCompile(fmt.Sprintf(`^%[1]s(%[2]s) ?%[1]s%[3]s%[1]s(?:(%[4]s)|%[5]s)?%[1]s ?((?:%[2]s).*)?$`,
		fillerPattern, anyShip, cellPattern, verticalPattern, horizontalPattern))

	var ships []*pb.Placement
	for text != "" {
		groups := pattern.FindStringSubmatch(text)
		if groups == nil || len(ships) == len(config.GetFleet()) {
			return nil
		}
		ships = append(ships, &pb.Placement{Name: names[groups[1]], Cell: notation.Address(groups[2]), Vertical: groups[3] != ""})
		text = groups[4]
	}
	return ships
}

// squash joins words, and takes a hyphen or an underscore as a space.
func squash(words []string) string {
	return notation.Join(strings.FieldsFunc(strings.Join(words, " "), func(r rune) bool { return strings.ContainsRune(" -_", r) }))
}

// shipKey is what is left of a ship's name in a squashed move.
func shipKey(name string) string { return squash(plaintext.Words(name)) }

func shipNumber(i int) string { return fmt.Sprint("#", i+1) }

// shipName is how a move names ship i: by its name or, where that would not be
// understood, as with "***" or with both "sea dog" and "seadog", by its number.
func shipName(config *pb.Config, i int) string {
	name := config.GetFleet()[i].GetName()
	key := shipKey(name)
	shared := slices.ContainsFunc(config.GetFleet(), func(other *pb.Ship) bool {
		return other.GetName() != name && shipKey(other.GetName()) == key
	})
	if key == "" || key[0] == '#' || shared {
		return shipNumber(i)
	}
	return name
}

func (rules) Format(config *pb.Config, action *pb.Action) string {
	switch kind := action.GetKind().(type) {
	case *pb.Action_AutoPlace:
		return "auto"
	case *pb.Action_Fire:
		return notation.Address(kind.Fire.GetCell())
	case *pb.Action_Place:
		return notation.List(kind.Place.GetShips(), func(ship *pb.Placement) string {
			return placementText(config, ship.GetName(), notation.Address(ship.GetCell()), ship.GetVertical())
		})
	}
	return ""
}

func placementText(config *pb.Config, name, cell string, vertical bool) string {
	if i := findShip(config, name); i >= 0 {
		name = shipName(config, i)
	}
	if vertical {
		return name + " " + cell + " down"
	}
	return name + " " + cell + " across"
}
