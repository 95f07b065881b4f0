package engines_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/parlor-games/parlor/engines"
	"github.com/parlor-games/parlor/engines/memory"
	memoryv1 "github.com/parlor-games/parlor/proto/parlor/memory/v1"
)

// A game of Memory, played without a server.
func Example() {
	config, err := memory.Game.Configure(&memoryv1.Config{Pairs: new(int32(2))}, engines.Table{})
	if err != nil {
		log.Fatal(err)
	}
	match, err := memory.Game.Start(engines.Setup{Config: config, Seats: 2, Seed: "example"})
	if err != nil {
		log.Fatal(err)
	}

	for _, card := range []int32{1, 1, 2, 1, 3, 2, 4} {
		seat := match.ToAct()[0]
		next, effect, err := match.Act(seat, &memoryv1.Action{Card: card})
		if refusal, ok := errors.AsType[*engines.Refusal](err); ok {
			fmt.Printf("%s: %s\n", refusal.Reason, refusal.Message)
			continue
		}
		match = next
		turned := effect.Events[0].Payload.(*memoryv1.Event).GetTurned()
		fmt.Printf("seat %d turns card %d and sees face %d\n", seat, turned.Card, turned.Face)
	}
	fmt.Println(match.Over(), match.Standings())
	// Output:
	// seat 1 turns card 1 and sees face 1
	// CARD_ALREADY_UP: card 1 is already up; turn another as your second card
	// seat 1 turns card 2 and sees face 2
	// seat 2 turns card 1 and sees face 1
	// seat 2 turns card 3 and sees face 1
	// seat 2 turns card 2 and sees face 2
	// seat 2 turns card 4 and sees face 2
	// true [{LOSS 0} {WIN 2}]
}

func ExampleMatch_PlayOut() {
	config, err := memory.Game.Configure(nil, engines.Table{HasBot: true})
	if err != nil {
		log.Fatal(err)
	}
	match, err := memory.Game.Start(engines.Setup{Config: config, Seats: 2, Seed: "example"})
	if err != nil {
		log.Fatal(err)
	}

	bots := []string{"forgetful", "best"}
	end, err := match.PlayOut(context.Background(), bots, nil)
	if err != nil {
		log.Fatal(err)
	}
	for i, standing := range end.Standings() {
		fmt.Printf("%s: %v\n", bots[i], standing.Result)
	}
	// Output:
	// forgetful: LOSS
	// best: WIN
}
