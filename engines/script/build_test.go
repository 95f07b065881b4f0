package script

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var withImports = map[string]string{
	"game.ts":                        counting(`import { step } from "./lib/step";`, `apply(state) { state.n += step(state.n) },`),
	"lib/step.ts":                    "import one from \"one\";\nexport function step(n: number): number {\n  if (n > 0) throw new Error(\"no more\");\n  return one;\n}",
	"node_modules/one/package.json":  `{"main": "main.js"}`,
	"node_modules/one/main.js":       `module.exports = 1;`,
	"node_modules/parlor/game.js":    `import "node:fs";`,
	"node_modules/parlor/package.js": `{}`,
}

func TestBundleIsTheSameWhereverItsFolderIs(t *testing.T) {
	first := folderWith(t, withImports)
	deeper := map[string]string{"tsconfig.json": `{"compilerOptions": {"alwaysStrict": true}}`}
	for name, text := range withImports {
		deeper["a/b/"+name] = text
	}
	link := filepath.Join(t.TempDir(), "link")
	check(t, os.Symlink(filepath.Join(folderWith(t, deeper), "a/b"), link))

	bundle, err := Build(filepath.Join(first, "game.ts"))
	check(t, err)
	if other := build(t, filepath.Join(link, "game.ts")); !bytes.Equal(bundle.Code, other) {
		t.Errorf("the bundles differ:\n%s\n%s", bundle.Code, other)
	}
	for _, name := range []string{"game.ts", "step.ts", "main.js"} {
		if !slices.ContainsFunc(bundle.Inputs, func(path string) bool { return filepath.Base(path) == name }) {
			t.Errorf("the inputs %v lack %s", bundle.Inputs, name)
		}
	}
}

func TestExceptionNamesTheImportedFileAndItsCaller(t *testing.T) {
	game := load(t, newPool(t), build(t, filepath.Join(folderWith(t, withImports), "game.ts")))
	match, err := act(start(t, game, "seed"), "go")
	check(t, err)
	_, err = act(match, "go")
	wantError(t, err, "lib/step.ts:3: no more (called from game.ts:6)")
}

func TestBuildErrorsNameTheFileAndTheCause(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"syntax":      {"\nconst a = ;", "game.ts:2:11: Unexpected"},
		"import":      {counting(`import "./missing";`, ""), `game.ts:2:8: Could not resolve "./missing"`},
		"node":        {counting(`import "node:fs";`, ""), `game.ts:2:8: Could not resolve "node:fs"`},
		"no default":  {"export const a = 1;", "game.ts: it has no default export"},
		"await":       {counting("await 1;", ""), "game.ts:2:1: Top-level await"},
		"large":       {counting("", `title: "`+strings.Repeat("a", maxBundleBytes)+`",`), "game.ts: its bundle has"},
		"much larger": {strings.Repeat(" ", maxSourceBytes+1), "but a bundle has at most"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(folderWith(t, map[string]string{"game.ts": c.source}), "game.ts")
			bundle, err := Build(path)
			wantError(t, err, c.want)
			if !slices.Contains(bundle.Inputs, path) {
				t.Errorf("the inputs %v lack the file", bundle.Inputs)
			}
		})
	}
}
