package adapter

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/internal/plaintext"
)

func (r *rules) Explain(config object, _ int) string {
	if len(config.Fields) == 0 {
		return r.info.Summary
	}
	return r.info.Summary + "\nThe settings are " + printable(string(fromObject(config)), false) + "."
}

func (r *rules) Syntax(object) string { return r.syntax }

func (r *rules) Parse(config object, words []string) (object, bool) {
	return r.Quote(config, strings.Join(words, " ")), true
}

func (*rules) Quote(_ object, text string) object {
	return &structpb.Struct{Fields: fields{moveField: structpb.NewStringValue(text)}}
}

func (*rules) Format(_, action object) string { return tidy(action.Fields[moveField].GetStringValue()) }

func (r *rules) Draw(_, view object, viewer engines.Seat) string {
	data := fromObject(view)
	return printable(must(ask(r, input{method: "draw", seat: int(viewer), data: string(data)}, func() (string, error) {
		switch text, ok, err := r.front.Draw(data, int(viewer)); {
		case err == nil && !ok:
			return drawFields(view), nil
		case len(text) > maxStateBytes:
			return "", errors.New("the method String returned a board of more than 256 KiB")
		default:
			return text, err
		}
	})), true)
}

// drawFields gives each field of a view a line.
func drawFields(view object) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(view.Fields)) {
		lines = append(lines, fmt.Sprintf("%s: %s", name, encodeValue(view.Fields[name])))
	}
	return strings.Join(lines, "\n")
}

// printable turns control characters into spaces, since a game's text may quote a player's.
func printable(text string, keepLines bool) string {
	return strings.Map(func(r rune) rune {
		if plaintext.IsControl(r) && (r != '\n' || !keepLines) {
			return ' '
		}
		return r
	}, text)
}
