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
func (h *Host) Spec(config *parlorv1.Config) (*parlorv1.GetSpecResponse, error) {
	game, spec, err := h.readConfig(config, "config")
	if err != nil {
		return nil, err
	}
	id := game.Info().ID
	response := &parlorv1.GetSpecResponse{
		Config: wire.Wrap[*parlorv1.Config](id, spec.Config), Seats: int32(spec.Seats), High: spec.High, Meaning: spec.Meaning,
	}
	for _, action := range spec.Actions {
		response.Actions = append(response.Actions, wire.Wrap[*parlorv1.Action](id, action))
	}
	for _, length := range spec.Shape {
		response.Shape = append(response.Shape, int32(length))
	}
	return response, nil
}

// readConfig checks the config that a request has in the given field.
func (h *Host) readConfig(envelope *parlorv1.Config, field string) (*engines.Game, *training.Spec, error) {
	id, config := wire.Unwrap(envelope)
	var ids []string
	for _, game := range h.games {
		if game.Info().ID == id {
			spec, err := training.NewSpec(game, config)
			return game, spec, refusal.FromEngine(err, field, cmp.Or(wire.Field(id), "custom.value"))
		}
		ids = append(ids, game.Info().ID)
	}
	return nil, nil, &refusal.Error{
		Reason: engines.ReasonInvalidConfig, Field: field, Problem: "must name a game",
		Message: "config must name a game; the games are " + strings.Join(ids, ", "),
	}
}
