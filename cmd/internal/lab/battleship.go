package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/cmd/internal/output"
	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/battleship"
	"github.com/parlor-games/parlor/internal/cputime"
	battleshipv1 "github.com/parlor-games/parlor/proto/parlor/battleship/v1"
)

func battleshipShotsCommand() *cobra.Command {
	var (
		r       firingRange
		config  string
		workers int
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "battleship-shots [BOT]",
		Short: "Count the shots that a Battleship bot needs to sink a fleet",
		Long: `Count the shots that a Battleship bot needs to sink a fleet.

The bot, best unless another is named, fires at fleets placed by autoPlace until
each is sunk. An arena game cannot tell this, since it stops the loser early.
The same arguments always give the same shots, on any number of cores. Ctrl-C
reports the fleets sunk so far.`,
		Example: `  parlor-lab battleship-shots --fleets 10000
  parlor-lab battleship-shots hunter --config '{"announceSunk": false}' --json`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: botNames(battleship.Game, battleship.Game.NewConfig()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := r.setUp(append(args, "best")[0], config); err != nil {
				return err
			}
			bar := output.StartProgress(cmd.ErrOrStderr(), r.fleets, "fleets")
			var (
				shots sample
				times timings
			)
			err := runInOrder(cmd.Context(), workers, r.fleets, r.sink, func(shotTimes []time.Duration) {
				shots.add(float64(len(shotTimes)))
				for _, d := range shotTimes {
					times.add(d)
				}
				bar.Add(1)
			})
			bar.Clear()
			if err != nil && !errors.Is(err, context.Canceled) {
				return err
			}
			report := shotsReport{
				Bot: r.bot, Seed: r.seed, Fleets: shots.count, Interrupted: shots.count < r.fleets,
				Shots: shots.estimate(), Clock: cputime.Clock, ShotSeconds: times.summary(),
			}
			return errors.Join(report.write(cmd.OutOrStdout(), asJSON), err)
		},
	}
	flags := cmd.Flags()
	flags.IntVar(&r.fleets, "fleets", 1000, "how many fleets to sink")
	flags.StringVar(&r.seed, "seed", "shots", "any text; fleet N is placed with the seed SEED/N")
	flags.StringVar(&config, "config", "", "Battleship's config, as `JSON`")
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	addWorkersFlag(cmd, &workers)
	return cmd
}

// firingRange is a series of fleets for one bot to sink.
type firingRange struct {
	config *battleshipv1.Config
	bot    string
	fleets int
	seed   string
}

func (r *firingRange) setUp(botName, configText string) error {
	if r.fleets < 1 {
		return fmt.Errorf("--fleets is %d; it must be at least 1", r.fleets)
	}
	config, err := parseConfig(battleship.Game, configText)
	if err != nil {
		return fmt.Errorf("--config: %w", err)
	}
	bot, err := battleship.Game.FindBot(config, botName)
	r.config, r.bot = config.(*battleshipv1.Config), bot.Name
	r.config.Turns = battleshipv1.Config_ALTERNATE // which sink relies on
	return err
}

// sink lets the bot play game i, counted from 0, and returns how long it thought
// about each shot. The bot fires first and its opponent at all the water before
// any ship, so the bot always gets to finish.
func (r *firingRange) sink(ctx context.Context, i int) ([]time.Duration, error) {
	const gunner, target engines.Seat = 1, 2
	match, err := battleship.Game.Start(engines.Setup{Config: r.config, Seats: 2, Seed: fmt.Sprintf("%s/%d", r.seed, i+1)})
	if err != nil {
		return nil, err
	}
	for _, seat := range match.ToAct() {
		autoPlace := &battleshipv1.Action{Kind: &battleshipv1.Action_AutoPlace{AutoPlace: &battleshipv1.AutoPlace{}}}
		if match, _, err = match.Act(seat, autoPlace); err != nil {
			return nil, err
		}
	}
	replies := waterFirst(match.View(gunner).(*battleshipv1.View).Boards[gunner-1])

	var times []time.Duration
	player := engines.BotSeat{Seat: gunner, Bot: r.bot}
	for {
		before := cputime.Thread()
		shot, notes, err := match.Think(ctx, player)
		if err != nil {
			return nil, err
		}
		times = append(times, cputime.Thread()-before)
		after, effect, err := match.Act(gunner, shot)
		if err != nil || after.Over() {
			return times, err
		}
		player.Notes, player.Unread = notes, effect.Events
		if match, _, err = after.Act(target, replies[len(times)-1]); err != nil {
			return nil, err
		}
	}
}

// waterFirst returns a shot at every cell of an open board, those at ships last.
func waterFirst(board *battleshipv1.Board) []*battleshipv1.Action {
	var water, ships []*battleshipv1.Action
	for row, line := range board.Rows {
		for column, mark := range line {
			fire := &battleshipv1.Fire{Cell: fmt.Sprintf("%c%d", 'A'+column, row+1)}
			if action := (&battleshipv1.Action{Kind: &battleshipv1.Action_Fire{Fire: fire}}); mark == 'S' {
				ships = append(ships, action)
			} else {
				water = append(water, action)
			}
		}
	}
	return slices.Concat(water, ships)
}

// shotsReport is what --json prints.
type shotsReport struct {
	Bot         string        `json:"bot"`
	Seed        string        `json:"seed"`
	Fleets      int           `json:"fleets"`
	Interrupted bool          `json:"interrupted"`
	Shots       estimate      `json:"shots"`
	Clock       string        `json:"clock"`
	ShotSeconds timingSummary `json:"shotSeconds"`
}

func (r shotsReport) write(out io.Writer, asJSON bool) error {
	if asJSON {
		return output.WriteJSON(out, r)
	}
	_, err := fmt.Fprintf(out, "%s sank %d fleets, seed %q\n\nshots a fleet   %v at 95%% confidence\na shot takes    %v of %s time\n",
		r.Bot, r.Fleets, r.Seed, r.Shots, r.ShotSeconds, r.Clock)
	return err
}
