package engines

import (
	"context"
	"math"

	"google.golang.org/protobuf/proto"
)

// Grader is a game that can say how good a move was. [Rules] may implement it.
type Grader[C, A, V, E proto.Message] interface {
	// GradeUnit names what values are counted in, such as "bets".
	GradeUnit(config C, seats int) string

	// Grade judges a legal action that advances the game, by what the seat knew
	// before it. A move that the game leaves out gets the zero Grade.
	//
	// Like a bot, it returns the notes that it wants at the seat's next grade, and is
	// then given only the events since; the grade must be the same as from all
	// events and no notes. Its effort is bounded by work done rather than by time;
	// if ctx ends first, it fails.
	Grade(ctx context.Context, turn Turn[C, V, E], action A) (grade Grade[A], notes []byte, err error)
}

// Grade compares a move with that of the game's strongest player.
type Grade[A proto.Message] struct {
	// Verdict is [NotGraded] for a move that has no grade; all else is then zero.
	Verdict Verdict
	// Value is what the move was worth to its seat; more is better.
	Value float64
	// BestAction is what the strongest player would do: the move itself, if that is
	// one of its choices.
	BestAction A
	// BestValue is what BestAction is worth. It is less than Value where the
	// strongest player weighs more than the unit measures.
	BestValue float64
	// Exact is false when values are estimates.
	Exact bool
}

// Regret is what the move gave away; never less than 0.
func (g Grade[A]) Regret() float64 { return roundValue(max(0, g.BestValue-g.Value)) }

// Judged returns the grade with the verdict that its regret earns: [Best] for
// none, [Mistake] and [Blunder] from the given regrets on, and else [Inaccuracy].
// It first rounds the values to nine decimals, so that the last bits of floating
// point, which differ between processors, do not show.
func (g Grade[A]) Judged(mistake, blunder float64) Grade[A] {
	g.Value, g.BestValue = roundValue(g.Value), roundValue(g.BestValue)
	switch regret := g.Regret(); {
	case regret >= blunder:
		g.Verdict = Blunder
	case regret >= mistake:
		g.Verdict = Mistake
	case regret > 0:
		g.Verdict = Inaccuracy
	default:
		g.Verdict = Best
	}
	return g
}

func roundValue(value float64) float64 {
	if rounded := math.Round(value*1e9) / 1e9; rounded != 0 {
		return rounded
	}
	return 0 // and never -0, which JSON would show
}

// Verdict sums up a grade.
type Verdict int

// The verdicts, from good to bad.
const (
	NotGraded Verdict = iota
	Best
	Inaccuracy
	Mistake
	Blunder
)

// String returns the verdict as the API names it.
func (v Verdict) String() string {
	return [...]string{NotGraded: "NONE", Best: "BEST", Inaccuracy: "INACCURACY", Mistake: "MISTAKE", Blunder: "BLUNDER"}[v]
}

// History is the events of one match so far, with the grader's notes on them, so that
// grading a whole match reads each event once for each seat. The zero value is that of a
// new match. It is not safe for concurrent use.
type History struct {
	events []Event[proto.Message]
	read   map[Seat]bookmark
}

// bookmark is how many events the grader has read for a seat, and its notes on them.
type bookmark struct {
	events int
	notes  []byte
}

// Add appends the events of a move, graded or not.
func (h *History) Add(events ...Event[proto.Message]) { h.events = append(h.events, events...) }

// GradeUnit names what the values of grades are counted in; empty if the game is
// no [Grader].
func (m Match) GradeUnit() string { return m.game.rules.(anyGrader).GradeUnit(m.config, m.seats) }

// Grade judges an action of seat without playing it. An action that only
// rearranges is [NotGraded], as is any in a game that is no [Grader].
//
// History must have the events that led to the match: all of them, or the latest
// as for [Match.Hint]. Moves may be skipped, so a review can start anywhere. If ctx
// ends first, Grade fails, leaves history as it was, and can be called again.
func (m Match) Grade(ctx context.Context, seat Seat, action proto.Message, history *History) (Grade[proto.Message], error) {
	var none Grade[proto.Message]
	if err := ctx.Err(); err != nil {
		return none, err
	}
	if _, effect, err := m.Act(seat, action); err != nil || effect.Rearranged {
		return none, err
	}

	// The match's own Chance is not used, because a grade must depend on nothing that is secret.
	mark := history.read[seat]
	turn := m.turn(seat, history.events[mark.events:], NewChance("").Stream("grade"))
	turn.Notes = mark.notes
	grade, notes, err := m.game.rules.(anyGrader).Grade(ctx, turn, clone(action))
	if err != nil {
		return none, m.locate(err)
	}
	if grade.Verdict != NotGraded && !grade.BestAction.ProtoReflect().IsValid() {
		return none, m.fault("a grade has no best action")
	}
	if history.read == nil {
		history.read = map[Seat]bookmark{}
	}
	history.read[seat] = bookmark{events: len(history.events), notes: notes}
	return grade, nil
}

type anyGrader = Grader[message, message, message, message]

func (e erased[C, S, A, V, E]) GradeUnit(config message, seats int) string {
	if grader, ok := e.rules.(Grader[C, A, V, E]); ok {
		return grader.GradeUnit(config.(C), seats)
	}
	return ""
}

func (e erased[C, S, A, V, E]) Grade(ctx context.Context, turn anyTurn, action message) (Grade[message], []byte, error) {
	grader, ok := e.rules.(Grader[C, A, V, E])
	if !ok {
		return Grade[message]{}, nil, nil
	}
	g, notes, err := grader.Grade(ctx, e.typed(turn), action.(A))
	if g.Verdict == NotGraded {
		return Grade[message]{}, notes, err
	}
	return Grade[message]{Verdict: g.Verdict, Value: g.Value, BestAction: g.BestAction, BestValue: g.BestValue, Exact: g.Exact}, notes, err
}
