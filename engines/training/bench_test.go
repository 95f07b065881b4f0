package training_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/engines/training"
)

// BenchmarkEnvStep plays legal actions at random, in as many games as a large run has.
func BenchmarkEnvStep(b *testing.B) {
	for _, game := range catalog.Games() {
		b.Run(game.Info().ID, func(b *testing.B) {
			spec, err := training.NewSpec(game, nil, 0)
			if err != nil {
				b.Fatal(err)
			}
			observation, rewards := make([]byte, len(spec.High)), make([]float64, spec.Seats)
			envs, masks := make([]*training.Env, 4096), make([][]byte, 4096)
			for i := range envs {
				masks[i] = make([]byte, len(spec.Actions))
				envs[i] = spec.NewEnv(training.Options{Seed: string(rune(i)), Observation: observation, Mask: masks[i]})
				if err := envs[i].Reset(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
			random := rand.New(rand.NewPCG(1, 2))
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 1) % len(envs) {
				action := random.IntN(len(masks[i]))
				if masks[i][action] == 0 {
					action = bytes.IndexByte(masks[i], 1)
				}
				ending, err := envs[i].Step(b.Context(), action, rewards)
				if err == nil && ending != training.NotEnded {
					err = envs[i].Reset(b.Context())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
