package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
)

// addSettings gives a command one flag for each named field of a message, with
// its usage. A flag that is not given leaves its field unset, so that defaults and
// limits stay the server's.
func addSettings(cmd *cobra.Command, target proto.Message, usages [][2]string) {
	message := target.ProtoReflect()
	for _, entry := range usages {
		field := message.Descriptor().Fields().ByName(protoreflect.Name(entry[0]))
		name, usage := dashed(field.Name()), entry[1]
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
			completeFlag(cmd, name, cobra.FixedCompletions(enumNames(field.Enum()), cobra.ShellCompDirectiveNoFileComp))
		}
	}
}

// setText sets a field from a flag, which may have bytes that no request can carry.
func setText(field *string) func(string) error {
	return func(text string) error {
		*field = strings.ToValidUTF8(text, "\ufffd")
		return nil
	}
}

// addGameFlag gives a command --game, which takes a name as people type it.
func addGameFlag(cmd *cobra.Command, id *string, usage string) {
	cmd.Flags().Func("game", usage, func(name string) error {
		if game, err := findGame(name); err == nil {
			name = game.about().id
		}
		return setText(id)(name) // the server may have games that this command has not
	})
	completeFlag(cmd, "game", cobra.FixedCompletions(gameNames(), cobra.ShellCompDirectiveNoFileComp))
}

func addLabelFlag(cmd *cobra.Command, labels *[]string, usage string) {
	cmd.Flags().Func("label", usage, func(label string) error {
		*labels = append(*labels, strings.ToValidUTF8(label, "\ufffd"))
		return nil
	})
}

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // the flag does not exist
	}
}

func parseSetting(field protoreflect.FieldDescriptor, text string) (protoreflect.Value, error) {
	switch field.Kind() {
	case protoreflect.BoolKind:
		switch squash(text) {
		case "true", "yes", "y", "on", "1":
			return protoreflect.ValueOfBool(true), nil
		case "false", "no", "n", "off", "0":
			return protoreflect.ValueOfBool(false), nil
		}
		return protoreflect.Value{}, errors.New("give yes or no")
	case protoreflect.Int32Kind:
		if n, ok := parseNumber(text); ok {
			return protoreflect.ValueOfInt32(n), nil
		}
		return protoreflect.Value{}, errors.New("give a whole number, in digits only")
	case protoreflect.EnumKind:
		names := enumNames(field.Enum())
		// Odds such as 3:2 are named in words.
		text = strings.NewReplacer(":", "to", "1", "one", "2", "two", "3", "three", "5", "five", "6", "six").Replace(text)
		for i, name := range names {
			if squash(text) == squash(name) {
				return protoreflect.ValueOfEnum(field.Enum().Values().Get(i + 1).Number()), nil
			}
		}
		return protoreflect.Value{}, errors.New("give " + list(names, "or"))
	case protoreflect.MessageKind: // the only messages that are settings
		duration, err := parseDuration(text)
		return protoreflect.ValueOfMessage(durationpb.New(duration).ProtoReflect()), err
	}
	return protoreflect.ValueOfString(strings.ToValidUTF8(text, "\ufffd")), nil
}

// enumNames lists the values of an enum, but for its first, which means none.
func enumNames(enum protoreflect.EnumDescriptor) []string {
	var names []string
	for i := 1; i < enum.Values().Len(); i++ {
		names = append(names, dashed(enum.Values().Get(i).Name()))
	}
	return names
}

// parseDuration reads "90s", "1m 30s", "2d", or a bare number of seconds.
func parseDuration(text string) (time.Duration, error) {
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	} else if days, err := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64); err == nil {
		text = fmt.Sprintf("%fh", 24*days)
	}
	duration, err := time.ParseDuration(text)
	if err != nil {
		return 0, errors.New("give a time such as 0.5s, 30s, 5m, 12h or 2d")
	}
	return duration, nil
}
