package training_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/catalog"
	"github.com/parlor-games/parlor/engines/training"
)

// FuzzPositions puts a right checksum on its input, which a fuzzer would never find. The position
// must be refused, or be a game that can go on, and whose own position gives the same game again.
func FuzzPositions(f *testing.F) {
	type table struct {
		env               *training.Env
		observation, mask []byte
		rewards           []float64
	}
	var tables []table
	for i, game := range catalog.Games() {
		spec, err := training.NewSpec(game, nil, 0)
		if err != nil {
			f.Fatal(err)
		}
		at := table{observation: make([]byte, len(spec.High)), mask: make([]byte, len(spec.Actions)), rewards: make([]float64, spec.Seats)}
		at.env = spec.NewEnv(training.Options{Seed: "seed", Positions: true, Observation: at.observation, Mask: at.mask})
		tables = append(tables, at)
		for step, ending := 0, training.Terminated; step < 8; step++ {
			if ending != training.NotEnded {
				err = at.env.Reset(f.Context())
			}
			position := at.env.Position()
			f.Add(uint8(i), position[:len(position)-crc32.Size])
			if err == nil {
				ending, err = at.env.Step(f.Context(), slices.Index(at.mask, 1), at.rewards)
			}
			if err != nil {
				f.Fatal(err)
			}
		}
	}
	f.Fuzz(func(t *testing.T, game uint8, data []byte) {
		at := tables[int(game)%len(tables)]
		err := at.env.Restart(t.Context(), training.Origin{Position: binary.BigEndian.AppendUint32(slices.Clip(data), crc32.ChecksumIEEE(data))})
		if _, refused := errors.AsType[training.PositionError](err); refused {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		position, seen := at.env.Position(), slices.Concat(at.observation, at.mask)
		if err := at.env.Restart(t.Context(), training.Origin{Position: position}); err != nil || !bytes.Equal(seen, slices.Concat(at.observation, at.mask)) {
			t.Fatalf("its own position %x gives another game, %v", position, err)
		}
		if ending, err := at.env.Step(t.Context(), slices.Index(at.mask, 1), at.rewards); err != nil || ending == training.Illegal {
			t.Fatalf("its first legal action gives the ending %d, %v", ending, err)
		}
	})
}
