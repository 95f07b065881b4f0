package service

import (
	"fmt"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/engines/script"
	"github.com/parlor-games/parlor/service/internal/referee/library"
)

// scriptMemory bounds the virtual machines in which scripts run.
const scriptMemory = 256 << 20

// openLibrary returns the server's games. Even without a folder of scripts it can run the
// bundles that stored sessions play by.
func (s *Server) openLibrary(config Config) (_ *library.Library, err error) {
	games := library.New(append(catalog.Games(), config.Games...), s.store, s.scripts.Load)
	if config.GamesFolder == "" {
		return games, nil
	}
	s.folder, err = games.Open(library.Source{
		List: func() ([]string, error) { return script.Files(config.GamesFolder) },
		Build: func(path string) ([]byte, []string, error) {
			bundle, err := script.Build(path)
			return bundle.Code, bundle.Inputs, err
		},
		Check: func(game *engines.Game, others []*engines.Game) error {
			if _, err := game.Configure(nil, engines.Table{}); err != nil {
				return fmt.Errorf("its default config is refused: %w", err)
			}
			return checkGame(game, others)
		},
	}, s.log)
	if err != nil {
		return nil, fmt.Errorf("cannot read the folder of games: %w", err)
	}
	return games, nil
}
