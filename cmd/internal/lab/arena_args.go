package lab

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/internal/gamename"
	"github.com/parlor-games/parlor/internal/lenient"
)

// setUp checks the arguments GAME BOT [BOT...] and the flags, and seats the bots.
func (a *arena) setUp(args []string, config string) (err error) {
	if len(args) == 0 {
		return errors.New("name a game and its bots, as in: arena connect-four hard medium")
	}
	if a.games < 1 {
		return fmt.Errorf("--games is %d; it must be at least 1", a.games)
	}
	if a.game, err = a.findGame(args[0]); err != nil {
		return err
	}
	if a.config, err = parseConfig(a.game, config); err != nil {
		return fmt.Errorf("--config: %w", err)
	}

	info, names := a.game.Info(), args[1:]
	if len(names) == 0 {
		return fmt.Errorf("name a bot; those of %s are %s", info.Title, strings.Join(botNames(a.game, a.config), ", "))
	}
	if len(names) > info.MaxSeats {
		return fmt.Errorf("%d bots are too many; %s takes at most %d", len(names), info.Title, info.MaxSeats)
	}
	for len(names) < info.MinSeats {
		names = append(names, info.DefaultBot)
	}
	for _, name := range names {
		bot, err := a.game.FindBot(a.config, name)
		if err != nil {
			return err
		}
		a.bots = append(a.bots, bot.Name)
	}
	return nil
}

func (a *arena) findGame(name string) (*engines.Game, error) {
	var ids []string
	for _, game := range append(catalog.Games(), a.added...) {
		if gamename.Means(name, game.Info().ID) {
			return game, nil
		}
		ids = append(ids, game.Info().ID)
	}
	return nil, errors.Join(fmt.Errorf("there is no game %q; the games are %s", name, strings.Join(ids, ", ")), a.scriptErrors)
}

// parseConfig reads a game's config from JSON, and fills in its defaults.
func parseConfig(game *engines.Game, text string) (proto.Message, error) {
	config := game.NewConfig()
	if err := lenient.Unmarshal([]byte(text), config); err != nil {
		return nil, err
	}
	return game.Configure(config, engines.Table{HasBot: true})
}

func botNames(game *engines.Game, config proto.Message) []string {
	var names []string
	for _, bot := range game.Bots(config) {
		names = append(names, bot.Name)
	}
	return names
}

// complete offers a shell the games, and then the chosen game's bots.
func (a *arena) complete(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var choices []cobra.Completion
	if len(args) == 0 {
		for _, game := range append(catalog.Games(), a.added...) {
			choices = append(choices, strings.ReplaceAll(game.Info().ID, "_", "-"))
		}
	} else if game, err := a.findGame(args[0]); err == nil {
		if config, err := parseConfig(game, cmd.Flag("config").Value.String()); err == nil {
			choices = botNames(game, config)
		}
	}
	return choices, cobra.ShellCompDirectiveNoFileComp
}
