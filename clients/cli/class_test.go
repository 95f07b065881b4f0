package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/parlor-games/parlor/clients/goclient"
	connectfourv1 "github.com/parlor-games/parlor/proto/parlor/connectfour/v1"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// classList is as a German spreadsheet saves it.
const classList = "\ufeffAI 101, spring;;\r\n;;\r\nFirst name;Last name;Login\r\n" +
	"Zoë;Åberg;a\r\nBob;Ng;b\r\nCy;O'Neil;#1001\r\n;;\r\nDee;Roy;d\r\nÉva;Kis;e\r\nFay;Wu;f\r\n" +
	"Ray;Ses;raises\r\nIl;Legal;illegal\r\nSlo;Mo;slow\r\nAb;Sent;absent\r\n"

// exportedGame is a line of sessions --moves.
type exportedGame struct {
	Session struct {
		ID     string
		Config struct{ ConnectFour struct{ Opening string } }
		Seats  []struct {
			PlayerID string
			Resigned bool
		}
		Outcome struct{ Reason string }
	}
	Moves []struct {
		Seat int
		Text string
	}
}

// mark is what the test works out for a student.
type mark struct {
	wins, draws, losses, timeouts, score, moves, blunders int
	regret, points                                        float64
	opponents                                             []string
}

// The test replays the exported moves on a board of its own, and values them with its own solver.
func TestAClassGoesFromASpreadsheetToAGradeSheet(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	o, tokens := newOrganiser(t), filepath.Join(t.TempDir(), "tokens.csv")
	running := o.start(tournamentArgs(`cup --game c4 --settings {"rows":4,"columns":4,"connect":3} --players - --games 2 --parallel 18 ` +
		"--turn-limit 3s --wait-limit 7s --tokens " + tokens)...)
	running.say(classList)
	running.input.Close()
	running.expect(`web address followed by /standings\?game=connect_four&label=tournament%3Acup&ranked=true`)
	handedOut, err := os.ReadFile(tokens)
	if err != nil {
		t.Fatal(err)
	}
	var agents sync.WaitGroup
	t.Cleanup(agents.Wait)
	for i, student := range readCSV(t, string(handedOut))[1:10] {
		agents.Go(func() {
			if err := o.client.RunAgent(t.Context(), nil, classAgent(student[0], i), goclient.Token(student[1])); t.Context().Err() == nil {
				t.Errorf("%s stopped: %v", student[0], err)
			}
		})
	}
	running.expect("18 of 90 games are not played, since absent did not come")

	marks := map[string]*mark{}
	for _, student := range readCSV(t, string(handedOut))[1:] {
		marks[student[0]] = &mark{}
	}
	for line := range strings.Lines(o.succeeds("", "sessions", "--label", "tournament:cup", "--moves", "--json", keyFlag)) {
		var game exportedGame
		if err := json.Unmarshal([]byte(line), &game); err != nil {
			t.Fatal(err)
		}
		if game.Session.Outcome.Reason != "ABANDONED" {
			markGame(t, game, marks)
		}
	}
	if slow, raises, illegal := marks["slow"], marks["raises"], marks["illegal"]; slow.timeouts == 0 || raises.losses == 0 || illegal.losses == 0 {
		t.Errorf("the faulty agents have %+v, %+v and %+v", slow, raises, illegal)
	}

	sheet := readCSV(t, o.succeeds("", "standings", "cup", "--grades", "--csv", keyFlag))
	if len(sheet) != 11 || strings.Join(sheet[10], ",") != "10,absent,,Ab Sent,,,,0,0,0,0,0,18,0,,0" {
		t.Fatalf("the sheet is %q", sheet)
	}
	ratings := fitRatings(marks)
	for _, row := range sheet[1:10] {
		id, m, rank := row[1], marks[row[1]], 1
		for _, other := range ratings {
			if other > ratings[id]+0.1 {
				rank++
			}
		}
		want := fmt.Sprintf("%d 16 %d %d %d %d 0 %d %.4f %d", rank, m.wins, m.draws, m.losses, m.timeouts, m.moves, m.regret/float64(m.moves), m.blunders)
		if got := row[0] + " " + strings.Join(row[7:], " "); got != strings.Replace(want, "NaN", "", 1) {
			t.Errorf("%s has %s, want %s", id, got, want)
		}
		for column, want := range map[int]float64{4: ratings[id], 5: ratingMargin(id, marks, ratings), 6: float64(m.score) / 16} {
			if got, err := strconv.ParseFloat(row[column], 64); err != nil || math.Abs(got-want) > 0.1 {
				t.Errorf("%s has the %s %q, want %.2f", id, sheet[0][column], row[column], want)
			}
		}
		if !strings.Contains(classList, strings.Replace(row[3], " ", ";", 1)+";"+id+"\r") {
			t.Errorf("%s has the name %q", id, row[3])
		}
	}
}

