package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/internal/gamename"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// A game is how one of the server's games looks, and what its prompts mean. A value serves one
// session, and may remember what its player chose.
type game interface {
	about() about
	// settings adds the game's flags to a command, and returns the config that they fill in.
	settings(cmd *cobra.Command) *parlorv1.Config

	// draw pictures the session's view.
	draw(s *scene) string
	// ask prompts the seat that is to act.
	ask(s *scene) string
	// restyle fits a sentence of the server's story to the picture, or gives "" to leave it out.
	restyle(s *scene, news string) string

	// complete turns a line, which may be blank, into moves for the server to read. It
	// adds what the prompt implied. A line that only changes the picture gives no move.
	complete(s *scene, line string) ([]string, error)
	// worth words the value that a hint gives an action.
	worth(s *scene, value float64) string
}

// verbatim is part of a game that passes lines and news on as they are.
type verbatim struct{}

func (verbatim) restyle(_ *scene, news string) string { return news }

//nolint:unparam // The signature is that of game.
func (verbatim) complete(_ *scene, line string) ([]string, error) { return asTyped(line), nil }

// asTyped makes one move of a line, unless it is blank.
func asTyped(line string) []string {
	if len(words(line)) == 0 {
		return nil
	}
	return []string{line}
}

// about describes a game, apart from any session.
type about struct {
	id, title string
	nicknames []string
	examples  []string   // of flags
	moves     [][]string // what to type, and what it does
	unit      string     // of the score, if it is worth showing
	private   bool       // whether people at one screen must not see each other's view
	// typeAhead, unless nil, reports whether a move means the same whatever the moves
	// before it showed, so that it may be typed before they are answered.
	typeAhead func(*scene) bool
	// mayQuit, unless nil, reports whether quit is a move just now.
	mayQuit func(*scene) bool
}

func games() []game {
	return []game{blackjack{}, connectFour{}, memory{}, minesweeper{}, &battleship{}}
}

// findGame takes a game's name as people type it.
func findGame(words ...string) (game, error) {
	name := strings.Join(words, " ")
	for _, game := range games() {
		about := game.about()
		for _, known := range append(about.nicknames, about.id) {
			if gamename.Means(squash(name), known) {
				return game, nil
			}
		}
	}
	return nil, unknownGame(name)
}

// gameOf returns the game with a server's id, to be played by text if it cannot be drawn.
func gameOf(id string) game {
	for _, game := range games() {
		if game.about().id == id {
			return game
		}
	}
	return textGame{id: scrub(id)}
}

func unknownGame(name string) error {
	if near := nearestGame(name); near != "" {
		return fmt.Errorf("there is no game %q; did you mean %s?", name, dashed(near))
	}
	return fmt.Errorf("there is no game %q; parlor games lists them", name)
}

// nearestGame returns the id of the game whose name is nearest to a misspelt one; "" if none is near.
func nearestGame(name string) string {
	typed := squash(name)
	for _, game := range games() {
		for _, known := range append(game.about().nicknames, game.about().id) {
			known = squash(known)
			near := strings.HasPrefix(known, typed) || levenshtein.ComputeDistance(typed, known) <= 2
			if near && typed != "" && len(known) > 4 { // any short word is near "c4"
				return game.about().id
			}
		}
	}
	return ""
}

func gameNames() []string {
	var names []string
	for _, game := range games() {
		names = append(names, dashed(game.about().id))
	}
	return names
}

// scene is a session as it is to be shown.
type scene struct {
	*parlorv1.Session
	text   *parlorv1.GetTextResponse // only for a [textGame], and not scrubbed
	seat   int32                     // the seat that it is shown to; 0 for a spectator
	alone  bool                      // whether that is the only seat at this screen, and so "you"
	colour bool
	width  int // of the console
	// playing is set during play, where a picture goes with the words, and not in a history.
	playing bool

	live   bool          // whether the picture can change with time
	age    time.Duration // since the last move was seen
	redraw time.Duration // how soon the picture will change by itself; 0 for never
}

// past reports whether the last move is at least d old. If not, the scene will be
// drawn again when it is.
func (s *scene) past(d time.Duration) bool {
	if s.age < d {
		s.redrawIn(d - s.age)
	}
	return s.age >= d
}

func (s *scene) redrawIn(d time.Duration) {
	if s.live && (s.redraw == 0 || d < s.redraw) {
		s.redraw = d
	}
}

func (s *scene) over() bool { return s.GetStatus() == parlorv1.Session_FINISHED }

func (s *scene) isYou(seat int32) bool { return s.alone && seat == s.seat }

// name returns what to call a seat at the start of a sentence.
func (s *scene) name(seat int32) string {
	if s.isYou(seat) {
		return "You"
	}
	name := at(s.GetSeats(), seat).GetName()
	if name == "" {
		return fmt.Sprintf("Seat %d", seat)
	}
	for _, other := range s.GetSeats() {
		shown := other.GetName()
		if s.isYou(other.GetNumber()) {
			shown = "You"
		}
		if strings.EqualFold(shown, name) && other.GetNumber() != seat {
			return fmt.Sprintf("%s (%d)", name, seat)
		}
	}
	return name
}

// nameWithin returns what to call a seat within a sentence.
func (s *scene) nameWithin(seat int32) string {
	if s.isYou(seat) {
		return "you"
	}
	return s.name(seat)
}

func (s *scene) names(seats []int32) string {
	var names []string
	for _, seat := range seats {
		names = append(names, s.name(seat))
	}
	return list(names, "and")
}

// at returns the nth of some items, counted from 1, or the zero value.
func at[T any](items []T, n int32) (item T) {
	if 1 <= n && int(n) <= len(items) {
		return items[n-1]
	}
	return item
}

// drawGrid draws rows of one character a cell, under column letters and beside row
// numbers. Each cell is two characters wide: paint gives its second, and the first
// points at the cell if it is the marked one.
func drawGrid(rows []string, marked string, paint func(cell address, content byte) string) string {
	if len(rows) == 0 {
		return ""
	}
	upper, lower := "  ", "  "
	for column := range len(rows[0]) {
		name := fmt.Sprintf("%2s", letters(column+1))
		upper, lower = upper+" "+name[:1], lower+" "+name[1:]
	}
	lines := []string{faint.Render(lower)}
	if strings.TrimSpace(upper) != "" {
		lines = []string{faint.Render(upper), faint.Render(lower)}
	}
	for r, row := range rows {
		var line strings.Builder
		line.WriteString(faint.Render(fmt.Sprintf("%2d", r+1)))
		for c := range len(row) {
			cell := address{c + 1, r + 1}
			if cell.String() == marked {
				line.WriteString(bold.Render("›"))
			} else {
				line.WriteByte(' ')
			}
			line.WriteString(paint(cell, row[c]))
		}
		lines = append(lines, line.String())
	}
	return stack(lines...)
}
