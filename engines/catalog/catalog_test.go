package catalog_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/catalog"
)

func TestEachGameIsFoundByItsID(t *testing.T) {
	for _, game := range catalog.Games() {
		id := game.Info().ID
		if !regexp.MustCompile(`^[a-z]+(_[a-z]+)*$`).MatchString(id) {
			t.Errorf("the ID %q cannot be the name of a protobuf field", id)
		}
		if found, err := catalog.Find(id); err != nil || found != game {
			t.Errorf("%s: found another game, or %v", id, err)
		}
	}
}

func TestUnknownGameIsRefusedWithTheChoices(t *testing.T) {
	_, err := catalog.Find("chess")
	if err == nil || !strings.Contains(err.Error(), `"chess"`) {
		t.Fatalf("got %v, want an error that names the game", err)
	}
	for _, game := range catalog.Games() {
		if !strings.Contains(err.Error(), game.Info().ID) {
			t.Errorf("%q does not offer %s", err, game.Info().ID)
		}
	}
}

// The suite skips what a game does not implement, as it would after a change to a method's signature.
func TestOriginalGamesKeepTheirOptionalInterfaces(t *testing.T) {
	for _, id := range []string{"battleship", "blackjack", "connect_four", "memory", "minesweeper"} {
		game, err := catalog.Find(id)
		if err != nil {
			t.Fatal(err)
		}
		config, err := game.Configure(nil, engines.Table{})
		if err != nil {
			t.Fatal(err)
		}
		match, err := game.Start(engines.Setup{Config: config, Seats: game.Info().DefaultSeats})
		if err != nil {
			t.Fatal(err)
		}
		_, hasText := game.Text(config)
		if _, hasEncoding := game.Encoding(config, game.Info().DefaultSeats); !hasText || !hasEncoding || match.GradeUnit() == "" {
			t.Errorf("%s: notation %v, encoder %v, grades in %q", id, hasText, hasEncoding, match.GradeUnit())
		}
	}
}

// A game is known by its golden playthrough, which the common suite demands.
func TestCatalogListsExactlyTheGamesThatPassTheSuite(t *testing.T) {
	var listed, tested []string
	for _, game := range catalog.Games() {
		listed = append(listed, strings.ReplaceAll(game.Info().ID, "_", ""))
	}
	folders, err := os.ReadDir("..")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if _, err := os.Stat(filepath.Join("..", folder.Name(), "testdata", "playthrough.txt")); err == nil {
			tested = append(tested, folder.Name())
		}
	}
	if slices.Sort(listed); !slices.Equal(listed, tested) {
		t.Errorf("the catalog lists %v, and the packages with a playthrough are %v; "+
			"a game needs its line in catalog.go, and one run of its suite with UPDATE_GOLDEN=1", listed, tested)
	}
}

// A game that lacks one of these lines compiles, and fails only when it is served.
// The file is read as text, since its Go package would bring gRPC into the engines.
func TestEachGameHasItsLineInEachOneof(t *testing.T) {
	const path = "proto/parlor/v1/games.proto"
	source, err := os.ReadFile(filepath.Join("..", "..", path))
	if err != nil {
		t.Fatal(err)
	}
	for _, game := range catalog.Games() {
		protoPackage := game.NewConfig().ProtoReflect().Descriptor().ParentFile().Package()
		for _, message := range []string{"Config", "Action", "View", "Event"} {
			if field := fmt.Sprintf("%s.%s %s =", protoPackage, message, game.Info().ID); !strings.Contains(string(source), field) {
				t.Errorf("the %s of %s lacks the field `%s …`; add it, and run make generate", message, path, field)
			}
		}
	}
}

// The linter sees only direct imports; this sees what they bring with them.
func TestEnginesDependOnNoNetworkStoreOrLogger(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "../...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	if !strings.Contains(string(output), " google.golang.org/protobuf/proto ") {
		t.Fatalf("go list missed the engines' dependencies: %s", output)
	}
	server := regexp.MustCompile(`^(google\.golang\.org/grpc|go\.uber\.org/zap|github\.com/parlor-games/parlor/(service|clients))(/|$)`)
	standard := regexp.MustCompile(`^(net|database/sql)(/|$)`)
	for line := range strings.Lines(string(output)) {
		names := strings.Fields(line)
		// esbuild's one package includes a web server, and QuickJS's C library includes sockets.
		runsScripts := strings.HasSuffix(names[0], "/engines/script")
		for _, name := range names[1:] {
			if server.MatchString(name) || standard.MatchString(name) && !runsScripts {
				t.Errorf("%s depends on %s", names[0], name)
			}
		}
	}
}
