"""An agent that plays any Parlor game against a bot. Make `choose` smarter."""

import argparse
import json
import random
import sys
from collections import Counter

import parlor
from parlor import Action, Session
from parlor.v1.games_pb2 import Config
from parlor.v1.lifecycle_pb2 import SeatResult
from parlor.v1.session_pb2 import Step


def choose(session: Session, history: list[Step], actions: list[Action]) -> Action:
    """Pick one of the legal actions.

    `session.view` is the game as this seat may know it, and `history` has every
    event that the seat has seen.
    """
    return random.choice(actions)


def play(table: parlor.Table) -> SeatResult:
    """Play to the end, and return our result."""
    history: list[Step] = []
    for frame in table.watch(after=0):
        history.extend(frame.steps)
        session = frame.session  # empty while catching up
        try:
            if session.you in session.to_act and (actions := table.actions()):
                table.act(choose(session, history, actions), if_version=session.version)
        except parlor.Error as error:
            if error.reason != "VERSION_MISMATCH":  # else a newer frame follows
                raise
    return session.outcome.results[session.you - 1]


def main() -> None:
    games = [name for name in Config.DESCRIPTOR.fields_by_name if name != "custom"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help=f"{', '.join(games)}, or one that the server adds")
    parser.add_argument("--bot", default="", help="the opponent, in a game of two")
    parser.add_argument("--games", type=int, default=10, help="how many to play")
    parser.add_argument("--config", default="{}", help="the game's settings, as JSON")
    parser.add_argument("--server", help="its gRPC address; PARLOR_SERVER, or 127.0.0.1:9090")
    parser.add_argument("--api-key", help="if the server has one; PARLOR_API_KEY keeps it secret")
    args = parser.parse_args()

    results: Counter[str] = Counter()
    try:
        config = json.loads(args.config)
        seats = [{"name": "Agent"}, {"bot": args.bot}] if args.bot else []
        with parlor.Client(args.server, api_key=args.api_key) as client:
            for number in range(1, args.games + 1):
                ending = play(client.create(args.game, config, seats=seats))
                result = SeatResult.Result.Name(ending.result)
                results[result] += 1
                print(f"game {number}: {result}, score {ending.score}")
    except json.JSONDecodeError as error:
        sys.exit(f"--config is not JSON: {error}")
    except (ValueError, parlor.Error) as error:
        sys.exit(str(error))
    print(f"{results['WIN']} won, {results['DRAW']} drawn, {results['LOSS']} lost")


if __name__ == "__main__":
    main()
