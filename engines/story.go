package engines

import (
	"regexp"
	"strconv"
	"strings"
)

// Sentence is part of a game's story. Its seats are references, so that a client can put in
// a name or "you".
type Sentence []Part

// Part is some words of a [Sentence] or, if Seat is set, a reference to that seat.
type Part struct {
	Text string
	Seat Seat
}

var seatReference = regexp.MustCompile(`\{seat:([1-9][0-9]?)\}`)

// ParseSentence reads text in which {seat:2} refers to seat 2.
func ParseSentence(text string) (sentence Sentence) {
	for text != "" {
		found := seatReference.FindStringSubmatchIndex(text)
		if found == nil {
			return append(sentence, Part{Text: text})
		}
		if found[0] > 0 {
			sentence = append(sentence, Part{Text: text[:found[0]]})
		}
		seat, _ := strconv.Atoi(text[found[2]:found[3]]) // the pattern lets only digits through
		sentence, text = append(sentence, Part{Seat: Seat(seat)}), text[found[1]:]
	}
	return sentence
}

// String calls the seats "Seat 1" and "Seat 2".
func (s Sentence) String() string {
	var text strings.Builder
	for _, part := range s {
		switch before := text.String(); {
		case part.Seat == 0:
			text.WriteString(part.Text)
		case before == "" || strings.HasSuffix(before, ". "):
			text.WriteString("Seat " + strconv.Itoa(int(part.Seat)))
		default:
			text.WriteString("seat " + strconv.Itoa(int(part.Seat)))
		}
	}
	return text.String()
}
