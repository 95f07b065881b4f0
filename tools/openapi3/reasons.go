package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// describeReasons adds the enums of reasons. They travel as text in an ErrorInfo,
// so no route refers to them and the generator leaves them out.
func describeReasons(document *openapi3.T, descriptorSet string) error {
	data, err := os.ReadFile(descriptorSet)
	if err != nil {
		return err
	}
	set := new(descriptorpb.FileDescriptorSet)
	if err := proto.Unmarshal(data, set); err != nil {
		return err
	}
	files, err := protodesc.NewFiles(set)
	if err != nil {
		return err
	}
	for file := range files.RangeFiles {
		for _, name := range []protoreflect.Name{"Error", "Refusal"} {
			if message := file.Messages().ByName(name); message != nil {
				enum := message.Enums().ByName("Reason")
				document.Components.Schemas[string(enum.FullName())] = enumSchema(enum).NewRef()
			}
		}
	}
	return nil
}

func enumSchema(enum protoreflect.EnumDescriptor) *openapi3.Schema {
	schema := openapi3.NewStringSchema()
	schema.Description = comment(enum) + "\n"
	for i := 1; i < enum.Values().Len(); i++ {
		value := enum.Values().Get(i)
		schema.Enum = append(schema.Enum, string(value.Name()))
		schema.Description += fmt.Sprintf("\n - %s: %s", value.Name(), comment(value))
	}
	return schema
}

func comment(d protoreflect.Descriptor) string {
	return strings.Join(strings.Fields(d.ParentFile().SourceLocations().ByDescriptor(d).LeadingComments), " ")
}
