"""Measure steps a second beside Gymnasium's Blackjack-v1: python -m parlor.benchmark."""

import argparse
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

from parlor import Client
from parlor.search import Game

GAMES = ["Blackjack", "ConnectFour", "Memory", "Minesweeper", "Battleship"]


def reference_speed(seconds: float) -> float:
    """Return the steps a second of one Blackjack-v1, playing at random."""
    with closing(gymnasium.make("Blackjack-v1")) as env:
        env.reset(seed=0)
        actions = np.random.default_rng(0).integers(2, size=1000).tolist()
        steps, start = 0, time.perf_counter()
        while (took := time.perf_counter() - start) < seconds:
            for action in actions:
                if env.step(action)[2]:
                    env.reset()
            steps += len(actions)
    return steps / took


def speed(game: str, count: int, seconds: float) -> float:
    """Return the steps a second of `count` games, with every seat playing at random.

    Each step is a legal action, and the time includes choosing it.
    """
    envs = gymnasium.make_vec(
        f"parlor/{game}-v0", count, opponent=None, autoreset_mode=AutoresetMode.SAME_STEP
    )
    with closing(envs):
        random = np.random.default_rng(0)
        _, info = envs.reset(seed=0)
        steps, start = 0, time.perf_counter()
        while (took := time.perf_counter() - start) < seconds:
            mask = info["action_mask"]
            info = envs.step((random.random(mask.shape, np.float32) + mask).argmax(1))[4]
            steps += count
    return steps / took


def children_speed(seconds: float) -> float:
    """Return the children a second of Connect Four's positions after 14 moves, in batches."""
    with Game("connect_four") as game:
        level = [game.position(moves=[0, 1, 2, 3, 4, 5, 6, 1, 0, 3])]
        for _ in range(4):
            level = [child for family in game.children(level) for child in family]
        children, start = 0, time.perf_counter()
        while (took := time.perf_counter() - start) < seconds:
            children += sum(map(len, game.children(level)))
    return children / took


def move_times(client: Client, seconds: float) -> str:
    """Play sessions of Connect Four, and sum up how long a move and the bot's reply took."""
    times: list[float] = []
    end = time.perf_counter() + seconds
    while time.perf_counter() < end or not times:
        table = client.create("connect_four")
        for column in "123":
            time.sleep(0.01)
            start = time.perf_counter()
            table.act(column, wait=True)
            times.append(1000 * (time.perf_counter() - start))
    median, slow = np.percentile(times, [50, 99])
    return f"median {median:.1f} ms, 99th percentile {slow:.1f} ms, slowest {max(times):.1f} ms"


def report_sessions(seconds: float) -> None:
    """Time people's moves on a running server, alone and while another process trains."""
    spawn = multiprocessing.get_context("spawn")
    key = os.environ.get("PARLOR_API_KEY")
    with Client(api_key=key) as client, ProcessPoolExecutor(1, spawn) as trainer:
        trainer.submit(speed, "Blackjack", 1, 0.1).result()  # so that it is ready at once
        print("Alone:         ", move_times(client, seconds))
        training = trainer.submit(speed, "Blackjack", 4096, seconds)
        print("While training:", move_times(client, seconds))
        print(f"Training made {training.result():,.0f} steps a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3, help="for each figure")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES)
    parser.add_argument("--counts", nargs="+", type=int, default=[1, 64, 4096])
    parser.add_argument(
        "--sessions", action="store_true", help="time moves on PARLOR_SERVER beside training"
    )
    parser.add_argument("--children", action="store_true", help="time the children of positions")
    args = parser.parse_args()
    if args.seconds <= 0:
        parser.error("--seconds must be more than 0")
    if args.sessions and not os.environ.get("PARLOR_SERVER"):
        parser.error("--sessions needs PARLOR_SERVER, the gRPC address of a running server")
    if args.children:
        print(f"{children_speed(args.seconds):,.0f} children a second")
        return
    if args.sessions:
        report_sessions(args.seconds)
        return

    print("Steps a second, and as a multiple of Blackjack-v1 just before")
    print(f"{'':12}{'Blackjack-v1':>14}" + "".join(f"{count:>21,}" for count in args.counts))
    for game in args.games:
        reference = reference_speed(args.seconds)
        speeds = [speed(game, count, args.seconds) for count in args.counts]
        cells = "".join(f"{each:>13,.0f}{each / reference:>7.1f}x" for each in speeds)
        print(f"{game:12}{reference:>14,.0f}{cells}", flush=True)


if __name__ == "__main__":
    main()
