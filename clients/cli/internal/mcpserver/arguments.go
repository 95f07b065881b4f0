package mcpserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A tool's arguments are a struct of strings, numbers, booleans and lists of strings. A field's
// json tag names it and says whether it is optional, and its jsonschema tag describes it.

// schema is the part of JSON Schema that all providers of models take. The SDK's own schemas go
// beyond it. Gemini refuses a list of types, and has refused additionalProperties and an object
// with empty properties. OpenAI refuses an object without properties.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
}

var plainSchemas = map[reflect.Type]schema{
	reflect.TypeFor[string]():   {Type: "string"},
	reflect.TypeFor[int]():      {Type: "integer"},
	reflect.TypeFor[bool]():     {Type: "boolean"},
	reflect.TypeFor[[]string](): {Type: "array", Items: &schema{Type: "string"}},
}

func schemaFor[Args any]() schema {
	object := schema{Type: "object", Properties: map[string]schema{}}
	for field := range reflect.TypeFor[Args]().Fields() {
		name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitempty")
		property := plainSchemas[field.Type]
		property.Description = field.Tag.Get("jsonschema")
		object.Properties[name] = property
		if !optional {
			object.Required = append(object.Required, name)
		}
	}
	return object
}

// decode reads arguments as models write them: in quotes or not, whatever their type, and
// with null for one that is left out.
func (s schema) decode(arguments json.RawMessage, into any) error {
	var given map[string]json.RawMessage
	if len(arguments) > 0 && json.Unmarshal(arguments, &given) != nil {
		return errors.New("the arguments must be a JSON object")
	}
	values := map[string]any{}
	for name, raw := range given {
		text := string(raw)
		if text == "null" {
			continue
		}
		property, ok := s.Properties[name]
		if !ok {
			return fmt.Errorf("there is no argument %.40q; this tool takes %s", name, strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", "))
		}
		_ = json.Unmarshal(raw, &text) // any value but a string stays as it was written
		if text == "" {
			continue
		}
		if values[name], ok = property.parse(text); !ok {
			return fmt.Errorf("%s must be of type %s, not %.40q", name, property.Type, text)
		}
	}
	for _, name := range s.Required {
		if values[name] == nil {
			return fmt.Errorf("the argument %s is missing; give %s", name, s.Properties[name].Description)
		}
	}
	typed, _ := json.Marshal(values) // parse returns only plain values
	return json.Unmarshal(typed, into)
}

func (s schema) parse(text string) (value any, ok bool) {
	var err error
	switch s.Type {
	case "integer":
		value, err = strconv.Atoi(strings.TrimSuffix(text, ".0")) // some clients have only floats
	case "boolean":
		value, err = strconv.ParseBool(text)
	case "array":
		list := []string{text}
		if strings.HasPrefix(text, "[") {
			list = nil
			err = json.Unmarshal([]byte(text), &list)
		}
		value = list
	default:
		value = text
	}
	return value, err == nil
}
