package lenient

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
)

// standardValue handles the kinds of field that Parlor's requests have. It leaves
// any other to protojson.
func standardValue(raw json.RawMessage, field protoreflect.FieldDescriptor, path string) (json.RawMessage, error) {
	// text is the value with or without quotes, as it was meant.
	text, quoted := string(raw), raw[0] == '"'
	if quoted && json.Unmarshal(raw, &text) == nil {
		text = strings.TrimSpace(text)
	}
	mustBe := func(wanted string) (json.RawMessage, error) {
		return nil, fail(path, "must be %s, not %s", wanted, clip(string(raw)))
	}

	switch field.Kind() {
	case protoreflect.MessageKind:
		if field.Message().FullName() != "google.protobuf.Duration" {
			return standardMessage(raw, field.Message(), path)
		}
		duration, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
		if err != nil {
			return mustBe(`a duration with its unit, such as "1.5s"`)
		}
		return protojson.Marshal(durationpb.New(duration))

	case protoreflect.EnumKind:
		values := field.Enum().Values()
		for i := range values.Len() {
			value := values.Get(i)
			if strings.EqualFold(string(value.Name()), text) || strconv.Itoa(int(value.Number())) == text {
				return json.Marshal(value.Name())
			}
		}
		return mustBe(validValues(field.Enum()))

	case protoreflect.BoolKind:
		if text = strings.ToLower(text); text != "true" && text != "false" {
			return mustBe("true or false")
		}
		return json.RawMessage(text), nil

	case protoreflect.Int32Kind:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
			return mustBe("a whole number of 32 bits")
		}
		return json.Marshal(int32(number))

	case protoreflect.DoubleKind:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			return mustBe("a finite number")
		}
		return json.Marshal(number)

	case protoreflect.StringKind:
		if quoted {
			return raw, nil
		}
		if strings.Trim(text, "0123456789") != "" {
			return mustBe("text in quotes")
		}
		return json.Marshal(text)

	default:
		return raw, nil
	}
}

func validValues(enum protoreflect.EnumDescriptor) string {
	var names []string
	for i := range enum.Values().Len() {
		if name := string(enum.Values().Get(i).Name()); !strings.HasSuffix(name, "_UNSPECIFIED") {
			names = append(names, name)
		}
	}
	return "one of " + strings.Join(names, ", ")
}
