package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlor-games/parlor/clients/cli/internal/settings"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
)

// seating is who the flags put in the seats.
type seating struct {
	seats        []*parlorv1.SeatRequest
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
		seat := &parlorv1.SeatRequest{Invited: true}
		s.seats = append(s.seats, seat)
		return settings.SetText(&seat.PlayerId)(id)
	})
	flags.BoolVar(&s.watch, "watch", false, "take no seat yourself")
	flags.BoolVar(&s.alone, "alone", false, "add no bot that the game can do without")
	cmd.MarkFlagsMutuallyExclusive("watch", "name")
}

// fill returns a request for every seat.
func (s *seating) fill(offer *parlorv1.Game) []*parlorv1.SeatRequest {
	seats, size := s.seats, offer.GetDefaultSeats()
	if !s.watch && !slices.ContainsFunc(seats, isOurs) && len(seats) < int(offer.GetMaxSeats()) {
		seats = slices.Insert(seats, 0, &parlorv1.SeatRequest{})
	}
	if s.alone {
		size = offer.GetMinSeats()
	}
	for len(seats) < int(size) {
		seats = append(seats, &parlorv1.SeatRequest{Bot: offer.GetDefaultBot()})
	}
	return seats
}

// isOurs reports whether a seat is for a person at this screen.
func isOurs(seat *parlorv1.SeatRequest) bool {
	return !seat.GetOpen() && !seat.GetInvited() && seat.GetBot() == ""
}
