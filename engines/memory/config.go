package memory

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory/internal/strategy"
	"github.com/parlor-games/parlor/internal/plaintext"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

const (
	defaultPairs = 18
	minPairs     = 2
	maxPairs     = strategy.MaxPairs

	maxMinds      = 6
	maxNameLength = 64

	maxDelay = 10 * time.Second
)

func (rules) Configure(config *memoryv1.Config, _ engines.Table) error {
	if config.Pairs == nil {
		config.Pairs = new(int32(defaultPairs))
	}
	if pairs := config.GetPairs(); pairs < minPairs || pairs > maxPairs {
		return engines.InvalidConfig("pairs", "must be from %d to %d, not %d", minPairs, maxPairs, pairs)
	}
	if config.Delays == nil {
		config.Delays = &memoryv1.Delays{}
	}
	if err := configureDelays(config.Delays); err != nil {
		return err
	}
	return configureMinds(config.Minds)
}

func configureDelays(delays *memoryv1.Delays) error {
	for _, delay := range []struct {
		field    string
		value    **durationpb.Duration
		standard time.Duration
	}{
		{"delays.secondCard", &delays.SecondCard, 600 * time.Millisecond},
		{"delays.reveal", &delays.Reveal, 1200 * time.Millisecond},
		{"delays.resultRow", &delays.ResultRow, 300 * time.Millisecond},
	} {
		if *delay.value == nil {
			*delay.value = durationpb.New(delay.standard)
		}
		if d := *delay.value; !d.IsValid() || d.AsDuration() < 0 || d.AsDuration() > maxDelay {
			return engines.InvalidConfig(delay.field, "must be from 0 to %v seconds", maxDelay.Seconds())
		}
	}
	return nil
}

func configureMinds(minds map[string]*memoryv1.Mind) error {
	if len(minds) > maxMinds {
		return engines.InvalidConfig("minds", "must number at most %d, not %d", maxMinds, len(minds))
	}
	var taken []string
	for _, builtIn := range builtInBots {
		taken = append(taken, builtIn.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(minds)) {
		if err := checkMindName(name, taken); err != nil {
			return err
		}
		taken = append(taken, name)

		mind, err := completeMind(minds[name], fmt.Sprintf("minds[%q]", name))
		if err != nil {
			return err
		}
		minds[name] = mind
	}
	return nil
}

// checkMindName accepts the names that are safe to print, and that a seat can ask for,
// given that bots are looked up in any letter case and with spaces trimmed.
func checkMindName(name string, taken []string) error {
	switch length := utf8.RuneCountInString(name); {
	case length < 1 || length > maxNameLength:
		return engines.InvalidConfig("minds", "must have names of 1 to %d characters, not %d", maxNameLength, length)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, plaintext.IsControl):
		return engines.InvalidConfig("minds", "cannot have the name %q, which is not plain text", name)
	case name != strings.TrimSpace(name):
		return engines.InvalidConfig("minds", "cannot have the name %q, which begins or ends with a space", name)
	}
	for _, other := range taken {
		if strings.EqualFold(name, other) {
			return engines.InvalidConfig("minds", "cannot have the name %q, which is taken by the bot %q; choose another", name, other)
		}
	}
	return nil
}
