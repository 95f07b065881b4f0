// Package settings makes flags of the fields of a request.
package settings

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
)

// Add gives a command one flag for each named field of a message, with
// its usage. The name of a field within another is a path, such as delays.reveal. A flag that is not given leaves its field unset, so that defaults and
// limits stay the server's.
func Add(cmd *cobra.Command, target proto.Message, usages [][2]string) {
	for _, entry := range usages {
		message, path := target.ProtoReflect(), entry[0]
		if outer, inner, ok := strings.Cut(path, "."); ok {
			message, path = message.Mutable(message.Descriptor().Fields().ByTextName(outer)).Message(), inner
		}
		field := message.Descriptor().Fields().ByTextName(path)
		name, usage := style.Dashed(field.Name()), entry[1]
		set := func(text string) error {
			value, err := parseSetting(field, text)
			if err == nil {
				message.Set(field, value)
			}
			return err
		}
		if field.Kind() == protoreflect.BoolKind {
			cmd.Flags().BoolFunc(name, usage, set)
			continue
		}
		cmd.Flags().Func(name, usage, set)
		if field.Enum() != nil {
			Complete(cmd, name, cobra.FixedCompletions(enumNames(field.Enum()), cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

// Complete tells a shell how to complete the value of a flag.
func Complete(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag does not exist
	}
}

func parseSetting(field protoreflect.FieldDescriptor, text string) (protoreflect.Value, error) {
	switch field.Kind() {
	case protoreflect.BoolKind:
		switch parse.Squash(text) {
		case "true", "yes", "y", "on", "1":
			return protoreflect.ValueOfBool(true), nil
		case "false", "no", "n", "off", "0":
			return protoreflect.ValueOfBool(false), nil
		}
		return protoreflect.Value{}, errors.New("give yes or no")
	case protoreflect.Int32Kind:
		if n, ok := parse.Number(text); ok {
			return protoreflect.ValueOfInt32(n), nil
		}
		return protoreflect.Value{}, errors.New("give a whole number, in digits only")
	case protoreflect.EnumKind:
		names := enumNames(field.Enum())
		// Odds such as 3:2 are named in words.
		text = strings.NewReplacer(":", "to", "1", "one", "2", "two", "3", "three", "5", "five", "6", "six").Replace(text)
		for i, name := range names {
			if parse.Squash(text) == parse.Squash(name) {
				return protoreflect.ValueOfEnum(field.Enum().Values().Get(i + 1).Number()), nil
			}
		}
		return protoreflect.Value{}, errors.New("give " + style.List(names, "or"))
	case protoreflect.MessageKind: // the only messages that are settings
		duration, err := parse.Duration(text)
		return protoreflect.ValueOfMessage(durationpb.New(duration).ProtoReflect()), err
	}
	return protoreflect.ValueOfString(text), nil
}

// enumNames lists the values of an enum, but for its first, which means none.
func enumNames(enum protoreflect.EnumDescriptor) []string {
	var names []string
	for i := 1; i < enum.Values().Len(); i++ {
		names = append(names, style.Dashed(enum.Values().Get(i).Name()))
	}
	return names
}
