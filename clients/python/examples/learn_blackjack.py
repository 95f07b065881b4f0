"""Learn Simplified Blackjack by Q-learning in a table, and compare with perfect play."""

import argparse
from contextlib import closing
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import parlor  # noqa: F401 (registers the environments)

Array = NDArray[Any]
Envs = gymnasium.vector.VectorEnv[Array, Array, Array]

GAMES = 4096
OPTIMUM = 0.0638
# The total, the dealer's card, whether the total is soft, and the number of cards.
STATES = (32, 11, 2, 6)


def states_of(observations: Array) -> Array:
    total, up_card, soft = observations[:, :3].T
    cards = observations[:, -10:].sum(1, dtype=int)
    return np.asarray(np.ravel_multi_index((total, up_card, soft, cards), STATES))


def legal_values(q: Array, states: Array, masks: Array) -> Array:
    return np.where(masks, q[states], -np.inf)


def learn(envs: Envs, steps: int) -> Array:
    """Play at random, and return each action's value if the best are played after it."""
    random = np.random.default_rng(0)
    q = np.zeros((np.prod(STATES), 2))
    visits = np.zeros_like(q)
    observations, info = envs.reset(seed=0)
    states = states_of(observations)
    for _ in range(steps // GAMES):
        actions = (random.random((GAMES, 2)) + info["action_mask"]).argmax(1)
        observations, rewards, ended, _, info = envs.step(actions)
        following = states_of(observations)
        future = legal_values(q, following, info["action_mask"]).max(1)
        targets = np.where(ended, rewards, future)

        # Each entry is the mean of its targets so far.
        entries = 2 * states + actions
        errors = np.bincount(entries, targets - q[states, actions], q.size).reshape(q.shape)
        visits += np.bincount(entries, minlength=q.size).reshape(q.shape)
        q += errors / np.maximum(visits, 1)
        states = following
    return q


def evaluate(envs: Envs, q: Array, steps: int) -> tuple[float, float]:
    """Return the mean reward of a round on fresh cards, and its 95% margin."""
    observations, info = envs.reset(seed=1)
    results = []
    for _ in range(steps // GAMES):
        actions = legal_values(q, states_of(observations), info["action_mask"]).argmax(1)
        observations, rewards, ended, _, info = envs.step(actions)
        results.append(rewards[ended])
    rounds = np.concatenate(results)
    return float(rounds.mean()), float(1.96 * rounds.std() / np.sqrt(rounds.size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=8_000_000, help="to learn, and to evaluate")
    steps = max(parser.parse_args().steps, GAMES)

    envs = gymnasium.make_vec("parlor/Blackjack-v0", GAMES, autoreset_mode="SameStep")
    with closing(envs):
        value, margin = evaluate(envs, learn(envs, steps), steps)
    print(f"learned policy: {value:+.4f} +/- {margin:.4f} a round")
    print(f"exact optimum:  {OPTIMUM:+.4f} a round")


if __name__ == "__main__":
    main()
