package gateway

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// queryAsJSON rewrites a query as a body, so that both are read by the same rules.
// As in OpenAPI, a list is a repeated parameter, a nested field is "outer.inner",
// and an entry of a map is "name[key]".
func (r *request) queryAsJSON(query url.Values, message protoreflect.MessageDescriptor) ([]byte, error) {
	body := make(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(query)) {
		fieldName, key, hasKey := strings.Cut(name, "[")
		fields := findFields(message, fieldName)
		var field protoreflect.FieldDescriptor
		if fields != nil {
			field = fields[len(fields)-1]
		}

		var value any = query.Get(name)
		switch {
		case field != nil && field.IsList():
			value = query[name]
		case len(query[name]) > 1:
			return nil, refusal.Invalid(clip(name), "is given twice")
		case r.streams && name == tokenParameter:
			continue
		}
		if field == nil || hasKey != field.IsMap() {
			return nil, refusal.Invalid(clip(name), "there is no such query parameter; %s", r.validParameters(message))
		}
		path := strings.Split(fieldName, ".")
		if hasKey {
			path = append(path, strings.TrimSuffix(key, "]"))
		}
		if !setMember(body, path, value) {
			return nil, refusal.Invalid(clip(name), "is given twice")
		}
	}
	return json.Marshal(body)
}

// setMember sets a member of nested objects, and reports whether it was unset.
func setMember(object map[string]any, path []string, value any) bool {
	member, taken := object[path[0]]
	if len(path) == 1 {
		object[path[0]] = value
		return !taken
	}
	if !taken {
		member = make(map[string]any)
		object[path[0]] = member
	}
	inner, ok := member.(map[string]any)
	return ok && setMember(inner, path[1:], value)
}

func (r *request) validParameters(message protoreflect.MessageDescriptor) string {
	var names []string
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		if field.IsMap() {
			names = append(names, field.JSONName()+"[KEY]")
		} else if _, inPath := r.variables[field.TextName()]; !inPath {
			names = append(names, field.JSONName())
		}
	}
	if r.streams {
		names = append(names, tokenParameter)
	}
	if len(names) == 0 {
		return "this route takes none"
	}
	return "valid here are " + strings.Join(names, ", ")
}