// classAgent makes its first move in a game as anyone does, so that the faulty ones have grades too.
func classAgent(id string, style int) goclient.Agent {
	begun := map[string]bool{}
	return func(_ context.Context, session *parlorv1.Session) (*parlorv1.Action, error) {
		view := session.GetView().GetConnectFour()
		discs := 16 - strings.Count(strings.Join(view.GetRows(), ""), ".")
		column := view.GetOpenColumns()[(style+discs/2*(style/3))%len(view.GetOpenColumns())]
		switch begun[session.GetId()] = true; {
		case discs < 4:
		case id == "raises":
			panic("index out of range")
		case id == "illegal":
			column = 9
		case id == "slow" && len(begun) < 16:
			return nil, nil // thinking now would let its other invitations lapse
		case id == "slow":
			time.Sleep(time.Until(session.GetDeadline().AsTime()) + time.Second)
		}
		return &parlorv1.Action{Game: &parlorv1.Action_ConnectFour{ConnectFour: &connectfourv1.Action{Column: column}}}, nil
	}
}

func markGame(t *testing.T, game exportedGame, marks map[string]*mark) {
	seats, board := game.Session.Seats, smallBoard{}
	for _, column := range game.Session.Config.ConnectFour.Opening {
		board, _ = board.drop(int(column - '1'))
	}
	loser := -1
	for _, move := range game.Moves {
		column, err := strconv.Atoi(move.Text)
		if err != nil {
			t.Fatalf("%s has the move %q", game.Session.ID, move.Text)
		}
		m, best, value := marks[seats[move.Seat-1].PlayerID], board.value(), board.valueOf(column-1)
		m.moves, m.regret = m.moves+1, m.regret+float64(best-value)
		if max(-1, min(best, 1)) > max(-1, min(value, 1)) {
			m.blunders++
		}
		var won bool
		if board, won = board.drop(column - 1); won {
			loser, m.score = 2-move.Seat, m.score+1
		}
	}
	if loser < 0 && board.discs < 16 { // the seat to move gave up, or ran out of time
		if loser = board.discs % 2; game.Session.Outcome.Reason == "TIMED_OUT" {
			marks[seats[loser].PlayerID].timeouts++
		}
	}
	for i, seat := range seats {
		m := marks[seat.PlayerID]
		switch m.opponents = append(m.opponents, seats[1-i].PlayerID); loser {
		case i:
			m.losses++
		case -1:
			m.draws, m.points = m.draws+1, m.points+0.5
		default:
			m.wins, m.points = m.wins+1, m.points+1
		}
	}
}

// smallBoard has four columns of four cells, from the bottom up. Three in a line win.
type smallBoard struct {
	cells [4][4]int
	discs int
}

func (b smallBoard) drop(column int) (_ smallBoard, won bool) {
	row, disc := 0, b.discs%2+1
	for b.cells[column][row] != 0 {
		row++
	}
	b.cells[column][row], b.discs = disc, b.discs+1
	run := func(right, up int) (n int) {
		for c, r := column+right, row+up; min(c, r) >= 0 && max(c, r) < 4 && b.cells[c][r] == disc; c, r = c+right, r+up {
			n++
		}
		return n
	}
	return b, max(run(1, 0)+run(-1, 0), run(0, -1), run(1, 1)+run(-1, -1), run(1, -1)+run(-1, 1)) >= 2
}

var smallValues = map[smallBoard]int{}

// value is 0 for a draw, and otherwise one more than the discs that the winner has to spare.
func (b smallBoard) value() int {
	best, known := smallValues[b]
	if known || b.discs == 16 {
		return best
	}
	best = math.MinInt
	for column := range 4 {
		if b.cells[column][3] == 0 {
			best = max(best, b.valueOf(column))
		}
	}
	smallValues[b] = best
	return best
}

func (b smallBoard) valueOf(column int) int {
	next, won := b.drop(column)
	if won {
		return (17 - b.discs) / 2
	}
	return -next.value()
}

// The scale and the prior of docs/reference/standings.md.
const eloSlope, priorSpread = math.Ln10 / 400, 500.0

func winChance(rating, other float64) float64 { return 1 / (1 + math.Exp(eloSlope*(other-rating))) }

// fitRatings climbs the posterior in small steps.
func fitRatings(marks map[string]*mark) map[string]float64 {
	ratings := map[string]float64{}
	for id, m := range marks {
		if len(m.opponents) > 0 {
			ratings[id] = 1500
		}
	}
	for range 2000 {
		for id, rating := range ratings {
			surplus := marks[id].points
			for _, other := range marks[id].opponents {
				surplus -= winChance(rating, ratings[other])
			}
			ratings[id] += 5000 * (eloSlope*surplus - (rating-1500)/(priorSpread*priorSpread))
		}
	}
	return ratings
}

// ratingMargin is that of a rating's distance from the mean, by the posterior's curvature.
func ratingMargin(id string, marks map[string]*mark, ratings map[string]float64) float64 {
	contrast, solution := map[string]float64{id: 1}, map[string]float64{}
	for each := range ratings {
		contrast[each] -= 1 / float64(len(ratings))
	}
	for range 2000 {
		for each, rating := range ratings {
			sum, weights := contrast[each], 1/(priorSpread*priorSpread)
			for _, other := range marks[each].opponents {
				chance := winChance(rating, ratings[other])
				weight := eloSlope * eloSlope * chance * (1 - chance)
				sum, weights = sum+weight*solution[other], weights+weight
			}
			solution[each] = sum / weights
		}
	}
	var variance float64
	for each, x := range solution {
		variance += contrast[each] * x
	}
	return 1.96 * math.Sqrt(variance)
}
