package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/internal/lenient"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// textGame is a game that only the server knows. It is played from the server's text.
type textGame struct {
	verbatim
	id string
}

func isTextGame(g game) bool {
	_, ok := g.(textGame)
	return ok
}

func (g textGame) about() about {
	return about{
		id: g.id, title: dashed(g.id),
		private: true, // assume so, since this command does not know the game
		mayQuit: func(s *scene) bool { return slices.Contains(s.text.GetMoves(), "quit") },
	}
}

func (textGame) settings(cmd *cobra.Command) *parlorv1.Config {
	config := &parlorv1.Config{}
	cmd.Flags().Func("settings", "the game's settings, as a `JSON` object", func(text string) error {
		custom := &parlorv1.Custom{Value: &structpb.Struct{}}
		config.Game = &parlorv1.Config_Custom{Custom: custom}
		return lenient.Unmarshal([]byte(text), custom.Value)
	})
	return config
}

func (textGame) draw(s *scene) string {
	var lines []string
	for line := range strings.Lines(s.text.GetBoard()) {
		lines = append(lines, scrub(strings.TrimSuffix(line, "\n")))
	}
	return strings.Join(lines, "\n")
}

func (textGame) ask(s *scene) string { return wrap(sentence(scrub(s.text.GetSyntax())), pageWidth) }

func (textGame) worth(_ *scene, value float64) string { return fmt.Sprintf("%.3g", value) }
