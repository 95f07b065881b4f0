package memory

import (
	"cmp"
	"math"

	"github.com/parlor-games/parlor/engines"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

// BuiltInMinds returns the minds of the bots "forgetful", "average" and "sharp",
// by name. The caller may change them.
func BuiltInMinds() map[string]*memoryv1.Mind {
	span := func(low, high float64) *memoryv1.Range { return &memoryv1.Range{Min: low, Max: high} }
	return map[string]*memoryv1.Mind{
		forgetfulBot: {Add: span(0.5, 2), Mult: span(1, 2), Sub: span(0.1, 0.4), Div: span(1.1, 1.5)},
		averageBot:   {Add: span(0.5, 4), Mult: span(1, 3), Sub: span(0.05, 0.25), Div: span(1.05, 1.3)},
		sharpBot:     {Add: span(2, 6), Mult: span(2, 4), Sub: span(0, 0.1), Div: span(1.02, 1.15)},
	}
}

// completeMind returns mind with the ranges of "average" for those it lacks, or
// refuses it as the given field.
func completeMind(mind *memoryv1.Mind, field string) (*memoryv1.Mind, error) {
	average := BuiltInMinds()[averageBot]
	complete := &memoryv1.Mind{
		Add:  cmp.Or(mind.GetAdd(), average.Add),
		Mult: cmp.Or(mind.GetMult(), average.Mult),
		Sub:  cmp.Or(mind.GetSub(), average.Sub),
		Div:  cmp.Or(mind.GetDiv(), average.Div),
	}
	err := cmp.Or(
		checkRange(complete.Add, field+".add"),
		checkRange(complete.Mult, field+".mult"),
		checkRange(complete.Sub, field+".sub"),
		checkRange(complete.Div, field+".div"),
	)
	if err == nil && complete.Div.Min == 0 {
		err = engines.InvalidConfig(field+".div", "starts at 0, which nothing can be divided by; start it above 0")
	}
	return complete, err
}

func checkRange(r *memoryv1.Range, field string) error {
	allowed := func(x float64) bool { return x >= 0 && x <= math.MaxFloat64 } // and so not NaN
	switch {
	case !allowed(r.Min) || !allowed(r.Max):
		return engines.InvalidConfig(field, "runs from %v to %v; both must be finite, and 0 or more", r.Min, r.Max)
	case r.Min > r.Max:
		return engines.InvalidConfig(field, "runs from %v down to %v; put the smaller number first", r.Min, r.Max)
	}
	return nil
}

// known reports whether a card is known to a mind that holds the value v for it.
func known(v float64) bool { return v > 1 }

// impress returns the value of a card once it has been turned. Each half of the random
// number luck picks one operand.
func impress(mind *memoryv1.Mind, v float64, luck uint64) float64 {
	// The sum is capped too, since infinity times a mult of 0 is not a number.
	return capped(capped(v+draw(mind.Add, luck)) * draw(mind.Mult, luck>>32))
}

// fade returns the value of a card once a turn has passed, with luck as for impress.
func fade(mind *memoryv1.Mind, v float64, luck uint64) float64 {
	if v -= draw(mind.Sub, luck); v <= 0 {
		return 0
	}
	return capped(v / draw(mind.Div, luck>>32))
}

// draw picks from a range by the low 32 bits of luck.
func draw(r *memoryv1.Range, luck uint64) float64 {
	return r.Min + (r.Max-r.Min)*(float64(uint32(luck))/(1<<32))
}

func capped(v float64) float64 {
	if v > math.MaxFloat64 {
		return math.MaxFloat64
	}
	return v
}
