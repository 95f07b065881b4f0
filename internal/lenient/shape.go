package lenient

import "fmt"

// MaxDepth is how deep input may nest. A custom game's values nest 32 deep, inside a request.
const MaxDepth = 64

// Shape counts the parts of an input before it is decoded. A decoder takes kilobytes of stack
// for each level and a hundred bytes for each value, though either is sent in two bytes.
type Shape struct {
	// MaxValues is how many values the input may have.
	MaxValues int
	values    int
}

// Add counts a value at the given depth. If that is beyond a limit, it returns an [*Error].
func (s *Shape) Add(depth int) error {
	switch s.values++; {
	case depth > MaxDepth:
		return &Error{TooLarge: true, Problem: fmt.Sprintf("the request is nested more than %d deep", MaxDepth)}
	case s.values > s.MaxValues:
		return &Error{TooLarge: true, Problem: fmt.Sprintf("the request has more than %d values", s.MaxValues)}
	}
	return nil
}

// addJSON counts the members and items of JSON. It leaves the syntax to the decoder, which
// stops at the first mistake, up to which the count is right.
func (s *Shape) addJSON(data []byte) (err error) {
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
			err = s.Add(depth)
		case c == '}' || c == ']':
			depth--
		case c == ',':
			err = s.Add(depth)
		}
	}
	return err
}
