package main

import (
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// describeFields says which fields are required, and which hold any JSON.
//
// In a message that a request can contain, a field is required if its comment says
// "Required." In any other, a field is required if the server always writes it:
//
//   - a scalar, list or map, unless it is optional or in a oneof;
//   - a message directly in a unary response, with the same exceptions;
//   - a field whose comment says "Always set."
func describeFields(document *openapi3.T, files *protoregistry.Files, routes []route) {
	messages := make(map[*openapi3.Schema]protoreflect.MessageDescriptor)
	for name, schema := range document.Components.Schemas {
		// Generated clients would send an enum's zero value, or take its field for required.
		schema.Value.Default = nil
		found, _ := files.FindDescriptorByName(protoreflect.FullName(name))
		if message, ok := found.(protoreflect.MessageDescriptor); ok {
			messages[schema.Value] = message
		}
	}

	inputs, responses := make(map[protoreflect.FullName]bool), make(map[protoreflect.FullName]bool)
	for _, route := range routes {
		addReachable(inputs, route.rpc.Input())
		responses[route.rpc.Output().FullName()] = !route.rpc.IsStreamingServer()
		for _, parameter := range route.Parameters {
			parameter.Value.Schema.Value.Default = nil
		}
		if route.RequestBody != nil { // it has a name of its own if the path takes some of its fields
			name := strings.TrimPrefix(route.RequestBody.Value.Content["application/json"].Schema.Ref, schemaPrefix)
			messages[document.Components.Schemas[name].Value] = route.rpc.Input()
		}
	}

	for schema, message := range messages {
		for i := range message.Fields().Len() {
			field := message.Fields().Get(i)
			property := schema.Properties[field.JSONName()]
			if property == nil {
				continue
			}
			required := alwaysWritten(field, responses[message.FullName()])
			if inputs[message.FullName()] {
				required = strings.Contains(comment(field), "Required.")
			}
			if required {
				schema.Required = append(schema.Required, field.JSONName())
			}
			if field.Message() != nil && field.Message().FullName() == "google.protobuf.Struct" {
				allowAnyMembers(property.Value)
			}
		}
	}
}

func alwaysWritten(field protoreflect.FieldDescriptor, inResponse bool) bool {
	// An optional field is in a oneof of its own.
	return !field.HasPresence() || inResponse && field.ContainingOneof() == nil || strings.Contains(comment(field), "Always set.")
}

// allowAnyMembers keeps generated clients from typing a Struct as an empty object.
func allowAnyMembers(schema *openapi3.Schema) {
	if schema.Items != nil {
		schema = schema.Items.Value
	}
	schema.WithAnyAdditionalProperties()
}

func addReachable(set map[protoreflect.FullName]bool, message protoreflect.MessageDescriptor) {
	if message == nil || set[message.FullName()] {
		return
	}
	set[message.FullName()] = true
	for i := range message.Fields().Len() {
		addReachable(set, message.Fields().Get(i).Message())
	}
}
