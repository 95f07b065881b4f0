package custom

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
)

// object is a config, an action, a view or an event, as the API carries it.
type object = *structpb.Struct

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

func encode(value any) []byte { return must(json.Marshal(value)) }

func decode[T any](data []byte) (value T) {
	err := json.Unmarshal(data, &value)
	return must(value, err)
}

// toObject reads JSON, and refuses what an object would not carry unchanged.
func toObject(data []byte) (object, error) {
	o := new(structpb.Struct)
	if err := protojson.Unmarshal(data, o); err != nil {
		return nil, err
	}
	if path, problem := checkValue(structpb.NewStructValue(o), 0); problem != "" {
		return nil, fmt.Errorf("%s %s", strings.TrimPrefix(path, "."), problem)
	}
	return o, nil
}

func fromObject(o object) []byte { return encode(o.AsMap()) }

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

// readConfig refuses a setting that C lacks, or one of the wrong type.
func readConfig[C any](config object) (settings C, err error) {
	decoder := json.NewDecoder(bytes.NewReader(fromObject(config)))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&settings)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return settings, engines.InvalidConfig(wrong.Field, "must be %s", valueOfKind(wrong.Type))
	} else if err != nil {
		var blank C
		return settings, engines.InvalidConfig("", "%.100s; the settings are %s", strings.TrimPrefix(err.Error(), "json: "), encode(blank))
	}
	return settings, nil
}

// valueOfKind says what a setting of a Go type takes, for someone who does not know Go.
func valueOfKind(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt() && t.Bits() == 64:
		return "a whole number"
	case zero.CanInt() || zero.CanUint():
		return "a whole number within its range"
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return "a list"
	case t.Kind() == reflect.String:
		return "text"
	default:
		return "a group of named values"
	}
}

func replace(message, with proto.Message) {
	proto.Reset(message)
	proto.Merge(message, with)
}
