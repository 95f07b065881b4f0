package engines

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"
)

// WithEarlier returns the game together with its rules as they were before each
// change, so that a match can end, and be replayed, under the rules it began with.
func (g *Game) WithEarlier(earlier ...*Game) *Game {
	joined := *g
	joined.earlier = slices.Concat(g.earlier, earlier)
	return &joined
}

// RulesVersion returns the version of the rules by which the game plays a config
// from [Game.Configure]; for any other config, its newest.
func (g *Game) RulesVersion(config proto.Message) int {
	if !sameType(config, g.config) {
		return g.info.RulesVersion
	}
	return g.rules.RulesVersion(config)
}

// AtVersion returns the game that plays config by the given version of the rules.
func (g *Game) AtVersion(config proto.Message, version int) (*Game, error) {
	if g.RulesVersion(config) == version {
		return g, nil
	}
	for _, earlier := range g.earlier {
		if earlier.RulesVersion(config) == version {
			return earlier, nil
		}
	}
	return nil, fmt.Errorf("this program lacks version %d of the rules of %s; it has version %d", version, g.info.Title, g.RulesVersion(config))
}
