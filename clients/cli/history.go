package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/types/known/structpb"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

func (a *app) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "history ID",
		Short:             "Print every step of a game",
		Long:              "Print every step of a game, as a spectator may know it. Once the game is over, that is everything.",
		Args:              needsID,
		ValidArgsFunction: a.completeIDs,
		RunE: a.withID(func(ctx context.Context, id string) error {
			session, err := a.session(ctx, id, "")
			if err != nil {
				return err
			}
			var steps []*parlorv1.Step
			for step, err := range a.client.History(ctx, session.GetId()) {
				if err != nil {
					return err
				}
				steps = append(steps, step)
			}
			return a.printHistory(ctx, session, steps)
		}),
	}
}

func (a *app) printHistory(ctx context.Context, session *parlorv1.Session, steps []*parlorv1.Step) (err error) {
	var story []string
	if !a.json {
		if story, err = a.story(ctx, session.GetId(), "", steps); err != nil {
			return err
		}
	}
	game, s := gameOf(session.GetGame()), &scene{Session: scrubbed(session), colour: a.colour}
	for i, step := range steps {
		err := report(a, step, func(step *parlorv1.Step) string {
			margin := fmt.Sprintf("%4d  %s  ", step.GetVersion(), step.GetTime().AsTime().Local().Format(time.TimeOnly))
			return faint.Render(margin) + strings.Join(narrate(game, s, step, story[i]), "\n"+strings.Repeat(" ", len(margin)))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *app) verifyCommand() *cobra.Command {
	var commitment string
	cmd := &cobra.Command{
		Use:   "verify ID",
		Short: "Replay a finished game, and check that it was fair",
		Long: `Replay a finished game from its revealed seed, and check the seed's commitment,
every event, the final view and the outcome. If you played it here, also check
that the history is the game that you saw.

That proves that no card or mine moved after the commitment was given. It does
not prove how the seed was picked.`,
		Args:              needsID,
		ValidArgsFunction: a.completeIDs,
		RunE: a.withID(func(ctx context.Context, id string) error {
			return a.verify(ctx, id, strings.TrimSpace(commitment))
		}),
	}
	cmd.Flags().StringVar(&commitment, "commitment", "", "the `hash` that you noted during the game (default: the one that this command saved)")
	return cmd
}

func (a *app) verify(ctx context.Context, id, noted string) error {
	session, err := a.session(ctx, id, "")
	if err != nil {
		return err
	}
	if session.GetStatus() != parlorv1.Session_FINISHED {
		return errors.New("the game is not over, so its seed is still secret; verify it afterwards")
	}
	saved, seen, err := a.evidence(id)
	if err != nil {
		return fmt.Errorf("read what was saved during the game: %w", err)
	}
	noted = cmp.Or(noted, saved)
	if noted != "" && !strings.EqualFold(noted, session.GetSeedCommitment()) {
		return fmt.Errorf("not verified: the commitment was %q during the game, but is now %q", noted, session.GetSeedCommitment())
	}

	var history []*parlorv1.Step
	for step, err := range a.client.History(ctx, id) {
		if err != nil {
			return err
		}
		if step.GetVersion() <= session.GetVersion() { // a restart may have come since
			history = append(history, step)
		}
	}
	if err := a.Verify(session, history); err != nil {
		return fmt.Errorf("not verified: %w", err)
	}
	stepsSeen, err := checkSeen(seen, history)
	if err != nil {
		return fmt.Errorf("not verified: %w", err)
	}

	if a.json {
		return printJSON(a.Stdout, "", &structpb.Struct{Fields: map[string]*structpb.Value{
			"id":              structpb.NewStringValue(id),
			"verified":        structpb.NewBoolValue(true),
			"steps":           structpb.NewNumberValue(float64(len(history))),
			"stepsSeen":       structpb.NewNumberValue(float64(stepsSeen)),
			"commitmentSaved": structpb.NewBoolValue(noted != ""),
			"seedChosen":      structpb.NewBoolValue(session.GetSeedChosen()),
		}})
	}
	tick, warning := green.Render("✓ "), yellow.Render("! ")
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
		lines = append(lines, tick+fmt.Sprintf("The history agrees with the %s seen here during the game.", count(stepsSeen, "step")))
	} else {
		lines = append(lines, warning+"The game was not played here; check that parlor history tells it as it went.")
	}
	if session.GetSeedChosen() {
		lines = append(lines, warning+"The creator chose the seed, and so could know every secret of chance.")
	}
	return a.println(stack(lines...))
}

// evidence returns what was saved here while a session ran, if anything.
func (a *app) evidence(id string) (commitment string, seen []*parlorv1.Step, err error) {
	if w, noWallet := a.wallet(); noWallet == nil {
		if commitment, err = w.commitment(id); err == nil {
			seen, err = w.seen(id)
		}
	}
	return commitment, seen, err
}
