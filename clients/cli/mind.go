package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

// ranges gives the four fields of a mind by name.
func ranges(mind *memoryv1.Mind) map[string]**memoryv1.Range {
	return map[string]**memoryv1.Range{"add": &mind.Add, "mult": &mind.Mult, "sub": &mind.Sub, "div": &mind.Div}
}

var rangePattern = regexp.MustCompile(`^\s*(\d*\.?\d+)(?:(?:\s*(?:-|–|\.\.|to)\s*|\s+)(\d*\.?\d+))?\s*$`)

// setRange sets one range of a mind from text such as "0.5-2", "0.5 2" or "2".
func setRange(mind *memoryv1.Mind, name, text string) error {
	field, ok := ranges(mind)[squash(name)]
	if !ok {
		return fmt.Errorf("a mind has no range %q; it has add, mult, sub and div", name)
	}
	parts := rangePattern.FindStringSubmatch(text)
	if parts == nil {
		return fmt.Errorf("give %s a range of numbers from 0 up, such as 0.5-2", squash(name))
	}
	least, err := strconv.ParseFloat(parts[1], 64)
	most := least
	if parts[2] != "" && err == nil {
		most, err = strconv.ParseFloat(parts[2], 64)
	}
	if err != nil {
		return fmt.Errorf("the range of %s is too large", squash(name))
	}
	*field = &memoryv1.Range{Min: least, Max: most}
	return nil
}

// parseMind reads "NAME:add=1-2,div=1.1".
func parseMind(text string) (name string, mind *memoryv1.Mind, err error) {
	name, settings, _ := strings.Cut(text, ":")
	if strings.Contains(name, "=") {
		return "", nil, errors.New("start with a name, as in owl:add=1-2,div=1.1")
	}
	mind = &memoryv1.Mind{}
	for setting := range strings.SplitSeq(settings, ",") {
		if key, value, _ := strings.Cut(setting, "="); strings.TrimSpace(setting) != "" {
			if err := setRange(mind, key, value); err != nil {
				return "", nil, err
			}
		}
	}
	return strings.TrimSpace(name), mind, nil
}

func rangeText(r *memoryv1.Range) string { return fmt.Sprintf("%g-%g", r.GetMin(), r.GetMax()) }
