package blackjack

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
	"github.com/parlor-games/parlor/engines/enginetest"
	pb "github.com/parlor-games/parlor/proto/parlor/blackjack/v1"
)

func TestPassesTheEngineSuite(t *testing.T) {
	enginetest.Suite[*pb.Config, *pb.State, *pb.Action]{
		Game: Game,
		Cases: []enginetest.Case[*pb.Config]{
			{Name: "Casino", Config: parseConfig(t, casino(`"maxRounds": 20, "surrender": true`))},
			{Name: "Simplified", Config: parseConfig(t, `{"maxRounds": 20}`)},
			{Name: "House", Config: parseConfig(t, house)},
			{Name: "CutCard", Config: parseConfig(t, casino(
				`"maxRounds": 30, "points": 100, "decks": 1, "penetration": 90, "dealerPeeks": false`,
				`"blackjackPays": "SIX_TO_FIVE", "resplitAces": true`))},
			{Name: "Limits", Config: parseConfig(t, casino(`"minRounds": 8, "maxRounds": 12, "minBet": 20, "maxBet": 60, "points": 150`))},
		},
		Arbitrary: arbitrary,
		Disguise:  disguise,
		Invariant: invariant,
	}.Run(t)
}

func arbitrary(_ *pb.Config, random *rand.Rand) *pb.Action {
	action := &pb.Action{Move: pb.Action_Move(random.IntN(12) - 1)}
	if action.Move == pb.Action_QUIT && random.IntN(4) > 0 {
		action.Move = pb.Action_DEAL // so that games last
	}
	if random.IntN(4) == 0 {
		action.Bet = new(random.Int32N(600) - 10)
	}
	return action
}

// disguise shuffles the cards that the move leaves unseen: those still in the
// shoe, and a hole card that stays down and would do the same at a peek.
func disguise(scene enginetest.Scene[*pb.Config, *pb.State, *pb.Action], random *rand.Rand) enginetest.Twin[*pb.State, *pb.Action] {
	before, after := scene.Before, scene.After
	twin := enginetest.Twin[*pb.State, *pb.Action]{Before: before, Action: scene.Action}
	drawn := cardsInPlay(after)
	if after.Round == before.Round {
		drawn -= cardsInPlay(before)
	}
	firstUnseen := int(before.Dealt) + drawn
	if firstUnseen >= len(before.Shoe) {
		return twin // the shoe ran out, so all of it was seen
	}
	twin.Reseed = true
	unseen := before.Shoe[firstUnseen:]
	random.Shuffle(len(unseen), func(i, j int) { unseen[i], unseen[j] = unseen[j], unseen[i] })

	if after.ActiveHand == 0 {
		return twin
	}
	peeked := scene.Config.GetDealerPeeks() && !after.InsuranceOffered
	if peeked && table.NewHand(recast[table.Card]([]byte{after.Dealer[0], unseen[0]}), false).Blackjack() {
		return twin
	}
	hole := int(before.Dealt) + 3
	if after.Round == before.Round {
		hole = slices.Index(before.Shoe[:before.Dealt], before.Dealer[1])
		before.Dealer[1] = unseen[0]
	}
	before.Shoe[hole], unseen[0] = unseen[0], before.Shoe[hole]
	return twin
}

func cardsInPlay(state *pb.State) int {
	cards := len(state.Dealer)
	for _, hand := range state.Hands {
		cards += len(hand.Cards)
	}
	return cards
}

// invariant demands whole decks, that the cards in play be the last ones dealt,
// and points that cover every stake.
func invariant(config *pb.Config, state *pb.State) error {
	t := load(config, state)
	var copies [table.DeckSize]int
	for _, card := range t.Shoe.Cards {
		copies[card]++
	}
	if i := slices.IndexFunc(copies[:], func(n int) bool { return n != t.Rules.Decks }); i >= 0 {
		return fmt.Errorf("%d decks have card %d %d times", t.Rules.Decks, i, copies[i])
	}
	if t.Points < 0 || t.Playing() && t.Free() < 0 {
		return fmt.Errorf("%d points do not cover the stakes", t.Points)
	}
	if !t.Playing() && t.Shoe.Dealt == 0 {
		return nil // the last round's cards are back in the shoe
	}
	inPlay := slices.Clone(t.Dealer.Cards)
	for _, hand := range t.Hands {
		inPlay = append(inPlay, hand.Cards...)
	}
	slices.Sort(inPlay)
	dealt := slices.Sorted(slices.Values(t.Shoe.Cards[t.Shoe.Dealt-len(inPlay) : t.Shoe.Dealt]))
	if !slices.Equal(inPlay, dealt) {
		return fmt.Errorf("the cards in play are %v, but those dealt last are %v", inPlay, dealt)
	}
	return nil
}
