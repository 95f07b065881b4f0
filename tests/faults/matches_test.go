package faults

import (
	"fmt"
	"strings"
	"testing"

	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// checkMatches: every stored session is a game full of players or of its filling bot, and every
// player has one seat, in the session that each of their answers named.
func checkMatches(told map[string][]string, sessions []*parlorv1.Session) error {
	sessionOf := make(map[string]string)
	for _, s := range sessions {
		for _, seat := range s.Seats {
			switch {
			case seat.Bot != "" && seat.Bot == s.FillBot:
				continue
			case told[seat.PlayerId] == nil:
				return fmt.Errorf("seat %d of %s has nobody who asked", seat.Number, s.Id)
			case sessionOf[seat.PlayerId] != "":
				return fmt.Errorf("%s sits twice, in %s and %s", seat.PlayerId, sessionOf[seat.PlayerId], s.Id)
			}
			sessionOf[seat.PlayerId] = s.Id
		}
		if s.Status == parlorv1.Session_WAITING {
			return fmt.Errorf("%s is %v", s.Id, s.Status)
		}
	}
	for player, ids := range told {
		for _, id := range ids {
			if id != sessionOf[player] {
				return fmt.Errorf("%s was sent to %s, but sits in %q", player, id, sessionOf[player])
			}
		}
	}
	return nil
}

func TestMatchCheckerCatchesDoctoredSeats(t *testing.T) {
	game := func(id, first, second string) *parlorv1.Session {
		return &parlorv1.Session{Id: id, Status: parlorv1.Session_ACTIVE, Seats: []*parlorv1.Seat{{PlayerId: first}, {PlayerId: second}}}
	}
	told := map[string][]string{"ann": {"a", "a"}, "bob": {"a"}, "cy": {"b"}, "di": {"b"}}
	a, b, waiting := game("a", "ann", "bob"), game("b", "di", "cy"), game("b", "cy", "di")
	waiting.Status = parlorv1.Session_WAITING
	if err := checkMatches(told, []*parlorv1.Session{a, b}); err != nil {
		t.Errorf("honest seats: %v", err)
	}
	for says, sessions := range map[string][]*parlorv1.Session{
		"ann sits twice":   {a, b, game("c", "ann", "cy")},
		"nobody who asked": {a, game("b", "cy", "")},
		"b is WAITING":     {a, waiting},
		`but sits in ""`:   {a},
		"was sent to":      {game("a", "ann", "cy"), game("b", "bob", "di")},
	} {
		if err := checkMatches(told, sessions); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("the checker says %v; want %q", err, says)
		}
	}
}
