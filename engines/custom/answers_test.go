package custom_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines"
)

type markedNames struct{ bare }

func (*markedNames) Actions() []string {
	return []string{"4", "Move: 4", `\boxed{4}`, "Bxc4", "bxc4"}
}

// quiz reads any text that has the word "answer:" first, or a 7 anywhere.
type quiz struct{ markedNames }

func (*quiz) Parse(text string) (string, error) {
	if strings.HasPrefix(text, "answer: ") || strings.Contains(text, "7") {
		return text, nil
	}
	return "", errors.New("not an answer")
}

func TestAddedGamePlaysTheMarkedAnswerUnlessTheTextIsAName(t *testing.T) {
	for _, c := range []struct {
		match engines.Match
		plays map[string]string
	}{
		{matchOf(&markedNames{}), map[string]string{
			"Move: 4": "Move: 4", `\boxed{4}`: `\boxed{4}`, "Answer: 4": "4", "<answer>bxc4</answer>": "bxc4", "Final answer: **Bxc4**.": "Bxc4",
			strings.Repeat("Hmm. ", 100) + "Move: Bxc4": "Bxc4", strings.Repeat("Hmm. ", 10_000) + "Move: bxc4": "bxc4",
			"I play 4": "", "Move: 4 or Bxc4": "",
		}},
		{matchOf(&quiz{}), map[string]string{"answer: paris": "answer: paris", "I hold an ace. Move: 77": "77", "Not 7. Move: 8": ""}},
	} {
		text, _ := c.match.Game().Text(object("{}"))
		for typed, want := range c.plays {
			action := must(text.Parse(typed))
			switch _, effect, err := c.match.Act(1, action); {
			case (err != nil) != (want == ""), err == nil && nameOf(effect.Action) != want:
				t.Errorf("%.50q plays %v, %v; want %q", typed, effect.Action, err, want)
			case err == nil && !text.SameMove(action, effect.Action):
				t.Errorf("a retry of %.50q is not recognised", typed)
			}
		}
	}
}
