// Package games has what the command line adds to the built-in games: their nicknames, the
// flags of their settings, and the short answers that their prompts take. A game needs none
// of this to be played.
package games

import (
	"slices"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/clients/cli/internal/draw"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/internal/gamename"
	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// Game is the command line's additions to a game. A value serves one session, since its
// functions may remember what the player chose. Any of them may be nil.
type Game struct {
	ID, Title string
	Nicknames []string
	// Examples are sets of flags.
	Examples []string
	// Moves has rows of what to type, and what it does.
	Moves [][]string
	// Settings has the fields of the game's config that are flags, each with its usage.
	Settings [][2]string
	List     List
	// Unit is that of the score, if the score is worth showing.
	Unit string
	// SameForAll says that no seat sees more than another, though the game has secrets.
	SameForAll bool

	// Complete turns a line, which may be blank, into moves for the server to read. It adds
	// what the prompt implied. A line that only changes the picture gives no move.
	Complete func(s *draw.Scene, line string) ([]string, error)
	// Retouch changes a scene's board by what only this screen knows, such as the time.
	Retouch func(*draw.Scene)
	// Fleeting reports whether the news of an event must not stay on a screen.
	Fleeting func(*parlorv1.Event) bool
	// TypeAhead reports whether a move means the same whatever the moves before it showed.
	TypeAhead func(*draw.Scene) bool
	// Worth words the value that a hint gives a move.
	Worth func(s *draw.Scene, value float64) string
}

// List is the flag of a setting that is a list, if a game has one.
type List struct {
	Name, Usage string
	Add         func(config *parlorv1.Config, text string) error
}

// All returns the built-in games.
func All() []Game {
	return []Game{blackjack(), connectFour(), memory(), minesweeper(), battleship()}
}

// Find takes the name of a built-in game as people type it.
func Find(name string) (Game, bool) {
	for _, game := range All() {
		if slices.ContainsFunc(append(game.Nicknames, game.ID), func(known string) bool { return gamename.Means(parse.Squash(name), known) }) {
			return game, true
		}
	}
	return Game{}, false
}

// Of returns the additions to the game with a server's id. An added game has none.
func Of(id string) Game {
	if game, _ := Find(id); game.ID == id {
		return game
	}
	return Game{}
}

// Names returns those of the built-in games, as they are typed.
func Names() []string {
	var names []string
	for _, game := range All() {
		names = append(names, style.Dashed(game.ID))
	}
	return names
}

// AddFlag gives a command --game, which takes a name as people type it.
func AddFlag(cmd *cobra.Command, id *string, usage string) {
	cmd.Flags().Func("game", usage, func(name string) error {
		if game, ok := Find(name); ok {
			name = game.ID
		}
		*id = name
		return nil // the server may have games that this command has not
	})
	settings.Complete(cmd, "game", cobra.FixedCompletions(Names(), cobra.ShellCompDirectiveNoFileComp))
}

// AddSettings gives a command the flags of a game's settings, and returns the config that they
// fill in. An added game has one flag for all, which takes JSON.
func (g Game) AddSettings(cmd *cobra.Command) *parlorv1.Config {
	config := &parlorv1.Config{}
	if g.ID == "" {
		cmd.Flags().Func("settings", "the game's settings, as a `JSON` object", func(text string) error {
			config.Game = &parlorv1.Config_Custom{Custom: &parlorv1.Custom{Value: &structpb.Struct{}}}
			return lenient.Unmarshal([]byte(text), config.GetCustom().GetValue())
		})
		return config
	}
	field := config.ProtoReflect().Descriptor().Fields().ByTextName(g.ID)
	settings.Add(cmd, config.ProtoReflect().Mutable(field).Message().Interface(), g.Settings)
	if g.List.Add != nil {
		cmd.Flags().Func(g.List.Name, g.List.Usage, func(text string) error { return g.List.Add(config, text) })
	}
	return config
}

// Help lists what can be typed at a table.
func (g Game) Help() string {
	return style.Align(append(g.Moves,
		[]string{"hint", "show the best move, and what others are worth"},
		[]string{"resign, restart", "give up; or give up and play again"},
		[]string{"abort", "call a game between people off, until each has moved"},
		[]string{"leave, Esc", "go away, and keep the seat for parlor resume"},
	))
}

// AsTyped makes one move of a line, unless it is blank.
func AsTyped(line string) []string {
	if len(parse.Words(line)) == 0 {
		return nil
	}
	return []string{line}
}
