package app

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli"
	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/script"
	"github.com/parlor-games/parlor/internal/verify"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func verifyCommand(games []*engines.Game) *cobra.Command {
	return &cobra.Command{
		Use:                "verify ID",
		Short:              "Replay a finished game, and check that it was fair",
		DisableFlagParsing: true, // the flags are parlor's
		Run: func(cmd *cobra.Command, args []string) {
			client := cli.Program{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Verify: verify.With(games...), VerifyScript: verifyScript}
			os.Exit(client.Run(cmd.Context(), append([]string{"verify"}, args...)))
		},
	}
}

func verifyScript(session *parlorv1.Session, history []*parlorv1.Step, folder string, fetch func() ([]byte, error)) error {
	code, err := findBundle(session.GetRulesDigest(), folder, fetch)
	if err != nil {
		return err
	}
	pool := script.NewPool(64 << 20)
	defer pool.Close()
	game, err := pool.Load(code)
	if err != nil {
		return err
	}
	return verify.With(game)(session, history)
}

// findBundle returns the bundle with a digest: of a script in the folder, or else from the server.
func findBundle(digest, folder string, fetch func() ([]byte, error)) ([]byte, error) {
	matches := func(code []byte) bool { return fmt.Sprintf("%x", sha256.Sum256(code)) == digest }
	if folder != "" {
		paths, err := script.Files(folder)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			if bundle, err := script.Build(path); err == nil && matches(bundle.Code) {
				return bundle.Code, nil
			}
		}
	}
	switch code, err := fetch(); {
	case err != nil:
		return nil, fmt.Errorf("give --games a folder that has the game's script as it was played, since the server did not give it: %w", err)
	case !matches(code):
		return nil, errors.New("the server gave another script than the one that the session names")
	default:
		return code, nil
	}
}
