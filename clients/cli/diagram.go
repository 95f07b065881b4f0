package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/parlor-games/parlor/clients/cli/internal/ordinal"
	"github.com/parlor-games/parlor/clients/cli/internal/parse"
	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	"github.com/parlor-games/parlor/clients/cli/internal/terminal"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// diagram is a request for a memory diagram, with the bot that it starts from and
// the ranges that differ from that bot's.
type diagram struct {
	a       *app
	console terminal.Console // nil without --edit
	request *parlorv1.DrawMemoryDiagramRequest
	bot     string
	changes *memoryv1.Mind
}

func diagramCommand(a *app) *cobra.Command {
	var edit bool
	d := diagram{a: a, request: &parlorv1.DrawMemoryDiagramRequest{}, changes: &memoryv1.Mind{}}
	builtIn := []string{"forgetful", "average", "sharp"}
	cmd := &cobra.Command{
		Use:   "diagram [BOT...]",
		Short: "Chart how long a Memory bot remembers a card",
		Long: `Chart how long a forgetful Memory bot remembers a card that it saw once.

Without arguments it charts each built-in bot. A range changes the named bot, or
"average". A mind that you like can play: parlor play memory --mind.`,
		Example:   "  parlor diagram\n  parlor diagram sharp --div 1.1-1.2 --cards 100000\n  parlor diagram --edit",
		ValidArgs: builtIn,
		RunE: a.online(func(ctx context.Context, bots []string) error {
			switch {
			case edit && len(bots) > 1:
				return errors.New("--edit takes one bot to start from")
			case len(bots) == 0 && (edit || proto.Size(d.changes) > 0):
				bots = []string{"average"}
			case len(bots) == 0:
				bots = builtIn
			}
			if d.bot = bots[0]; edit {
				return a.term.Converse(ctx, d.edit)
			}
			for i, bot := range bots {
				d.bot = bot
				chart, err := d.fetch(ctx)
				if err != nil {
					return err
				}
				gap := strings.Repeat("\n", min(i, 1))
				if err := terminal.Report(a.term, chart, func(chart *parlorv1.DrawMemoryDiagramResponse) string { return gap + d.draw(chart) }); err != nil {
					return err
				}
			}
			return nil
		}),
	}
	cmd.Flags().SortFlags = false
	for _, flag := range [][2]string{
		{"add", "what seeing a card adds"}, {"mult", "what seeing it then multiplies by"},
		{"sub", "what each turn subtracts"}, {"div", "what each turn then divides by"},
	} {
		cmd.Flags().Func(flag[0], "the `min-max` of "+flag[1], func(text string) error { return parse.SetRange(d.changes, flag[0], text) })
	}
	settings.Add(cmd, d.request, [][2]string{
		{"cards", "the accuracy: the `number` of cards to simulate (default 10000)"},
		{"seed", "fix all chance by this `text`"},
	})
	cmd.Flags().BoolVar(&edit, "edit", false, "read changes such as \"add 1 3\", and redraw after each")
	return cmd
}

func (d diagram) fetch(ctx context.Context) (*parlorv1.DrawMemoryDiagramResponse, error) {
	request := proto.CloneOf(d.request)
	request.Subject = &parlorv1.DrawMemoryDiagramRequest_Bot{Bot: d.bot}
	if proto.Size(d.changes) == 0 {
		return d.a.server.DrawMemoryDiagram(ctx, request)
	}
	// The smallest diagram is the way to learn a bot's ranges.
	base, err := d.a.server.DrawMemoryDiagram(ctx, &parlorv1.DrawMemoryDiagramRequest{Subject: request.Subject, Cards: new(int32(1))})
	if err != nil {
		return nil, err
	}
	mind := &memoryv1.Mind{}
	for name, field := range parse.Ranges(mind) {
		*field = cmp.Or(*parse.Ranges(d.changes)[name], *parse.Ranges(base.GetMind())[name])
	}
	request.Subject = &parlorv1.DrawMemoryDiagramRequest_Mind{Mind: mind}
	return d.a.server.DrawMemoryDiagram(ctx, request)
}

