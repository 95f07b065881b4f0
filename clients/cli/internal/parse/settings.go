package parse

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	battleshipv1 "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

// Ranges gives the four fields of a mind by name.
func Ranges(mind *memoryv1.Mind) map[string]**memoryv1.Range {
	return map[string]**memoryv1.Range{"add": &mind.Add, "mult": &mind.Mult, "sub": &mind.Sub, "div": &mind.Div}
}

var rangePattern = regexp.MustCompile(`^\s*(\d*\.?\d+)(?:(?:\s*(?:-|–|\.\.|to)\s*|\s+)(\d*\.?\d+))?\s*$`)

// SetRange sets one range of a mind from text such as "0.5-2", "0.5 2" or "2".
func SetRange(mind *memoryv1.Mind, name, text string) error {
	field, ok := Ranges(mind)[Squash(name)]
	if !ok {
		return fmt.Errorf("a mind has no range %q; it has add, mult, sub and div", name)
	}
	parts := rangePattern.FindStringSubmatch(text)
	if parts == nil {
		return fmt.Errorf("give %s a range of numbers from 0 up, such as 0.5-2", Squash(name))
	}
	least, err := strconv.ParseFloat(parts[1], 64)
	most := least
	if parts[2] != "" && err == nil {
		most, err = strconv.ParseFloat(parts[2], 64)
	}
	if err != nil {
		return fmt.Errorf("the range of %s is too large", Squash(name))
	}
	*field = &memoryv1.Range{Min: least, Max: most}
	return nil
}

// Mind reads "NAME:add=1-2,div=1.1".
func Mind(text string) (name string, mind *memoryv1.Mind, err error) {
	name, settings, _ := strings.Cut(text, ":")
	if strings.Contains(name, "=") {
		return "", nil, errors.New("start with a name, as in owl:add=1-2,div=1.1")
	}
	mind = &memoryv1.Mind{}
	for setting := range strings.SplitSeq(settings, ",") {
		if key, value, _ := strings.Cut(setting, "="); strings.TrimSpace(setting) != "" {
			if err := SetRange(mind, key, value); err != nil {
				return "", nil, err
			}
		}
	}
	return strings.TrimSpace(name), mind, nil
}

// Fleet reads "cruiser:3,raft:1".
func Fleet(text string) ([]*battleshipv1.Ship, error) {
	var ships []*battleshipv1.Ship
	for entry := range strings.SplitSeq(text, ",") {
		entry = strings.TrimSpace(entry)
		cut := strings.LastIndexAny(entry, ":= ")
		length, ok := Number(entry[cut+1:])
		if cut < 0 || !ok {
			return nil, errors.New("give each ship a name and a length, as in cruiser:3,raft:1")
		}
		ships = append(ships, &battleshipv1.Ship{Name: strings.TrimRight(entry[:cut], ":= "), Length: length})
	}
	return ships, nil
}
