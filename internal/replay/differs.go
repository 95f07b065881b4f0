package replay

import (
	"fmt"

	"google.golang.org/protobuf/proto"
)

// Differs returns an error that quotes two messages, from a little before their first difference.
func Differs(what string, recorded, replayed proto.Message) error {
	const before, length = 60, 160
	a, b := text(recorded), text(replayed)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	excerpt := func(text []rune) string {
		from := max(0, same-before)
		to := min(len(text), from+length)
		shown := string(text[from:to])
		if from > 0 {
			shown = "…" + shown
		}
		if to < len(text) {
			shown += "…"
		}
		return shown
	}
	return fmt.Errorf("%s differs from the replay\n  recorded: %s\n  replayed: %s", what, excerpt(a), excerpt(b))
}

func text(message proto.Message) []rune {
	if !message.ProtoReflect().IsValid() {
		return []rune("nothing")
	}
	return []rune(fmt.Sprint(message))
}
