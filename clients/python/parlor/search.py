"""Positions of any game that has an environment, for agents that look ahead."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parlor._config import Settings, make_config
from parlor._run import ORIGIN_BYTES, REQUEST_BYTES, Batch, Run, action_numbers, position_bytes
from parlor.v1.env_service_pb2 import GetSpecResponse, Origin, RunSearch, RunStart

__all__ = ["Game", "Position"]

# The server's limits on one search. Half of an answer is left spare, since positions grow.
_ANSWER_BYTES, _PLAYOUTS = 4 << 20, 64


class Position:
    """A moment of a game. It never changes, and `bytes(position)` is fit to keep."""

    def __init__(self, game: Game, batch: Batch, row: int) -> None:
        self._game, self._batch, self._row = game, batch, row

    def __bytes__(self) -> bytes:
        return self._batch.positions[self._row]

    def __deepcopy__(self, memo: object) -> Position:
        return self

    @property
    def seat(self) -> int:
        """The seat that is to act, from 1; once the game is over, the last that acted."""
        return int(self._batch.seats[self._row])

    @property
    def over(self) -> bool:
        """Whether the episode has ended."""
        return bool(self._batch.terminated[self._row])

    @property
    def rewards(self) -> NDArray[np.float32]:
        """The reward of each seat, which is 0 until the episode has ended."""
        return np.array(self._batch.rewards[self._row])

    @property
    def observation(self) -> NDArray[np.uint8]:
        """What `seat` observes."""
        return np.array(self._batch.observations[self._row])

    @property
    def action_mask(self) -> NDArray[np.int8]:
        """1 for each legal action."""
        return np.array(self._batch.masks[self._row])

    @cached_property
    def moves(self) -> tuple[int, ...]:
        """The numbers of the legal actions, in order."""
        return tuple(self._batch.masks[self._row].nonzero()[0].tolist())

    def child(self, move: int) -> Position:
        """Return the position after one action."""
        return self._game.position(self, moves=[move])

    def children(self) -> list[Position]:
        """Return the position after each of `moves`."""
        return self._game.children([self])[0]

    def playouts(self, count: int = 1, *, seed: int | None = None) -> NDArray[np.float64]:
        """Return each seat's mean reward over some games of random moves from here."""
        return np.array(self._game.playouts([self], count, seed=seed)[0])


class Game:
    """The rules of a game under one config. Each call is a round trip, so ask in batches.

    It takes its arguments, and finds or starts its server, as an environment does. It is not
    safe for use by several threads at once.
    """

    def __init__(
        self,
        game: str,
        *,
        config: Settings = None,
        seats: int | None = None,
        server: str | None = None,
    ) -> None:
        start = RunStart(config=make_config(game, config), count=1, seats=seats or 0)
        self._run = Run(server, start)
        self.spec: GetSpecResponse = self._run.spec
        """What the actions and observations mean."""

    def position(
        self,
        position: Position | bytes | None = None,
        *,
        moves: Iterable[int] = (),
        seed: int | None = None,
    ) -> Position:
        """Return a position, by default the start of a new game, after some action numbers."""
        origin = Origin(moves=action_numbers(moves))
        if position is None:
            origin.seed = str(random.getrandbits(63) if seed is None else seed)
        else:
            origin.position = position_bytes(position)
        return Position(self, self._run.search(RunSearch(origins=[origin])), 0)

    def children(self, positions: Iterable[Position]) -> list[list[Position]]:
        """Return, for each position, the position after each of its `moves`."""
        families: list[list[Position]] = []
        for parents, search in self._searches(positions):
            search.children = True
            batch = self._run.search(search)
            children = iter([Position(self, batch, row) for row in range(len(batch.seats))])
            families += [list(islice(children, len(parent.moves))) for parent in parents]
        return families

    def playouts(
        self, positions: Sequence[Position], count: int = 1, *, seed: int | None = None
    ) -> NDArray[np.float64]:
        """Return, for each position, each seat's mean reward over `count` random playouts."""
        if count < 1:
            raise ValueError(f"count must be 1 or more, not {count}")
        luck, totals = random.Random(seed), np.zeros((len(positions), self.spec.seats))
        for done in range(0, count, _PLAYOUTS):
            row = 0
            for some, search in self._searches(positions):
                search.playouts, search.seed = min(count - done, _PLAYOUTS), luck.getrandbits(64)
                totals[row : row + len(some)] += self._run.search(search).rewards * search.playouts
                row += len(some)
        return totals / count

    def _searches(
        self, positions: Iterable[Position]
    ) -> Iterator[tuple[list[Position], RunSearch]]:
        """Split positions into searches whose requests and answers are within the limits."""
        row = len(self.spec.high) + len(self.spec.actions) + 4 * self.spec.seats
        some: list[Position] = []
        search, sent, answered = RunSearch(), 0, 0
        for position in positions:
            data = bytes(position)
            request = max(len(data) + 8, ORIGIN_BYTES)
            answer = len(position.moves) * (row + len(data))
            if some and (sent + request > REQUEST_BYTES or answered + answer > _ANSWER_BYTES):
                yield some, search
                some, search, sent, answered = [], RunSearch(), 0, 0
            some.append(position)
            search.origins.add(position=data)
            sent, answered = sent + request, answered + answer
        if some:
            yield some, search

    def close(self) -> None:
        """Hang up, and stop a server that nothing else uses."""
        self._run.close()

    def __enter__(self) -> Game:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()
