package lenient

import (
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/structpb"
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
		switch message := field.Message(); message.FullName() {
		case "google.protobuf.Duration":
			duration, ok := parseDuration(text)
			if !ok {
				return mustBe(`a duration with its unit, such as "1.5s"`)
			}
			return protojson.Marshal(durationpb.New(duration))
		case "google.protobuf.Struct":
			if err := checkSurrogates(raw, path); err != nil {
				return nil, err
			}
			if protojson.Unmarshal(raw, new(structpb.Struct)) != nil {
				return mustBe("a JSON object with finite numbers and no name twice")
			}
			return raw, nil
		default:
			return standardMessage(raw, message, path)
		}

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
			return raw, checkSurrogates(raw, path)
		}
		if strings.Trim(text, "0123456789") != "" {
			return mustBe("text in quotes")
		}
		return json.Marshal(text)

	default:
		return raw, nil
	}
}

var leadingDays = regexp.MustCompile(`^([\d.]+)d(?:ays?)?(\d.*)?$`)

// parseDuration is [time.ParseDuration] with days of 24 hours, any letter case and spaces.
func parseDuration(text string) (time.Duration, bool) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		days, err := strconv.ParseFloat(match[1], 64)
		if err != nil {
			return 0, false
		}
		text = fmt.Sprintf("%.3fs%s", days*24*60*60, match[2])
	}
	duration, err := time.ParseDuration(text)
	return duration, err == nil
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
