package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/refusal"
	"github.com/parlor-games/parlor/clients/cli/internal/style"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// seating is who the flags put in the seats.
type seating struct {
	seats        []*parlorv1.SeatRequest
	size         int32 // 0 for the game's usual number
	watch, alone bool
}

func (s *seating) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Func("name", "seat a person of this `name` at this screen; repeat it for several", func(name string) error {
		s.seats = append(s.seats, &parlorv1.SeatRequest{Name: name})
		return nil
	})
	flags.Func("bot", "seat this `bot`; parlor games lists them", func(bot string) error {
		if strings.TrimSpace(bot) == "" {
			return errors.New("name a bot")
		}
		s.seats = append(s.seats, &parlorv1.SeatRequest{Bot: bot})
		return nil
	})
	flags.BoolFunc("open", "leave a seat open, and print an invitation to it", func(value string) error {
		if value != "true" {
			return errors.New("give --open once for each open seat, without a value")
		}
		s.seats = append(s.seats, &parlorv1.SeatRequest{Open: true})
		return nil
	})
	flags.Func("invite", "keep a seat for the player with this `id`; needs the API key", func(id string) error {
		s.seats = append(s.seats, &parlorv1.SeatRequest{PlayerId: id, Invited: true})
		return nil
	})
	flags.Int32Var(&s.size, "seats", 0, "the `number` of seats, for a match or for the default bot to fill")
	flags.BoolVar(&s.watch, "watch", false, "take no seat yourself")
	flags.BoolVar(&s.alone, "alone", false, "add no bot that the game can do without")
	cmd.MarkFlagsMutuallyExclusive("watch", "name")
	cmd.MarkFlagsMutuallyExclusive("seats", "alone")
}

// fill returns a request for every seat.
func (s *seating) fill(offer *parlorv1.Game) ([]*parlorv1.SeatRequest, error) {
	seats, size, most := s.seats, cmp.Or(s.size, offer.GetDefaultSeats()), cmp.Or(s.size, offer.GetMaxSeats())
	switch {
	case size < offer.GetMinSeats(), max(int(size), len(seats)) > int(offer.GetMaxSeats()):
		return nil, refusal.InvalidRequest(fmt.Errorf("%s has %s", offer.GetTitle(), seatRange(offer)))
	case len(seats) > int(most):
		return nil, refusal.InvalidRequest(fmt.Errorf("--seats is %d, but the other flags fill %d", most, len(seats)))
	case !s.watch && !slices.ContainsFunc(seats, isOurs) && len(seats) < int(most):
		seats = slices.Insert(seats, 0, &parlorv1.SeatRequest{})
	}
	if s.alone {
		size = offer.GetMinSeats()
	}
	for len(seats) < int(size) {
		seats = append(seats, &parlorv1.SeatRequest{Bot: offer.GetDefaultBot()})
	}
	return seats, nil
}

// seatRange gives "2 seats" or "1 to 6 seats".
func seatRange(game *parlorv1.Game) string {
	if game.GetMinSeats() == game.GetMaxSeats() {
		return style.Count(game.GetMaxSeats(), "seat")
	}
	return fmt.Sprintf("%d to %d seats", game.GetMinSeats(), game.GetMaxSeats())
}

// isOurs reports whether a seat is for a person at this screen.
func isOurs(seat *parlorv1.SeatRequest) bool {
	return !seat.GetOpen() && !seat.GetInvited() && seat.GetBot() == ""
}
