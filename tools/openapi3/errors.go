package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// describeErrors types the details of an error, which protobuf knows only as Any.
func describeErrors(document *openapi3.T) {
	detail := &openapi3.Schema{Description: "An ErrorInfo, a BadRequest or a RetryInfo, as `@type` says."}
	addDetail := func(name, description string, properties map[string]*openapi3.Schema) {
		properties["@type"] = text("The kind of detail.").WithEnum("type.googleapis.com/" + name)
		detail.OneOf = append(detail.OneOf, define(document, name, object(description, properties)))
	}
	addDetail("google.rpc.ErrorInfo", "Why the call failed.", map[string]*openapi3.Schema{
		// It is no enum, so that a client can read the reasons of later releases.
		"reason":   text("A value of `parlor.v1.Error.Reason`, or of a game's `Refusal.Reason`."),
		"domain":   text("Always `parlor`."),
		"metadata": openapi3.NewObjectSchema().WithAdditionalProperties(openapi3.NewStringSchema()),
	})
	violation := object("A field at fault.", map[string]*openapi3.Schema{
		"field":       text("The field's JSON path."),
		"description": text("What is wrong with it."),
		"reason":      text("As in the ErrorInfo."),
	})
	violations := openapi3.NewArraySchema()
	violations.Items = define(document, "google.rpc.BadRequest.FieldViolation", violation)
	addDetail("google.rpc.BadRequest", "Comes with an error that is about a field.", map[string]*openapi3.Schema{"fieldViolations": violations})
	addDetail("google.rpc.RetryInfo", "Comes with an error that is worth retrying later.", map[string]*openapi3.Schema{
		"retryDelay": text("How long to wait, such as `1.5s`."),
	})

	status := document.Components.Schemas["google.rpc.Status"].Value
	status.Required = []string{"code", "message", "details"}
	status.Properties["details"].Value.Items = define(document, "google.rpc.Status.Detail", detail)
	delete(document.Components.Schemas, "google.protobuf.Any")
}

func text(description string) *openapi3.Schema {
	schema := openapi3.NewStringSchema()
	schema.Description = description
	return schema
}

// object returns a schema whose properties are all required.
func object(description string, properties map[string]*openapi3.Schema) *openapi3.Schema {
	schema := openapi3.NewObjectSchema().WithProperties(properties).WithRequired(slices.Sorted(maps.Keys(properties)))
	schema.Description = description
	return schema
}

// describeReasons adds the enums of reasons. They travel as text in an ErrorInfo,
// so no route refers to them and the generator leaves them out.
func describeReasons(document *openapi3.T, files *protoregistry.Files) {
	for file := range files.RangeFiles {
		for _, name := range []protoreflect.Name{"Error", "Refusal"} {
			if message := file.Messages().ByName(name); message != nil {
				enum := message.Enums().ByName("Reason")
				define(document, string(enum.FullName()), enumSchema(enum))
			}
		}
	}
}

func enumSchema(enum protoreflect.EnumDescriptor) *openapi3.Schema {
	schema := text(comment(enum) + "\n")
	for i := 1; i < enum.Values().Len(); i++ {
		value := enum.Values().Get(i)
		schema.Enum = append(schema.Enum, string(value.Name()))
		schema.Description += fmt.Sprintf("\n - %s: %s", value.Name(), comment(value))
	}
	return schema
}