// edit redraws the diagram after each line. A change that is refused is dropped.
func (d diagram) edit(ctx context.Context, console terminal.Console) error {
	d.console = console
	d.a.server.Screen, _ = console.(*terminal.Screen)
	if err := d.show(ctx); err != nil {
		return err
	}
	for {
		var line terminal.Entry
		var more bool
		select {
		case line, more = <-d.console.Lines():
		case <-ctx.Done():
			return ctx.Err()
		}
		if !more || slices.Contains([]string{"quit", "q", "exit", "leave"}, parse.Squash(line.Text)) {
			return nil
		}
		d.console.Note("")
		changed, err := d.change(line.Text)
		if err = cmp.Or(line.Err, err); err == nil {
			err = changed.show(ctx)
		} else {
			err = refusal.InvalidRequest(err)
		}
		switch status.Code(err) {
		case codes.OK:
			d = changed
		case codes.Unknown, codes.InvalidArgument:
			d.console.Refuse(err)
		default:
			return err
		}
	}
}

func (d diagram) change(line string) (diagram, error) {
	d.request, d.changes = proto.CloneOf(d.request), proto.CloneOf(d.changes)
	said := parse.Words(strings.ReplaceAll(line, "=", " "))
	switch name := ordinal.At(said, 1); {
	case name == "":
	case name == "cards" || name == "accuracy":
		cards, ok := parse.Number(strings.Join(said[1:], ""))
		if !ok {
			return d, errors.New("give a number of cards, as in: cards 50000")
		}
		d.request.Cards = &cards
	case len(said) == 1 && parse.Ranges(d.changes)[name] == nil:
		d.bot, d.changes = name, &memoryv1.Mind{}
	default:
		return d, parse.SetRange(d.changes, name, strings.Join(said[1:], " "))
	}
	return d, nil
}

func (d diagram) show(ctx context.Context) error {
	chart, err := d.fetch(ctx)
	switch {
	case err != nil:
		return err
	case d.a.term.JSON:
		return terminal.PrintJSON(d.a.term.Stdout, "", chart)
	}
	d.console.Show(d.draw(chart), "Change a range (add 1 3), the accuracy (cards 50000) or the bot; or quit.")
	return nil
}

func (d diagram) draw(chart *parlorv1.DrawMemoryDiagramResponse) string {
	const mostBars, longest = 15, 50
	type bar struct {
		label string
		share float64
	}
	// The long thin tail goes into one bar, and the rest are grouped to fit a screen.
	shares, tail := chart.GetShares(), 0.0
	for len(shares) > 0 && tail+shares[len(shares)-1] < 0.001 {
		shares, tail = shares[:len(shares)-1], tail+shares[len(shares)-1]
	}
	bars := []bar{{"never knew it", chart.GetNeverRemembered()}}
	turn := 1
	for group := range slices.Chunk(shares, max(1, (len(shares)+mostBars-1)/mostBars)) {
		next := bar{label: style.Count(turn, "turn")}
		if len(group) > 1 {
			next.label = fmt.Sprintf("%d-%d turns", turn, turn+len(group)-1)
		}
		for _, share := range group {
			next.share += share
		}
		bars, turn = append(bars, next), turn+len(group)
	}
	if tail > 0 {
		bars = append(bars, bar{"longer", tail})
	}
	bars = append(bars, bar{"never forgot", chart.GetNeverForgotten()})

	title, mind := style.Scrub(d.bot), chart.GetMind()
	if proto.Size(d.changes) > 0 {
		title += ", changed"
	}
	lines := []string{
		style.Dotted(style.Bold.Render(title), "add "+rangeText(mind.GetAdd()), "mult "+rangeText(mind.GetMult()), "sub "+rangeText(mind.GetSub()), "div "+rangeText(mind.GetDiv())),
		style.Faint.Render("How long it remembers a card that it saw once:"),
	}
	tallest := slices.MaxFunc(bars, func(a, b bar) int { return cmp.Compare(a.share, b.share) }).share
	for _, bar := range bars {
		eighths := max(0, int(math.Round(8*longest*bar.share/max(tallest, 1e-9))))
		drawn := strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
		lines = append(lines, fmt.Sprintf("%15s %6s %s", bar.label, style.Percent(bar.share), style.Cyan.Render(drawn)))
	}
	return style.Stack(lines...)
}

func rangeText(r *memoryv1.Range) string { return fmt.Sprintf("%g-%g", r.GetMin(), r.GetMax()) }
