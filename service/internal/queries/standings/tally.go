package standings

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/parlor-games/parlor/engines"
	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/queries/rating"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

// entrant is a player or a bot.
type entrant struct{ playerID, bot string }

// tally adds up sessions. Its size grows with the entrants and their pairings only.
type tally struct {
	sessions int32
	totals   map[entrant]*total
	results  *rating.Results[*total]
}

type total struct {
	row                     *parlorv1.Standing
	name                    rowName
	places, scores, squares float64
}

func newTally() *tally {
	return &tally{totals: make(map[entrant]*total), results: rating.NewResults[*total]()}
}

// add counts a finished session whose seats are all players' or bots'.
func (t *tally) add(s *storagev1.Session) {
	t.sessions++
	if !session.Played(s) {
		for i := range s.Seats {
			if total := t.totalOf(s, i); absent(s, i) {
				total.row.Unplayed++
			}
		}
		return
	}
	placings := judge(s)
	seats := make([]rating.Seat[*total], len(placings))
	for i, p := range placings {
		seats[i] = rating.Seat[*total]{Player: t.totalOf(s, i), Team: p.Team, Place: p.Place}
		seats[i].Player.add(p, timedOut(s, i))
	}
	// A game that everyone lost says nothing of who is stronger.
	if slices.ContainsFunc(placings, func(p engines.Placing) bool { return p.Result != engines.Loss }) {
		t.results.Add(seats)
	}
}

// totalOf returns the total of whoever has a seat, counted from 0, and notes their name.
func (t *tally) totalOf(s *storagev1.Session, i int) *total {
	e := entrant{s.Seats[i].PlayerId, s.Seats[i].Bot}
	found := t.totals[e]
	if found == nil {
		found = &total{row: &parlorv1.Standing{PlayerId: e.playerID, Bot: e.bot}}
		t.totals[e] = found
	}
	found.name.consider(s.Seats[i], s.Terms.CreateTime)
	return found
}

func (t *total) add(p engines.Placing, timedOut bool) {
	t.row.Games++
	switch p.Result {
	case engines.Win:
		t.row.Wins++
	case engines.Draw:
		t.row.Draws++
	default:
		t.row.Losses++
	}
	if timedOut {
		t.row.Timeouts++
	}
	score := float64(p.Score)
	t.places, t.scores, t.squares = t.places+float64(p.Place), t.scores+score, t.squares+score*score
}

// rows returns the standings, best first.
func (t *tally) rows() []*parlorv1.Standing {
	toTenths := func(x float64) *float64 { return new(math.Round(10*x) / 10) }
	for total, r := range t.results.Ratings() {
		total.row.Rating, total.row.RatingMargin = toTenths(r.Value), toTenths(r.Margin)
	}
	quantiles := make(map[int32]float64)
	var rows []*parlorv1.Standing
	for _, total := range t.totals {
		row, n := total.row, float64(total.row.Games)
		row.Name = total.name.text
		if n > 0 {
			row.MeanScore, row.MeanPlace = total.scores/n, total.places/n
		}
		if n > 1 {
			if quantiles[row.Games] == 0 {
				quantiles[row.Games] = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
			}
			variance := max(0, total.squares-total.scores*row.MeanScore) / (n - 1)
			row.ScoreMargin = new(quantiles[row.Games] * math.Sqrt(variance/n))
		}
		rows = append(rows, row)
	}
	rank(rows)
	return rows
}

// rank sorts rows, and numbers them from 1. Rows with equal results share the first one's rank.
func rank(rows []*parlorv1.Standing) {
	slices.SortFunc(rows, func(a, b *parlorv1.Standing) int {
		return cmp.Or(compareResults(a, b), strings.Compare(a.PlayerId, b.PlayerId), strings.Compare(a.Bot, b.Bot))
	})
	for i, row := range rows {
		if row.Rank = int32(i + 1); i > 0 && compareResults(rows[i-1], row) == 0 {
			row.Rank = rows[i-1].Rank
		}
	}
}

// compareResults is negative if a's results are the better ones.
func compareResults(a, b *parlorv1.Standing) int {
	return cmp.Or(
		cmp.Compare(ratingOrLowest(b), ratingOrLowest(a)),
		cmp.Compare(min(b.Games, 1), min(a.Games, 1)), // a row without a game has no means
		cmp.Compare(b.MeanScore, a.MeanScore),
		cmp.Compare(a.MeanPlace, b.MeanPlace),
		cmp.Compare(b.Games, a.Games),
		cmp.Compare(a.Unplayed, b.Unplayed),
	)
}

func ratingOrLowest(row *parlorv1.Standing) float64 {
	if row.Rating == nil {
		return math.Inf(-1)
	}
	return *row.Rating
}
