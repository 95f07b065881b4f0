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
	response.Actions, response.Shape = Describe(id, spec)
	return response, nil
}

// Describe returns the actions and the shape as the API gives them.
func Describe(game string, spec *training.Spec) (actions []*parlorv1.Action, shape []int32) {
	for _, action := range spec.Actions {
		envelope := new(parlorv1.Action) // which stays empty for the action that waits
		if action != nil {
			envelope = wire.Wrap[*parlorv1.Action](game, action)
		}
		actions = append(actions, envelope)
	}
	for _, length := range spec.Shape {
		shape = append(shape, int32(length))
	}
	return actions, shape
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
