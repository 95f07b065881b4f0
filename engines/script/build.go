package script

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

const (
	// maxBundleBytes is the most that a bundle's Code may have.
	maxBundleBytes = 2 << 20
	// maxSourceBytes keeps the bundler from parsing a file that is far too large. It is above the
	// bundle's limit because comments and unused code are dropped.
	maxSourceBytes = 8 * maxBundleBytes
	// maxMessages is how many of the bundler's errors are reported.
	maxMessages = 5
	// entryName stands for the two lines that import the author's file.
	entryName = "<entry>"
)

// Bundle is a script with all that it imports.
type Bundle struct {
	// Code is JavaScript that passes the game's definition to a function exportGame. A comment
	// before it has the file's name, and one after it has a source map. Sessions store it, so every
	// later release must run this format. It is the same for the same sources, wherever their folder is.
	Code []byte
	// Inputs are the absolute paths of the files that were read, in order.
	Inputs []string
}

// Build bundles a TypeScript or JavaScript file. Its errors name the file and the line. Even
// with an error the Bundle has its Inputs, since a change to one of them may mend it.
func Build(path string) (Bundle, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return Bundle{}, err
	}
	read := &sources{paths: []string{path}}
	code, err := bundle(path, read)
	slices.Sort(read.paths)
	return Bundle{Code: code, Inputs: slices.Compact(read.paths)}, err
}

func bundle(path string, read *sources) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a .ts or .js file", path)
	}
	// The bundler follows links, so only paths from the real folder are the same everywhere.
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	folder, name := filepath.Split(path)
	result := api.Build(api.BuildOptions{
		AbsWorkingDir: folder,
		Stdin: &api.StdinOptions{
			Contents:   fmt.Sprintf("import game from %q;\nexportGame(game);", "./"+name),
			ResolveDir: folder,
			Sourcefile: entryName,
		},
		Banner:   map[string]string{"js": fmt.Sprintf("// %q", name)},
		Bundle:   true,
		Format:   api.FormatIIFE,
		Target:   api.ES2023,
		Platform: api.PlatformBrowser, // a package's build for browsers needs none of Node's modules
		Define:   map[string]string{"process.env.NODE_ENV": `"production"`},
		// A tsconfig.json in a folder above would make the bundle depend on where it was built.
		TsconfigRaw:      "{}",
		MinifyWhitespace: true,
		LegalComments:    api.LegalCommentsNone,
		Sourcemap:        api.SourceMapInline,
		SourcesContent:   api.SourcesContentExclude,
		Plugins:          []api.Plugin{{Name: "parlor", Setup: provideParlorGame}, {Name: "sources", Setup: read.record}},
	})
	if len(result.Errors) > 0 {
		return nil, buildError(name, result.Errors)
	}
	code := result.OutputFiles[0].Contents
	if err := checkSize(len(code)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return code, nil
}

func checkSize(bytes int) error {
	if bytes > maxBundleBytes {
		return fmt.Errorf("its bundle has %d bytes, over the limit of %d; import less", bytes, maxBundleBytes)
	}
	return nil
}

// provideParlorGame answers the import of parlor/game, whether or not that package is installed.
func provideParlorGame(build api.PluginBuild) {
	const namespace = "built-in"
	build.OnResolve(api.OnResolveOptions{Filter: "^parlor/game$"}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		return api.OnResolveResult{Path: args.Path, Namespace: namespace}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(api.OnLoadArgs) (api.OnLoadResult, error) {
		return api.OnLoadResult{Contents: new("export const defineGame = (game) => game;")}, nil
	})
}

// sources are the files that one build reads.
type sources struct {
	mu    sync.Mutex // the bundler reads files in parallel
	paths []string
}

func (s *sources) record(build api.PluginBuild) {
	build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "file"}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.paths = append(s.paths, args.Path)
		info, err := os.Stat(args.Path)
		if err == nil && info.Size() > maxSourceBytes {
			err = fmt.Errorf("%s has %d bytes, but a bundle has at most %d", info.Name(), info.Size(), maxBundleBytes)
		}
		return api.OnLoadResult{}, err // with no contents, the bundler reads the file itself
	})
}

func buildError(name string, messages []api.Message) error {
	var faults []error
	for _, message := range messages[:min(len(messages), maxMessages)] {
		place, text := "", message.Text
		if at := message.Location; at != nil && at.File != entryName {
			place = fmt.Sprintf("%s:%d:%d", at.File, at.Line, at.Column+1)
		} else if strings.HasPrefix(text, "No matching export") {
			text = "it has no default export; write: export default defineGame({…})"
		}
		faults = append(faults, fmt.Errorf("%s: %s", cmp.Or(place, name), text))
	}
	return errors.Join(faults...)
}
