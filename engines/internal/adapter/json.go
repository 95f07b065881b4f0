package adapter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
)

// object is a config, an action, a view or an event, as the API carries it.
type object = *structpb.Struct

type fields = map[string]*structpb.Value

const (
	maxConfigBytes = 4 << 10
	maxDepth       = 32
	// maxNumber is where a double, an object's only type of number, starts to round integers.
	maxNumber = 1 << 53
)

// must panics on an error. It is for calls that cannot fail unless the game is at fault.
// Inside a guard, its panic becomes an error.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encodeValue(value *structpb.Value) []byte { return must(json.Marshal(value.AsInterface())) }

func decodeValue(data []byte) *structpb.Value {
	var value any
	err := json.Unmarshal(data, &value)
	return must(structpb.NewValue(must(value, err)))
}

func fromObject(o object) []byte { return must(json.Marshal(o.AsMap())) }

// toObject reads JSON, and refuses what an object would not carry unchanged.
func toObject(data []byte) (object, error) {
	value := decodeValue(data)
	if value.GetStructValue() == nil {
		return nil, errors.New("the JSON must be an object")
	}
	if path, problem := checkValue(value, 0); problem != "" {
		return nil, fmt.Errorf("%s %s", strings.TrimPrefix(path, "."), problem)
	}
	return value.GetStructValue(), nil
}

// checkObject returns the error of toObject. Every move has many views to check, so it decodes
// only JSON that is nested deeply or has a number that may be large.
func checkObject(data []byte) error {
	doubtful, depth := data[0] != '{', 0
	for i := 0; i < len(data) && !doubtful; i++ {
		switch data[i] {
		case '"':
			for i++; data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
			doubtful = depth > maxDepth
		case '}', ']':
			depth--
		case '1', '2', '3', '4', '5', '6', '7', '8', '9':
			start := i
			for i+1 < len(data) && data[i+1] != ',' && data[i+1] != ']' && data[i+1] != '}' {
				i++
			}
			doubtful = i > start && isLarge(data[start:i+1])
		}
	}
	if !doubtful {
		return nil
	}
	_, err := toObject(data)
	return err
}

// isLarge reports whether a number, without its sign or leading zeros, may be too large.
func isLarge(number []byte) bool {
	const limit = "9007199254740992"
	return len(number) > len(limit) || len(number) == len(limit) && string(number) >= limit || bytes.ContainsAny(number, "eE")
}

// checkValue returns the first problem of a value, if it has one, and the path to it.
func checkValue(value *structpb.Value, depth int) (path, problem string) {
	if depth > maxDepth {
		return "", fmt.Sprintf("is nested more than %d deep", maxDepth)
	}
	if number := value.GetNumberValue(); !(math.Abs(number) < maxNumber) {
		return "", "must be a number smaller than 2^53; larger ones are exact only as strings"
	}
	for i, item := range value.GetListValue().GetValues() {
		if path, problem := checkValue(item, depth+1); problem != "" {
			return fmt.Sprintf("[%d]%s", i, path), problem
		}
	}
	fields := value.GetStructValue().GetFields()
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if path, problem := checkValue(fields[name], depth+1); problem != "" {
			return fmt.Sprintf(".%.64s%s", name, path), problem
		}
	}
	return "", ""
}

// checkConfig refuses a config that is past a limit.
func checkConfig(config object) error {
	if path, problem := checkValue(structpb.NewStructValue(config), 0); problem != "" {
		return engines.InvalidConfig(strings.TrimPrefix(path, "."), "%s", problem)
	}
	if size := len(fromObject(config)); size > maxConfigBytes {
		return engines.InvalidConfig("", "a config has at most %d bytes of JSON, not %d", maxConfigBytes, size)
	}
	return nil
}
