import { fromBoardgame } from "../adapter.js";
import { auction } from "./rules/auction.js";

export default fromBoardgame(auction, {
  id: "auction",
  rules: "First you may trade a point for 1 to 4 coins. Then four prizes are sold. Everyone bids in secret and pays, and each highest bid gets the prize's points.",
});
