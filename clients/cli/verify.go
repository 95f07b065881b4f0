package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/wallet"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// verifier is [Program.Verify].
type verifier = func(*parlorv1.Session, []*parlorv1.Step) error

func verifyCommand(a *app, p Program) *cobra.Command {
	var commitment, folder string
	cmd := a.ofSession(&cobra.Command{
		Use:   "verify ID",
		Short: "Replay a finished game, and check that it was fair",
		Long: `Replay a finished game from its revealed seed, and check the seed's commitment,
every event, the final view and the outcome. If you played it here, also check
that the history is the game that you saw.

That proves that no card or mine moved after the commitment was given. It does
not prove how the seed was picked.`,
	}, func(ctx context.Context, id string) error {
		replay := func(session *parlorv1.Session, history []*parlorv1.Step) error {
			switch {
			case session.GetRulesDigest() == "":
				return p.Verify(session, history)
			case p.VerifyScript == nil:
				return errors.New("the game is a script, which this command cannot run; use parlord verify")
			}
			return p.VerifyScript(session, history, folder, func() ([]byte, error) {
				bundle, err := a.server.GetBundle(ctx, &parlorv1.GetBundleRequest{Digest: session.GetRulesDigest()})
				return bundle.GetCode(), err
			})
		}
		return verifySession(ctx, a, replay, id, strings.TrimSpace(commitment))
	})
	cmd.Flags().StringVar(&commitment, "commitment", "", "the `hash` that you noted during the game (default: the one that this command saved)")
	if p.VerifyScript != nil {
		cmd.Flags().StringVar(&folder, "games", "", "`folder` of scripts, to use before the server's copy of the game")
	}
	return cmd
}

func verifySession(ctx context.Context, a *app, replay verifier, id, noted string) error {
	session, err := a.server.Session(ctx, id, "")
	if err != nil {
		return err
	}
	if session.GetStatus() != parlorv1.Session_FINISHED {
		return errors.New("the game is not over, so its seed is still secret; verify it afterwards")
	}
	saved, err := a.server.Wallet.Commitment(id)
	seen, unread := a.server.Wallet.Seen(id)
	if err := errors.Join(err, unread); err != nil {
		return fmt.Errorf("read what was saved during the game: %w", err)
	}
	noted = cmp.Or(noted, saved)
	if noted != "" && !strings.EqualFold(noted, session.GetSeedCommitment()) {
		return fmt.Errorf("not verified: the commitment was %q during the game, but is now %q", noted, session.GetSeedCommitment())
	}

	var history []*parlorv1.Step
	for step, err := range a.server.History(ctx, id) {
		if err != nil {
			return err
		}
		if step.GetVersion() <= session.GetVersion() { // a restart may have come since
			history = append(history, step)
		}
	}
	if err := replay(session, history); err != nil {
		return fmt.Errorf("not verified: %w", err)
	}
	stepsSeen, err := wallet.CheckSeen(seen, history)
	if err != nil {
		return fmt.Errorf("not verified: %w", err)
	}

	if a.term.JSON {
		return json.NewEncoder(a.term.Stdout).Encode(map[string]any{
			"id": id, "verified": true, "steps": len(history), "stepsSeen": stepsSeen, "commitmentSaved": noted != "", "seedChosen": session.GetSeedChosen(),
		})
	}
	tick, warning := style.Green.Render("✓ "), style.Yellow.Render("! ")
	lines := []string{
		tick + "The revealed seed matches the commitment.",
		tick + fmt.Sprintf("All %d steps, the final view and the outcome follow from it.", len(history)),
		tick + "The commitment is the one saved before the seed was revealed.",
	}
	if noted == "" {
		lines[2] = warning + "No commitment was saved here during the game, so this shows only that\n" +
			"  the server's story is consistent. If you noted one, give --commitment."
	}
	if stepsSeen > 0 {
		lines = append(lines, tick+fmt.Sprintf("The history agrees with the %s seen here during the game.", style.Count(stepsSeen, "step")))
	} else {
		lines = append(lines, warning+"The game was not played here; check that parlor history tells it as it went.")
	}
	if session.GetSeedChosen() {
		lines = append(lines, warning+"The creator chose the seed, and so could know every secret of chance.")
	}
	return a.term.Println(style.Stack(lines...))
}
