package lenient

import "fmt"

// maxDepth is how deep input may nest. A custom game's values nest 32 deep, inside a request.
const maxDepth = 64

// shape counts the parts of an input before it is decoded. A decoder takes kilobytes of stack
// for each level and a hundred bytes for each value, though either is sent in two bytes.
type shape struct {
	// maxValues is how many values the input may have.
	maxValues int
	values    int
}

// add counts a value at the given depth. If that is beyond a limit, it returns an [*Error].
func (s *shape) add(depth int) error {
	switch s.values++; {
	case depth > maxDepth:
		return &Error{TooLarge: true, Problem: fmt.Sprintf("the request is nested more than %d deep", maxDepth)}
	case s.values > s.maxValues:
		return &Error{TooLarge: true, Problem: fmt.Sprintf("the request has more than %d values", s.maxValues)}
	}
	return nil
}

// addJSON counts the members and items of JSON. It leaves the syntax to the decoder, which
// stops at the first mistake, up to which the count is right.
func (s *shape) addJSON(data []byte) (err error) {
	depth, inString := 0, false
	for i := 0; i < len(data) && err == nil; i++ {
		switch c := data[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth++
			err = s.add(depth)
		case c == '}' || c == ']':
			depth--
		case c == ',':
			err = s.add(depth)
		}
	}
	return err
}
