package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/engines/enginetest"
	"github.com/parlor-games/parlor/engines/script"
)

// testPoolBytes is enough for the few calls that a test makes at once.
const testPoolBytes = 128 << 20

func testCommand() *cobra.Command {
	var configs []string
	cmd := &cobra.Command{
		Use:   "test FILE",
		Short: "Check a game that is written in TypeScript or JavaScript",
		Long: `Check a game that is written in TypeScript or JavaScript.

It plays random games, and checks that they end and replay alike, that no state is
kept outside the state, that views and stories keep secrets, and that the board,
the bots and the hints work.`,
		Example: `  parlord test games/hearts.ts
  parlord test games/hearts.ts --config '{"target": 50}'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one file, as in: %s games/hearts.ts", cmd.CommandPath())
			}
			return testScript(&testReport{cmd.Context(), cmd.OutOrStdout()}, args[0], configs)
		},
	}
	cmd.Flags().StringArrayVar(&configs, "config", nil, "a config to play under beside the default, as `JSON`; may be repeated")
	return cmd
}

func testScript(report *testReport, path string, configTexts []string) error {
	var configs []any
	for _, text := range configTexts {
		var config map[string]any
		if err := json.Unmarshal([]byte(text), &config); err != nil {
			return fmt.Errorf("--config must be a JSON object: %w", err)
		}
		configs = append(configs, config)
	}
	bundle, err := script.Build(path)
	if err != nil {
		return err
	}
	pool := script.NewPool(testPoolBytes)
	defer pool.Close()
	game, err := pool.Load(bundle.Code)
	if err != nil {
		return err
	}

	// This goes first, since state that is kept outside would fail other checks without saying why.
	if err := pool.CheckIsolation(report.ctx, bundle.Code); err != nil {
		report.Errorf("%v", err)
		return fmt.Errorf("%s failed", path)
	}
	report.Logf("No state is kept outside the state")
	if !enginetest.Check(report, game, configs...) {
		return fmt.Errorf("%s failed", path)
	}
	fmt.Fprintf(report.out, "%s passed.\n", game.Info().Title)
	return nil
}

// testReport is an [enginetest.Reporter] that prints a line for each check.
type testReport struct {
	ctx context.Context
	out io.Writer
}

func (r *testReport) Context() context.Context          { return r.ctx }
func (*testReport) Helper()                             {}
func (r *testReport) Logf(format string, args ...any)   { r.print("ok  ", format, args) }
func (r *testReport) Errorf(format string, args ...any) { r.print("FAIL", format, args) }

func (r *testReport) print(verdict, format string, args []any) {
	fmt.Fprintf(r.out, "%s  %s\n", verdict, strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n      "))
}
