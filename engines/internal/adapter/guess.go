package adapter

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/parlor-games/parlor/engines"
	pb "github.com/parlor-games/parlor/proto/parlor/custom/v1"
)

func (r *rules) Guess(_ object, stored *pb.State, seat engines.Seat, random *rand.Rand) (*pb.State, error) {
	if !r.has.Guess {
		return nil, nil
	}
	view := viewIn(stored, engines.Viewer{Seat: seat})
	return ask(r, input{method: "guess", seat: int(seat), data: string(view), seed: random.Uint64()}, func() (*pb.State, error) {
		guessed, err := r.guess(view, int(seat), random)
		if err != nil {
			return nil, err
		}
		return r.store(guessed, len(stored.Scores), int(stored.Moves))
	})
}

// guess returns a guess that agrees with its view. Call it under a guard.
func (r *rules) guess(view []byte, seat int, random *rand.Rand) (Position, error) {
	guessed, err := r.front.Guess(view, seat, random)
	if err != nil {
		return guessed, err
	}
	if len(guessed.Scores) < seat {
		return guessed, fmt.Errorf("the method Guess returned a state with %d scores, and so none for seat %d", len(guessed.Scores), seat)
	}
	// The error has no values, since they may be secrets and it goes to a log.
	if path, differs := difference(decodeValue(view), decodeValue(guessed.Views[seat])); differs {
		return guessed, fmt.Errorf("the method Guess contradicts the view of seat %d: the guessed state gives another view%.200s", seat, path)
	}
	return guessed, nil
}

// difference returns the path to the first place where two values differ. Go code makes nil and
// empty lists alike, so it takes them to be the same.
func difference(a, b *structpb.Value) (path string, differs bool) {
	as, bs := a.GetListValue().GetValues(), b.GetListValue().GetValues()
	af, bf := a.GetStructValue().GetFields(), b.GetStructValue().GetFields()
	if len(as) != len(bs) || (isScalar(a) || isScalar(b)) && !proto.Equal(a, b) {
		return "", true
	}
	for i := range as {
		if path, differs := difference(as[i], bs[i]); differs {
			return fmt.Sprintf("[%d]%s", i, path), true
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(af)), maps.Keys(bf))))) {
		if path, differs := difference(af[name], bf[name]); differs {
			return "." + name + path, true
		}
	}
	return "", false
}

func isScalar(value *structpb.Value) bool {
	switch value.GetKind().(type) {
	case *structpb.Value_BoolValue, *structpb.Value_NumberValue, *structpb.Value_StringValue:
		return true
	}
	return false
}
