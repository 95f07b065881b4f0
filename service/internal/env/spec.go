package env

import (
	"cmp"
	"strings"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/training"
	"github.com/parlor-games/parlor/internal/wire"
	parlorv1 "github.com/parlor-games/parlor/proto/parlor/v1"
	"github.com/parlor-games/parlor/service/internal/base/refusal"
)

// Spec describes the actions and observations of a config.
func (h *Host) Spec(request *parlorv1.GetSpecRequest) (*parlorv1.GetSpecResponse, error) {
	game, spec, err := h.readSetup(request.Config, request.Seats, "")
	if err != nil {
		return nil, err
	}
	id := game.Info().ID
	response := &parlorv1.GetSpecResponse{
		Config: wire.Wrap[*parlorv1.Config](id, spec.Config), Seats: int32(spec.Seats), High: spec.High, Meaning: spec.Meaning,
	}
	for _, action := range spec.Actions {
		envelope := new(parlorv1.Action) // which stays empty for the action that waits
		if action != nil {
			envelope = wire.Wrap[*parlorv1.Action](id, action)
		}
		response.Actions = append(response.Actions, envelope)
	}
	for _, length := range spec.Shape {
		response.Shape = append(response.Shape, int32(length))
	}
	return response, nil
}

// readSetup checks the config and the seats of a request, whose paths begin with prefix.
func (h *Host) readSetup(envelope *parlorv1.Config, seats int32, prefix string) (*engines.Game, *training.Spec, error) {
	field := prefix + "config"
	id, config := wire.Unwrap(envelope)
	var ids []string
	for _, game := range h.games() {
		if info := game.Info(); info.ID == id {
			if seats != 0 && (int(seats) < info.MinSeats || int(seats) > info.MaxSeats) {
				return nil, nil, refusal.Invalid(prefix+"seats", "must be from %d to %d, not %d", info.MinSeats, info.MaxSeats, seats)
			}
			spec, err := training.NewSpec(game, config, int(seats))
			return game, spec, refusal.FromEngine(err, field, cmp.Or(wire.Field(id), "custom.value"))
		}
		ids = append(ids, game.Info().ID)
	}
	return nil, nil, &refusal.Error{
		Reason: engines.ReasonInvalidConfig, Field: field, Problem: "must name a game",
		Message: "config must name a game; the games are " + strings.Join(ids, ", "),
	}
}
