package odds

import (
	"sync"

	"github.com/parlor-games/parlor/engines/blackjack/internal/table"
)

// endings is the probability of each strength that the dealer may end with.
type endings [table.Blackjack + 1]float64

// dealerTree holds every set of cards that the dealer may draw to one up card
// without going bust.
//
// All orders of a set are equally likely, so it is enough to know how many of
// them the dealer's rule allows. That leaves some hundreds of sets in place of
// many thousands of sequences. Each set is a node whose parent lacks its
// highest card, so that its probability takes one multiplication.
type dealerTree []dealerNode

type dealerNode struct {
	parent   int32
	value    uint8 // of the card that the parent lacks
	copies   uint8 // how many of that value the parent has
	size     uint8
	strength uint8
	orders   float64 // the ways to end on this set; 0 if it only leads to others
}

// maxDealerDraws is reached by drawing aces and little else.
const maxDealerDraws = 12

// dealerTrees caches the trees without eviction: there are only 40.
var dealerTrees sync.Map

func dealerTreeFor(rules *table.Rules, up int) dealerTree {
	type key struct {
		rules table.Rules
		up    int
	}
	k := key{table.Rules{Variant: rules.Variant, DealerHitsSoft17: rules.DealerHitsSoft17}, up}
	tree, ok := dealerTrees.Load(k)
	if !ok {
		tree, _ = dealerTrees.LoadOrStore(k, growDealerTree(k.rules, up))
	}
	return tree.(dealerTree)
}

func growDealerTree(rules table.Rules, up int) dealerTree {
	tree := dealerTree{{}}
	index := map[Counts]int32{{}: 0}

	var node func(set Counts) int32
	node = func(set Counts) int32 {
		if i, ok := index[set]; ok {
			return i
		}
		rest, highest := set, table.Ten
		for rest[highest] == 0 {
			highest--
		}
		rest[highest]--
		parent := node(rest)
		index[set] = int32(len(tree))
		tree = append(tree, dealerNode{parent: parent, value: uint8(highest), copies: uint8(rest[highest]), size: tree[parent].size + 1})
		return index[set]
	}

	var draw func(dealer table.Tally, set Counts)
	draw = func(dealer table.Tally, set Counts) {
		if dealer.Bust() {
			return
		}
		if !rules.DealerDraws(dealer) {
			i := node(set)
			tree[i].strength = uint8(rules.Strength(dealer))
			tree[i].orders++
			return
		}
		for value := table.Ace; value <= table.Ten; value++ {
			more := set
			more[value]++
			draw(dealer.Add(value), more)
		}
	}
	draw(table.Tally{}.Add(up), Counts{})
	return tree
}

// endings draws the hole card and the rest from unseen. It uses ways as scratch space,
// which must be as long as the tree.
func (tree dealerTree) endings(unseen *Counts, ways []float64) endings {
	// oneSequence[n] is the probability of n particular cards in a row.
	oneSequence := [maxDealerDraws + 1]float64{1}
	for n, left := 1, unseen.size(); n < len(oneSequence) && left > 0; n, left = n+1, left-1 {
		oneSequence[n] = oneSequence[n-1] / float64(left)
	}

	var result endings
	ways[0] = 1
	for i := 1; i < len(tree); i++ {
		node := &tree[i]
		ways[i] = ways[node.parent] * float64(unseen[node.value]-int16(node.copies))
		result[node.strength] += ways[i] * node.orders * oneSequence[node.size]
	}

	result[table.Bust] = 1
	for _, probability := range result[table.Bust+1:] {
		result[table.Bust] -= probability
	}
	return result
}
