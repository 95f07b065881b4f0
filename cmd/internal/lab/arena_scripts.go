package lab

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/parlor-games/parlor/engines/script"
)

// scriptBytesPerWorker lets the pool run a search for every worker.
const scriptBytesPerWorker = 64 << 20

// gamesFlag is --games, which is a number of games here and a folder of scripts to the server. It
// takes either, and both if it is given twice.
type gamesFlag struct{ arena *arena }

func (f gamesFlag) Type() string   { return "N|folder" }
func (f gamesFlag) String() string { return strconv.Itoa(f.arena.games) }

func (f gamesFlag) Set(value string) error {
	if count, err := strconv.Atoi(value); err == nil {
		f.arena.games = count
	} else {
		f.arena.folder = value
	}
	return nil
}

// loadScripts adds the games of the folder, if there is one. A script that fails matters only if
// its game is asked for, so its error is kept until then.
func (a *arena) loadScripts(pool *script.Pool) error {
	if a.folder == "" {
		return nil
	}
	paths, err := script.Files(a.folder)
	if err != nil {
		return fmt.Errorf("--games must be a number or a folder of scripts: %w", err)
	}
	for _, path := range paths {
		bundle, err := script.Build(path)
		if err != nil {
			a.scriptErrors = errors.Join(a.scriptErrors, err)
			continue
		}
		game, err := pool.Load(bundle.Code)
		if err != nil {
			a.scriptErrors = errors.Join(a.scriptErrors, err)
			continue
		}
		if _, err := a.findGame(game.Info().ID); err == nil {
			return fmt.Errorf("%s has the id %q, which another game has too", path, game.Info().ID)
		}
		a.added = append(a.added, game)
	}
	return nil
}
