"""Play Connect Four against a bot by minimax, without knowing its rules.

It needs a running server, at PARLOR_SERVER: python minimax.py --bot easy --games 10
"""

import argparse
from collections import Counter

import parlor
from parlor.search import Game, Position
from parlor.v1.lifecycle_pb2 import SeatResult


def values(game: Game, positions: list[Position], seat: int, depth: int) -> list[float]:
    """Return what each position is worth to a seat. A whole level of the tree is one batch."""
    if depth == 0:
        return [float(mean) for mean in game.playouts(positions, 8, seed=0)[:, seat - 1]]
    families = game.children(positions)
    below = iter(values(game, [child for each in families for child in each], seat, depth - 1))
    return [
        float(position.rewards[seat - 1]) * (1 + depth)  # the sooner a win comes, the better
        if position.over
        else (max if position.seat == seat else min)([next(below) for _ in children])
        for position, children in zip(positions, families, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bot", default="easy")
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--depth", type=int, default=3, help="how many moves to look ahead")
    parser.add_argument("--seed", help="makes the bot play the same games each time")
    args = parser.parse_args()

    results: Counter[str] = Counter()
    with parlor.Client() as client, Game("connect_four") as game:
        for number in range(args.games):
            seed = f"{args.seed}/{number}" if args.seed else None
            table = client.create("connect_four", opponent=args.bot, seed=seed)

            def choose(session: parlor.Session, table: parlor.Table = table) -> parlor.Action:
                seen = table.client.observe(session)
                now = game.position(seen.position)
                worth = values(game, now.children(), now.seat, args.depth - 1)
                return seen.actions[now.moves[worth.index(max(worth))]]

            results[SeatResult.Result.Name(table.play(choose).result)] += 1
    print(dict(results))


if __name__ == "__main__":
    main()
