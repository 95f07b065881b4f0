package loadlab

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/parlor-games/parlor/cmd/internal/load"
)

const mebibyte = 1 << 20

// costFigure is one column of a table of costs.
type costFigure struct {
	heading, jsonName string
	format            string
	unit              float64
	// ranged figures show their range over the rounds.
	ranged bool
	of     func(load.Cost) float64
}

var costFigures = []costFigure{
	{"moves/s", "movesPerSecond", "%.0f", 1, true, func(c load.Cost) float64 { return c.MovesPerSecond }},
	{"p50 ms", "p50Millis", "%.2f", 1, false, func(c load.Cost) float64 { return c.P50Millis }},
	{"p99 ms", "p99Millis", "%.2f", 1, true, func(c load.Cost) float64 { return c.P99Millis }},
	{"CPU µs/move", "cpuMicros", "%.1f", 1, true, func(c load.Cost) float64 { return c.CPUMicros }},
	{"of it database", "databaseCpuMicros", "%.1f", 1, false, func(c load.Cost) float64 { return c.DatabaseCPUMicros }},
	{"driver µs/move", "driverCpuMicros", "%.1f", 1, false, func(c load.Cost) float64 { return c.DriverCPUMicros }},
	{"peak MiB", "peakBytes", "%.0f", mebibyte, false, func(c load.Cost) float64 { return c.PeakBytes }},
}

func costHeadings() []string {
	headings := []string{""}
	for _, figure := range costFigures {
		headings = append(headings, figure.heading)
	}
	return headings
}

func costRow(name string, rounds ...load.Cost) []string {
	row := []string{name}
	for _, figure := range costFigures {
		s := spreadOf(len(rounds), func(i int) float64 { return figure.of(rounds[i]) / figure.unit })
		row = append(row, s.text(figure.format, figure.ranged))
	}
	return row
}

// spread is a figure over several rounds.
type spread struct {
	Median float64 `json:"median"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

func spreadOf(n int, figure func(round int) float64) spread {
	values := make([]float64, n)
	for i := range values {
		values[i] = figure(i)
	}
	slices.Sort(values)
	return spread{Median: (values[(n-1)/2] + values[n/2]) / 2, Low: values[0], High: values[n-1]}
}

func (s spread) text(format string, ranged bool) string {
	if ranged && s.Low != s.High {
		return fmt.Sprintf(format+" ("+format+"–"+format+")", s.Median, s.Low, s.High)
	}
	return fmt.Sprintf(format, s.Median)
}

// cpuRatio compares the CPU time of a move. It is 0 where that cannot be measured.
func cpuRatio(cost, base load.Cost) float64 {
	if base.CPUMicros == 0 {
		return 0
	}
	return cost.CPUMicros / base.CPUMicros
}

// cpuRatios compares each round with the same round of base.
func cpuRatios(rounds, base []load.Cost) spread {
	return spreadOf(len(rounds), func(i int) float64 { return cpuRatio(rounds[i], base[i]) })
}

// overColyseus compares each of an entrant's rounds with the same round of the durable
// Colyseus. It is nil if that took no part.
func (c *comparison) overColyseus(e *entrant) *spread {
	if c.colyseus.Dir == "" {
		return nil
	}
	return new(cpuRatios(e.Rounds, c.entrants[0].Rounds))
}

func (c *comparison) report() any {
	for _, e := range c.entrants {
		e.Median, e.CPURatio = make(map[string]float64), c.overColyseus(e)
		for _, figure := range costFigures {
			e.Median[figure.jsonName] = spreadOf(len(e.Rounds), func(i int) float64 { return figure.of(e.Rounds[i]) }).Median
		}
	}
	return map[string]any{"games": c.workload.Games, "seconds": c.workload.Duration.Seconds(), "results": c.entrants}
}

func (c *comparison) table() [][]string {
	rows := [][]string{costHeadings()}
	if c.colyseus.Dir != "" {
		rows[0] = append(rows[0], "CPU ÷ durable Colyseus")
	}
	for _, e := range c.entrants {
		row := costRow(e.Name, e.Rounds...)
		if ratio := c.overColyseus(e); ratio != nil {
			row = append(row, ratio.text("%.2f", true))
		}
		rows = append(rows, row)
	}
	return rows
}

// writeLoadTable aligns the rows. One with a single cell is a line of text.
func writeLoadTable(out io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}
