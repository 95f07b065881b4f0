package library

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/service/internal/store"
)

// scanInterval is how often a folder's files are looked at. Polling works alike on every
// system and kind of mount, and whatever way an editor saves.
const scanInterval = 500 * time.Millisecond

// Source is where a [Folder] gets its scripts.
type Source struct {
	// List returns the paths of the scripts.
	List func() ([]string, error)
	// Build returns a script's bundle, and the files that it was made of.
	Build func(path string) (code []byte, inputs []string, err error)
	// Check refuses a game that cannot be served beside the others.
	Check func(game *engines.Game, others []*engines.Game) error
}

// Folder keeps a library's scripts in step with their files. It is not safe for concurrent use.
type Folder struct {
	library *Library
	source  Source
	log     *zap.Logger
	scripts map[string]*script
	// listProblem is the last failure to list the files that was logged.
	listProblem string
}

// script is what is known of one file.
type script struct {
	// game is its last good version, or nil.
	game *Game
	// stamps describe its inputs as they were before the last build; nil if that has to be repeated.
	stamps map[string]string
	inputs []string
	// built and loadErr are the result of the last bundle, so that one which fails is run only once.
	built   *Game
	loadErr error
	// problem is the last error that was logged.
	problem string
}

// Open offers the scripts of a source. A script that does not build is logged and left out.
func (l *Library) Open(source Source, log *zap.Logger) (*Folder, error) {
	f := &Folder{library: l, source: source, log: log, scripts: make(map[string]*script)}
	return f, f.scan()
}

// Run offers each script anew when its files change, until ctx ends.
func (f *Folder) Run(ctx context.Context) {
	for {
		select {
		case <-time.After(scanInterval):
		case <-ctx.Done():
			return
		}
		f.report(&f.listProblem, "cannot read the folder of games; its last good scripts stay", f.scan())
	}
}

func (f *Folder) report(last *string, message string, err error, fields ...zap.Field) {
	if err == nil {
		*last = ""
	} else if err.Error() != *last {
		*last = err.Error()
		f.log.Error(message, append(fields, zap.Error(err))...)
	}
}

func (f *Folder) scan() error {
	paths, err := f.source.List()
	if err != nil {
		return err
	}
	maps.DeleteFunc(f.scripts, func(path string, _ *script) bool { return !slices.Contains(paths, path) })
	var games []*Game
	for _, path := range paths {
		s := f.scripts[path]
		if s == nil {
			s = &script{inputs: []string{path}}
			f.scripts[path] = s
		}
		f.report(&s.problem, "a script cannot be served; its last good version stays, if it has one", f.update(path, s), zap.String("file", path))
		if s.game != nil {
			games = append(games, s.game)
		}
	}
	f.library.Offer(games)
	return nil
}

// update builds a script again, unless it is good and its inputs are as they were.
func (f *Folder) update(path string, s *script) error {
	stamps := stampsOf(s.inputs)
	if s.stamps != nil && maps.Equal(stamps, s.stamps) {
		return nil
	}
	s.stamps = nil
	code, inputs, err := f.source.Build(path)
	if err != nil {
		return err
	}
	if s.inputs = inputs; s.built == nil || s.built.Digest != store.BundleDigest(code) || errors.Is(s.loadErr, engines.ErrBusy) {
		if s.built, s.loadErr = f.library.Load(code); s.loadErr != nil {
			s.built = &Game{Digest: store.BundleDigest(code)}
		}
	}
	if s.loadErr != nil {
		return s.loadErr
	}
	if err := f.check(path, s.built); err != nil {
		return err
	}
	if s.game != s.built {
		f.log.Info("serving a script", zap.String("file", path), zap.String("game", s.built.Info().ID), zap.String("digest", s.built.Digest))
	}
	s.game, s.stamps = s.built, stamps
	return nil
}

// check lets the file that has an id keep it.
func (f *Folder) check(path string, game *Game) error {
	var others []*engines.Game
	for _, compiled := range f.library.compiled {
		others = append(others, compiled.Game)
	}
	for otherPath, other := range f.scripts {
		switch {
		case otherPath == path || other.game == nil:
		case other.game.Info().ID == game.Info().ID:
			return fmt.Errorf("%s and %s both have the id %q; give one of them another", path, otherPath, game.Info().ID)
		default:
			others = append(others, other.game.Game)
		}
	}
	return f.source.Check(game.Game, others)
}

func stampsOf(paths []string) map[string]string {
	stamps := make(map[string]string, len(paths))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamps[path] = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamps
}
