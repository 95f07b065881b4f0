package standings

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	storagev1 "github.com/parlor-games/parlor/proto/parlor/storage/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/queries/rating"
	"github.com/parlor-games/parlor/service/internal/referee/session"
)

// entrant is a player or a bot.
type entrant struct{ playerID, bot string }

func entrantIn(seat *storagev1.Seat) entrant { return entrant{seat.PlayerId, seat.Bot} }

func (e entrant) compare(other entrant) int {
	return cmp.Or(strings.Compare(e.playerID, other.playerID), strings.Compare(e.bot, other.bot))
}

// tally adds up sessions. Its size grows with the entrants and their pairings only.
type tally struct {
	sessions int32
	totals   map[entrant]*total
	// pairings have the lesser entrant first.
	pairings map[[2]*total]rating.Pairing
}

type total struct {
	entrant
	row             *parlorv1.Standing
	scores, squares float64
	// newest is when the session that gave the row its name was created.
	newest int64
}

func newTally() *tally {
	return &tally{totals: make(map[entrant]*total), pairings: make(map[[2]*total]rating.Pairing)}
}

// add counts a finished session whose seats are all players' or bots'.
func (t *tally) add(s *storagev1.Session) {
	t.sessions++
	results := judge(s)
	for i, seat := range s.Seats {
		total := t.totalOf(seat)
		if created := s.Terms.CreateTime; created > total.newest {
			total.row.Name, total.newest = seat.Name, created
		}
		if results == nil {
			total.row.Unplayed++
		} else {
			total.add(results[i])
		}
	}
	if len(results) == 2 {
		t.addPairing(t.totalOf(s.Seats[0]), t.totalOf(s.Seats[1]), results[0].Result, results[1].Result)
	}
}

// judge returns each seat's result as standings count it, or nil if the game was not
// played. It changes s. A player must gain nothing by stalling, or by leaving a solo game
// unfinished.
func judge(s *storagev1.Session) []*parlorv1.SeatResult {
	results := s.Outcome.Results
	if !session.Played(s) {
		return nil
	}
	var blameless []*parlorv1.SeatResult
	for _, result := range results {
		if slices.Contains(s.Stalled, result.Seat) {
			result.Result = parlorv1.SeatResult_LOSS
		} else if result.Result == parlorv1.SeatResult_NONE {
			result.Result, blameless = parlorv1.SeatResult_DRAW, append(blameless, result)
		}
	}
	if len(blameless) == 1 {
		blameless[0].Result = parlorv1.SeatResult_WIN
	}
	if len(results) == 1 && s.Outcome.Reason != parlorv1.Outcome_COMPLETED {
		results[0].Score = 0
	}
	return results
}

func (t *tally) totalOf(seat *storagev1.Seat) *total {
	e := entrantIn(seat)
	if t.totals[e] == nil {
		t.totals[e] = &total{entrant: e, row: &parlorv1.Standing{PlayerId: e.playerID, Bot: e.bot}}
	}
	return t.totals[e]
}

func (t *total) add(result *parlorv1.SeatResult) {
	t.row.Games++
	switch result.Result {
	case parlorv1.SeatResult_WIN:
		t.row.Wins++
	case parlorv1.SeatResult_DRAW:
		t.row.Draws++
	default:
		t.row.Losses++
	}
	score := float64(result.Score)
	t.scores, t.squares = t.scores+score, t.squares+score*score
}

func (t *tally) addPairing(a, b *total, resultA, resultB parlorv1.SeatResult_Result) {
	// A bot against itself, or a game that both lost, says nothing of who is stronger.
	if a == b || resultA == parlorv1.SeatResult_LOSS && resultB == parlorv1.SeatResult_LOSS {
		return
	}
	if a.compare(b.entrant) > 0 {
		a, b, resultA = b, a, resultB
	}
	p := t.pairings[[2]*total{a, b}]
	p.Games++
	switch resultA {
	case parlorv1.SeatResult_WIN:
		p.Points++
	case parlorv1.SeatResult_DRAW:
		p.Points += 0.5
	}
	t.pairings[[2]*total{a, b}] = p
}

// rows returns the standings, best first.
func (t *tally) rows() []*parlorv1.Standing {
	t.rate()
	quantiles := make(map[int32]float64)
	var rows []*parlorv1.Standing
	for _, total := range t.totals {
		row, n := total.row, float64(total.row.Games)
		if n > 0 {
			row.MeanScore = total.scores / n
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
	slices.SortFunc(rows, func(a, b *parlorv1.Standing) int {
		return cmp.Or(
			cmp.Compare(rank(b), rank(a)), cmp.Compare(b.MeanScore, a.MeanScore), int(b.Games-a.Games),
			entrant{a.PlayerId, a.Bot}.compare(entrant{b.PlayerId, b.Bot}),
		)
	})
	return rows
}

// rank puts those without a rating after all who have one.
func rank(row *parlorv1.Standing) float64 {
	if row.Rating == nil {
		return math.Inf(-1)
	}
	return *row.Rating
}

// rate fits the ratings. It sorts its input, so that not even the rounding depends on
// the order of the games.
func (t *tally) rate() {
	numbers := make(map[*total]int)
	for pair := range t.pairings {
		numbers[pair[0]], numbers[pair[1]] = 0, 0
	}
	rated := slices.SortedFunc(maps.Keys(numbers), func(a, b *total) int { return a.compare(b.entrant) })
	for i, total := range rated {
		numbers[total] = i
	}
	pairings := make([]rating.Pairing, 0, len(t.pairings))
	for pair, p := range t.pairings {
		p.A, p.B = numbers[pair[0]], numbers[pair[1]]
		pairings = append(pairings, p)
	}
	slices.SortFunc(pairings, func(p, q rating.Pairing) int { return cmp.Or(p.A-q.A, p.B-q.B) })

	toTenths := func(x float64) *float64 { return new(math.Round(10*x) / 10) }
	for i, r := range rating.Fit(len(rated), pairings) {
		rated[i].row.Rating, rated[i].row.RatingMargin = toTenths(r.Value), toTenths(r.Margin)
	}
}
