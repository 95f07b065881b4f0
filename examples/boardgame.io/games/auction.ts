import { fromBoardgame } from "../adapter.js";
import { auction } from "./rules/auction.js";

export default fromBoardgame(auction, {
  id: "auction",
  rules: "First you may trade a point for 1 to 4 coins. Then four prizes are sold. Everyone bids in secret and pays, and each highest bid gets the prize's points.",

  // This is optional. It fills in what playerView hides, so that the bots can search and `parlord test` can look for leaks.
  guess({ G, ctx, plugins }, _, random) {
    const deck = random.shuffle([2, 3, 4, 5].filter((prize) => prize !== G.prize)).slice(0, G.deck.length);
    const bidders = ctx.playOrder.filter((player) => ctx.activePlayers && !(player in ctx.activePlayers));
    const bids = Object.fromEntries(bidders.map((player) => [player, G.bids[player] ?? random.int(G.coins[player] + 1)]));
    return { G: { ...G, deck, bids }, ctx, plugins };
  },
});
