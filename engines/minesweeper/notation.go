package minesweeper

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/internal/notation"
	pb "github.com/parlor-games/parlor/proto/parlor/minesweeper/v1"
)

var _ engines.Notation[*pb.Config, *pb.Action, *pb.View, *pb.Event] = rules{}

func (rules) Explain(config *pb.Config, _ int) string {
	return "Minesweeper. Uncover every cell without a mine; a mine loses. A number counts the mines in the 8 cells around it." +
		notation.If(config.GetOpening() == "", " The first cell is safe.") +
		notation.If(config.GetNoGuess(), " No guess is needed.")
}

func (rules) Syntax(config *pb.Config) string {
	return fmt.Sprintf("write a cell from A1 to %s%d to uncover it; flag A1, suspect A1 or clear A1 to mark it; "+
		"chord A1 to uncover around a fully flagged number", notation.Letters(int(config.GetColumns())), config.GetRows())
}

// verb is a kind of move: the words for it, and its action on a cell.
type verb struct {
	words  []string
	action func(cell string) *pb.Action
}

var verbs = []verb{
	{[]string{"uncover", "u", "open", "o", "dig", "reveal"}, uncovering},
	{[]string{"select", "s"}, func(cell string) *pb.Action {
		return &pb.Action{Kind: &pb.Action_Select{Select: &pb.Select{Cell: cell}}}
	}},
	{[]string{"chord", "c"}, func(cell string) *pb.Action {
		return &pb.Action{Kind: &pb.Action_Chord{Chord: &pb.Chord{Cell: cell}}}
	}},
	{[]string{"flag", "f", "mark", "m", "detected", "detect"}, marking(pb.Mark_DETECTED)},
	{[]string{"suspected", "suspect", "?"}, marking(pb.Mark_SUSPECTED)},
	{[]string{"clear", "unflag", "unmark"}, marking(pb.Mark_NONE)},
}

func uncovering(cell string) *pb.Action {
	return &pb.Action{Kind: &pb.Action_Uncover{Uncover: &pb.Uncover{Cell: cell}}}
}

func marking(marker pb.Mark_Marker) func(string) *pb.Action {
	return func(cell string) *pb.Action {
		return &pb.Action{Kind: &pb.Action_Mark{Mark: &pb.Mark{Cell: cell, Marker: marker}}}
	}
}

// Parse reads a cell, a verb before or after a cell, or a verb alone, which is
// for the selected cell.
func (rules) Parse(_ *pb.Config, words []string) (*pb.Action, bool) {
	for _, verb := range verbs {
		for _, word := range verb.words {
			if cell, ok := cellBeside(word, words); ok {
				return verb.action(cell), true
			}
		}
	}
	cell, ok := notation.Cell(words...)
	return uncovering(cell), ok
}

// cellBeside reads words that are verb and at most a cell. A verb of one letter
// must be a word of its own: "c a1" is a chord, and "ca1" is a cell.
func cellBeside(verb string, words []string) (cell string, ok bool) {
	text := notation.Join(words)
	if text == verb {
		return "", true
	}
	isLetter := len(verb) == 1 && verb != "?"
	if rest, found := strings.CutPrefix(text, verb); found && (!isLetter || words[0] == verb) {
		return notation.Cell(rest)
	}
	if rest, found := strings.CutSuffix(text, verb); found && (!isLetter || words[len(words)-1] == verb) {
		return notation.Cell(rest)
	}
	return "", false
}

var markerWords = map[pb.Mark_Marker]string{pb.Mark_DETECTED: "flag", pb.Mark_SUSPECTED: "suspect", pb.Mark_NONE: "clear"}

func (rules) Format(_ *pb.Config, action *pb.Action) string {
	write := func(verb, cell string) string { return strings.TrimSpace(verb + " " + notation.Address(cell)) }
	switch kind := action.GetKind().(type) {
	case *pb.Action_Uncover:
		return cmp.Or(notation.Address(kind.Uncover.GetCell()), "uncover")
	case *pb.Action_Select:
		return write("select", kind.Select.GetCell())
	case *pb.Action_Chord:
		return write("chord", kind.Chord.GetCell())
	case *pb.Action_Mark:
		return write(markerWords[kind.Mark.GetMarker()], kind.Mark.GetCell())
	}
	return ""
}

func (rules) Draw(config *pb.Config, view *pb.View, _ engines.Seat) string {
	legend := "# covered, F flagged, ? suspected"
	if view.ThreeBv != nil {
		legend += ", * mine, X blew up, ! wrong flag"
	}
	if config.GetColumns() > 26 {
		legend += "; read column names downwards"
	}
	facts := fmt.Sprintf("%d of %s not flagged, %d suspected, %s.", view.GetMinesLeft(), notation.Count(view.GetMines(), "mine"),
		view.GetSuspected(), notation.Count(view.GetUncoverActions(), "uncover"))
	if view.GetSelected() != "" {
		facts += " " + view.GetSelected() + " is selected."
	}
	if view.ThreeBv != nil {
		facts += fmt.Sprintf(" 3BV %d.", view.GetThreeBv())
	}
	facts += map[pb.View_State]string{pb.View_WON: " Cleared.", pb.View_LOST: " Lost."}[view.GetState()]
	return notation.Grid(view.GetRows(), notation.Letters) + "\n" + legend + "\n" + facts
}

func (rules) Narrate(_ *pb.Config, event *pb.Event) string {
	switch kind := event.GetKind().(type) {
	case *pb.Event_Selected:
		if kind.Selected.GetCell() == "" {
			return "{seat:1} selected nothing, since only a covered cell of the board can be selected."
		}
		return "{seat:1} selected " + kind.Selected.GetCell() + "."
	case *pb.Event_Marked:
		did := map[pb.Mark_Marker]string{pb.Mark_DETECTED: "flagged", pb.Mark_SUSPECTED: "suspected", pb.Mark_NONE: "cleared the mark on"}
		return fmt.Sprintf("{seat:1} %s %s.", did[kind.Marked.GetMarker()], kind.Marked.GetCell())
	case *pb.Event_Uncovered:
		cells := kind.Uncovered.GetCells()
		if len(cells) > 1 {
			return fmt.Sprintf("{seat:1} uncovered %s and %s.", cells[0], notation.Count(len(cells)-1, "more cell"))
		}
		return fmt.Sprintf("{seat:1} uncovered %s: %d.", cells[0], kind.Uncovered.GetNumbers()[0])
	case *pb.Event_Exploded:
		return "{seat:1} set off a mine at " + strings.Join(kind.Exploded.GetCells(), " and ") + "."
	case *pb.Event_Cleared:
		return "{seat:1} cleared the board."
	}
	return ""
}
