package service

import (
	"errors"
	"fmt"
	"regexp"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/gamename"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

const maxGameIDLength = 32

var gameIDPattern = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)

func checkGames(added []*engines.Game) error {
	games := catalog.Games()
	for _, game := range added {
		if game == nil {
			return errors.New("one of the games is nil")
		}
		if err := checkGame(game, games); err != nil {
			return err
		}
		games = append(games, game)
	}
	return nil
}

// checkGame refuses an added game that the API could not carry, or could not tell from another.
func checkGame(game *engines.Game, others []*engines.Game) error {
	id := game.Info().ID
	if len(id) > maxGameIDLength || !gameIDPattern.MatchString(id) {
		return fmt.Errorf("the game id %q must be in snake case, such as tic_tac_toe, with at most %d characters", id, maxGameIDLength)
	}
	for _, other := range others {
		if gamename.Means(id, other.Info().ID) {
			return fmt.Errorf("the game id %q could not be told from that of %s; choose another", id, other.Info().Title)
		}
	}
	// Event has a field for each built-in game, one for all added games, and one for each session event.
	if (*parlorv1.Event)(nil).ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(id)) != nil {
		return fmt.Errorf("the game id %q names a field of the API's events; choose another", id)
	}
	if _, ok := game.NewConfig().(*structpb.Struct); !ok {
		return fmt.Errorf("the API has no field for the messages of %q; define it with the package engines/custom", id)
	}
	return nil
}
