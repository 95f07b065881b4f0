package custom

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/parlor-games/parlor/engines"
)

// must panics on an error. It is for calls that cannot fail unless the game is at fault. The
// adapter turns the panic into an error.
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

// readConfig refuses a setting that C lacks, or one of the wrong type.
func readConfig[C any](config []byte) (settings C, err error) {
	decoder := json.NewDecoder(bytes.NewReader(config))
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
