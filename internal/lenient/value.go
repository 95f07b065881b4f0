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
	mustBe := func(wanted, plain string) (json.RawMessage, error) {
		return nil, fail(path, "must be %s, not %s", wanted, clip(string(raw))).plainly(plain)
	}

	switch field.Kind() {
	case protoreflect.MessageKind:
		switch message := field.Message(); message.FullName() {
		case "google.protobuf.Duration":
			duration, ok := parseDuration(text)
			if !ok {
				return mustBe(`a duration with its unit, such as "1.5s"`, durationProblem(text))
			}
			return protojson.Marshal(durationpb.New(duration))
		case "google.protobuf.Struct":
			if err := checkSurrogates(raw, path); err != nil {
				return nil, err
			}
			if protojson.Unmarshal(raw, new(structpb.Struct)) != nil {
				return mustBe("a JSON object with finite numbers and no name twice", "must be a group of named values, with finite numbers and no name twice")
			}
			return raw, nil
		default:
			return standardMessage(raw, message, path)
		}

	case protoreflect.EnumKind:
		values := field.Enum().Values()
		for i := range values.Len() {
			value := values.Get(i)
			if strings.EqualFold(string(value.Name()), strings.ReplaceAll(text, " ", "_")) || strconv.Itoa(int(value.Number())) == text {
				return json.Marshal(value.Name())
			}
		}
		return nil, notOfEnum(path, field.Enum(), clip(string(raw)))

	case protoreflect.BoolKind:
		if text = strings.ToLower(text); text != "true" && text != "false" {
			return mustBe("true or false", "must be true or false")
		}
		return json.RawMessage(text), nil

	case protoreflect.Int32Kind:
		number, err := strconv.ParseFloat(text, 64)
		if math.Abs(number) > math.MaxInt32 {
			return mustBe("a whole number of 32 bits", outOfRange)
		}
		if err != nil || number != math.Trunc(number) {
			return mustBe("a whole number of 32 bits", "must be a whole number")
		}
		return json.Marshal(int32(number))

	case protoreflect.DoubleKind:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			return mustBe("a finite number", "must be a finite number")
		}
		return json.Marshal(number)

	case protoreflect.StringKind:
		if quoted {
			return raw, checkSurrogates(raw, path)
		}
		if strings.Trim(text, "0123456789") != "" {
			return mustBe("text in quotes", "must be text")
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

const outOfRange = "is out of range"

// durationProblem tells a number of seconds that is too large from text that is no duration.
func durationProblem(text string) string {
	if number, inSeconds := strings.CutSuffix(text, "s"); inSeconds {
		if seconds, _ := strconv.ParseFloat(number, 64); math.Abs(seconds) > time.Duration(math.MaxInt64).Seconds() {
			return outOfRange
		}
	}
	return "must be a length of time with its unit, such as 30s or 2m"
}

func notOfEnum(path string, enum protoreflect.EnumDescriptor, given string) *Error {
	var names []string
	for i := range enum.Values().Len() {
		if name := string(enum.Values().Get(i).Name()); !strings.HasSuffix(name, "_UNSPECIFIED") {
			names = append(names, name)
		}
	}
	valid := strings.Join(names, ", ")
	return fail(path, "must be one of %s, not %s", valid, given).plainly("must be one of " + strings.ReplaceAll(strings.ToLower(valid), "_", " "))
}
