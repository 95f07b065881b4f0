package engines

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Chance is all the randomness of one match, as any number of independent,
// named streams. It has no state: a stream starts afresh whenever it is asked
// for, so nothing that happens between two deals can change the second.
type Chance struct {
	key [sha256.Size]byte
}

// NewChance returns the chance that follows from a seed.
func NewChance(seed string) Chance {
	return Chance{key: sha256.Sum256([]byte(seed))}
}

// Stream returns the generator with the given name, such as ("deck", round).
// It is ChaCha8, so what it has shown tells nothing of the seed, of another
// stream or of its own next number.
func (c Chance) Stream(name string, numbers ...int) *rand.Rand {
	var buffer [128]byte
	input := append(buffer[:0], c.key[:]...)
	input = append(input, name...)
	input = append(input, 0) // so that no name can run on into its numbers
	for _, n := range numbers {
		input = binary.BigEndian.AppendUint64(input, uint64(n))
	}
	return rand.New(rand.NewChaCha8(sha256.Sum256(input)))
}
