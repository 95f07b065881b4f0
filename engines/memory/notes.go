package memory

import (
	"fmt"

	"google.golang.org/protobuf/proto"

	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

func readNotes(t turn) (*memoryv1.Notes, error) {
	notes := &memoryv1.Notes{}
	if err := proto.Unmarshal(t.Notes, notes); err != nil {
		return nil, fmt.Errorf("decode notes: %w", err)
	}
	return notes, nil
}

// noteFaces writes down every face that the events of t show.
func noteFaces(notes *memoryv1.Notes, t turn) {
	if len(notes.Faces) == 0 {
		notes.Faces = make([]byte, len(t.View.Cards))
	}
	for _, event := range t.Events {
		switch turned := event.GetTurned(); {
		case turned != nil && notes.Faces[turned.Card-1] == 0:
			notes.Faces[turned.Card-1] = byte(turned.Face)
			notes.QuietCards = 0
		case turned != nil:
			notes.QuietCards++
		case event.GetMatched() != nil:
			notes.QuietCards = 0
		}
	}
}

// noteValues updates a mind's value for each card from the events of t.
func noteValues(notes *memoryv1.Notes, t turn, mind *memoryv1.Mind) {
	if len(notes.Values) == 0 {
		notes.Values = make([]float64, len(t.View.Cards))
	}
	for _, event := range t.Events {
		switch kind := event.Kind.(type) {
		case *memoryv1.Event_Turned:
			v := &notes.Values[kind.Turned.Card-1]
			*v = impress(mind, *v, t.Rand.Uint64())
		case *memoryv1.Event_Matched, *memoryv1.Event_Missed:
			for i, v := range notes.Values {
				notes.Values[i] = fade(mind, v, t.Rand.Uint64())
			}
		}
	}
}

// closedByKind is the closed cards, sorted by what turning one would do.
type closedByKind struct {
	// sure cards win a pair: between turns both cards of any known pair, and in
	// mid-turn the known mate of the open card.
	sure []int32
	// unknown cards might show anything that is not known to lie elsewhere.
	unknown []int32
	// spare cards are the other known ones.
	spare []int32
}

// sortCards sorts the closed cards, given the face that each is known to have, or 0.
func sortCards(view *memoryv1.View, knownFace func(card int32) byte) closedByKind {
	closed := closedCards(view)
	var copies [maxPairs + 1]int
	for _, card := range closed {
		copies[knownFace(card)]++
	}
	winsPair := func(face byte) bool { return copies[face] == 2 }
	if view.UpCard != 0 {
		winsPair = func(face byte) bool { return int32(face) == view.Cards[view.UpCard-1].Face }
	}

	var cards closedByKind
	for _, card := range closed {
		switch face := knownFace(card); {
		case face == 0:
			cards.unknown = append(cards.unknown, card)
		case winsPair(face):
			cards.sure = append(cards.sure, card)
		default:
			cards.spare = append(cards.spare, card)
		}
	}
	return cards
}
