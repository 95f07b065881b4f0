package memory_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func TestDefaultsFillWhatIsLeftOutAndKeepAnExplicitZero(t *testing.T) {
	demandJSON(t, configure(t, `{"delays": {"reveal": "0s"}, "minds": {"Ada": {"sub": {}}}}`), `{
		"pairs": 18,
		"delays": {"secondCard": "0.6s", "reveal": "0s", "resultRow": "0.3s"},
		"minds": {"Ada": {"add": {"min": 0.5, "max": 4}, "mult": {"min": 1, "max": 3}, "sub": {}, "div": {"min": 1.05, "max": 1.3}}}}`)
}

func TestBadConfigsAreRefusedByField(t *testing.T) {
	for _, c := range []struct{ config, field, text string }{
		{`{"pairs": 0}`, "pairs", "from 2 to 64"},
		{`{"pairs": 1}`, "pairs", "from 2 to 64"},
		{`{"pairs": 65}`, "pairs", "from 2 to 64"},
		{`{"delays": {"secondCard": "-0.001s"}}`, "delays.secondCard", "0 to 10 seconds"},
		{`{"delays": {"reveal": "10.001s"}}`, "delays.reveal", "0 to 10 seconds"},
		{`{"delays": {"resultRow": "315576000000s"}}`, "delays.resultRow", "0 to 10 seconds"},

		{`{"minds": {"a": {}, "b": {}, "c": {}, "d": {}, "e": {}, "f": {}, "g": {}}}`, "minds", "at most 6"},
		{`{"minds": {"": {}}}`, "minds", "1 to 64"},
		{`{"minds": {"` + strings.Repeat("é", 65) + `": {}}}`, "minds", "1 to 64"},
		{`{"minds": {"a\u001b[2J": {}}}`, "minds", `"a\x1b[2J", which is not plain text`},
		{`{"minds": {"a\u202eb": {}}}`, "minds", "not plain text"},
		{`{"minds": {"a\u2028b": {}}}`, "minds", "not plain text"},
		{`{"minds": {"best ": {}}}`, "minds", "space"},
		{`{"minds": {"BEST": {}}}`, "minds", `taken by the bot "best"`},
		{`{"minds": {"Random": {}}}`, "minds", `taken by the bot "random"`},
		{`{"minds": {"ſharp": {}}}`, "minds", `taken by the bot "sharp"`},
		{`{"minds": {"émile": {}, "Émile": {}}}`, "minds", `taken by the bot "Émile"`},

		{`{"minds": {"a": {"add": {"min": 2, "max": 1}}}}`, `minds["a"].add`, "from 2 down to 1"},
		{`{"minds": {"a": {"mult": {"min": -1, "max": 1}}}}`, `minds["a"].mult`, "0 or more"},
		{`{"minds": {"a": {"sub": {"max": "Infinity"}}}}`, `minds["a"].sub`, "finite"},
		{`{"minds": {"a": {"sub": {"min": "NaN", "max": 1}}}}`, `minds["a"].sub`, "finite"},
		{`{"minds": {"a": {"div": {"max": 2}}}}`, `minds["a"].div`, "above 0"},
	} {
		_, err := memory.Game.Configure(parse(t, c.config), engines.Table{})
		demandRefusal(t, err, engines.ReasonInvalidConfig, c.field, c.text)
	}
}

func TestValuesThatJSONCannotCarryAreRefusedToo(t *testing.T) {
	_, err := memory.Game.Configure(&memoryv1.Config{Minds: map[string]*memoryv1.Mind{"\xff": nil}}, engines.Table{})
	demandRefusal(t, err, engines.ReasonInvalidConfig, "minds", "not plain text")

	mixedSigns := &durationpb.Duration{Seconds: 1, Nanos: -1}
	_, err = memory.Game.Configure(&memoryv1.Config{Delays: &memoryv1.Delays{Reveal: mixedSigns}}, engines.Table{})
	demandRefusal(t, err, engines.ReasonInvalidConfig, "delays.reveal", "0 to 10 seconds")
}

func TestMindIsABotUnderItsNameInAnyLetterCase(t *testing.T) {
	for _, name := range []string{"Aunt Émilie", "<b>", "👩‍🔬", strings.Repeat("é", 64)} {
		config := configure(t, fmt.Sprintf(`{"minds": {"%s": {}}}`, name))
		if bot, err := memory.Game.FindBot(config, strings.ToUpper(name)); err != nil || bot.Name != name {
			t.Errorf("got %q, %v; want %q", bot.Name, err, name)
		}
	}
}
