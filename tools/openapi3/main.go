// Command openapi3 turns protoc-gen-openapiv2's output, on standard input, into
// the OpenAPI 3 document that the server embeds. Its
// argument is a descriptor set of the .proto files, from which it adds what that
// generator leaves out: required fields, streams and errors.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: openapi3 DESCRIPTOR_SET <swagger.json")
	}
	if err := convert(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func convert(descriptorSet string) error {
	files, err := readDescriptors(descriptorSet)
	if err != nil {
		return err
	}
	var old openapi2.T
	if err := json.NewDecoder(os.Stdin).Decode(&old); err != nil {
		return err
	}
	document, err := openapi2conv.ToV3(&old)
	if err != nil {
		return err
	}
	document.Info = &openapi3.Info{
		Title:       "Parlor",
		Version:     "1",
		Description: "Durable game sessions with streaming events. Seats, columns, rows, cards and versions count from 1.",
	}
	routes, err := findRoutes(document, files)
	if err != nil {
		return err
	}
	for _, route := range routes {
		if route.rpc.IsStreamingServer() {
			describeStream(document, route)
		}
	}
	describeAuthentication(document)
	describeFields(document, files, routes)
	describeErrors(document)
	describeReasons(document, files)

	if err := openapi3.NewLoader().ResolveRefsIn(document, nil); err != nil {
		return err
	}
	if err := document.Validate(context.Background()); err != nil {
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

func readDescriptors(path string) (*protoregistry.Files, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	set := new(descriptorpb.FileDescriptorSet)
	if err := proto.Unmarshal(data, set); err != nil {
		return nil, err
	}
	return protodesc.NewFiles(set)
}

// route is an operation and the RPC behind it.
type route struct {
	*openapi3.Operation
	rpc protoreflect.MethodDescriptor
}

func findRoutes(document *openapi3.T, files *protoregistry.Files) ([]route, error) {
	var routes []route
	for path, item := range document.Paths.Map() {
		for _, operation := range item.Operations() {
			name := protoreflect.FullName("parlor.v1." + operation.Tags[0] + "." + operation.OperationID)
			rpc, err := files.FindDescriptorByName(name)
			if err != nil {
				return nil, fmt.Errorf("find %s, the RPC of %s: %w", name, path, err)
			}
			routes = append(routes, route{operation, rpc.(protoreflect.MethodDescriptor)})
		}
	}
	return routes, nil
}

func describeAuthentication(document *openapi3.T) {
	document.Components.SecuritySchemes = openapi3.SecuritySchemes{
		"seatToken": {Value: &openapi3.SecurityScheme{Type: "http", Scheme: "bearer", Description: "A seat's token. Without one, the caller is a spectator."}},
		"apiKey":    {Value: &openapi3.SecurityScheme{Type: "apiKey", In: "header", Name: "x-api-key", Description: "The operator's key, if the server has one."}},
	}
	document.Security = openapi3.SecurityRequirements{{}, {"seatToken": {}}, {"apiKey": {}}}
}

const schemaPrefix = "#/components/schemas/"

// define adds a named schema to the document, and returns a reference to it.
func define(document *openapi3.T, name string, schema *openapi3.Schema) *openapi3.SchemaRef {
	document.Components.Schemas[name] = schema.NewRef()
	return openapi3.NewSchemaRef(schemaPrefix+name, schema)
}

func comment(d protoreflect.Descriptor) string {
	return strings.Join(strings.Fields(d.ParentFile().SourceLocations().ByDescriptor(d).LeadingComments), " ")
}
