"""A stream of EnvService, with its answers as arrays."""

import atexit
import operator
import os
import queue
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any, SupportsBytes

import grpc
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from parlor._client import Client
from parlor._local import local_server
from parlor.v1 import env_service_pb2 as api

# What a request may take, less room for its framing. Its number of values is limited too, so
# even the shortest origin counts as ORIGIN_BYTES.
REQUEST_BYTES, ORIGIN_BYTES = 60 << 10, 96

# The process id of each open run. A forked child inherits its parent's.
_open_runs: list[int] = []


class Batch:
    """One answer. Each array has a row for each game, and is the caller's to change."""

    def __init__(self, answer: api.RunResponse, spec: api.GetSpecResponse) -> None:
        self.observations = _array(answer.observations, np.uint8, *spec.shape)
        self.masks = _array(answer.masks, np.int8, len(spec.actions))
        self.seats = _array(answer.seats, np.uint8)
        self.rewards = _array(answer.rewards, "<f4", spec.seats)
        self.terminated = _array(answer.terminated, np.bool_)
        self.truncated = _array(answer.truncated, np.bool_)
        self.illegal = _array(answer.illegal, np.bool_)
        self.hints = np.array(answer.hints, np.int64)
        self.boards = list(answer.boards)
        self.positions = list(answer.positions)
        self.ended: NDArray[np.bool_] = self.terminated | self.truncated
        # These two have rows only for the games that ended.
        self.final_observations = _array(answer.final_observations, np.uint8, *spec.shape)
        self.final_boards = list(answer.final_boards)

    def add_endings(self, earlier: "Batch") -> None:
        """Take over the endings of an earlier answer. No game may have ended in both."""
        games = np.concatenate([np.flatnonzero(earlier.ended), np.flatnonzero(self.ended)])
        order, boards = games.argsort(), earlier.final_boards + self.final_boards
        finals = np.concatenate([earlier.final_observations, self.final_observations])
        self.final_observations = finals[order]
        self.final_boards = [boards[row] for row in order] if boards else []
        self.rewards += earlier.rewards
        self.terminated |= earlier.terminated
        self.truncated |= earlier.truncated
        self.illegal |= earlier.illegal
        self.ended |= earlier.ended


def action_numbers(moves: Iterable[Any]) -> list[int]:
    """Return moves as plain integers."""
    try:
        return [operator.index(move) for move in moves]
    except TypeError:
        raise TypeError(f"moves must be a list of action numbers, not {moves!r}") from None


def position_bytes(position: SupportsBytes | bytes) -> bytes:
    """Return the bytes of a position. The server would take none for a new game."""
    if isinstance(position, int | str) or not bytes(position):
        raise ValueError(f"{position!r} is not a position")
    return bytes(position)


def _array(data: bytes, dtype: Any, *row: int) -> NDArray[Any]:
    return np.frombuffer(bytearray(data), dtype).reshape(-1, *row)


class Run:
    """Games on a server: the one given, or PARLOR_SERVER, or else one that it starts."""

    def __init__(self, server: str | None, start: api.RunStart) -> None:
        if any(owner != os.getpid() for owner in _open_runs):
            raise RuntimeError(  # or the first call would hang
                "gRPC does not survive a fork while an environment is open; start this process"
                ' with "spawn", or use gymnasium.make_vec, which needs no processes'
            )
        self._server, self._start, self._owner = server, start, os.getpid()
        self.positions: list[bytes] = []
        """Those of the games, if the start asked for them."""
        self._requests: queue.SimpleQueue[api.RunRequest | None] = queue.SimpleQueue()
        self._answers: Any = None
        with ExitStack() as resources:
            if server or os.environ.get("PARLOR_SERVER", "").strip():
                self._client = Client(server, api_key=os.environ.get("PARLOR_API_KEY"))
            else:
                address = resources.enter_context(local_server())
                self._client = Client(address, token="", api_key="", patience=0)
            resources.enter_context(self._client)
            resources.callback(self._hang_up)
            self.spec: api.GetSpecResponse = self._client.env.GetSpec(
                api.GetSpecRequest(config=start.config, seats=start.seats)
            )
            if start.opponent == "default":
                start.opponent = "random" if self.spec.seats > 1 else ""
            self.start("")  # so that a wrong opponent or count is reported now
            _open_runs.append(os.getpid())
            resources.callback(_open_runs.remove, os.getpid())
            self._resources = resources.pop_all()
        # Once the interpreter is finalizing, gRPC's threads are gone and closing would hang.
        atexit.register(self.close)

    def __getstate__(self) -> tuple[str | None, api.RunStart, list[bytes]]:
        return self._server, self._start, self.positions

    def __setstate__(self, state: tuple[str | None, api.RunStart, list[bytes]]) -> None:
        server, start, positions = state
        Run.__init__(self, server, start)
        try:
            self.restart({game: api.Origin(position=data) for game, data in enumerate(positions)})
        except BaseException:
            self.close()
            raise

    def start(self, seed: str) -> Batch:
        """Start all the games anew, on a new stream if the last one has failed."""
        self._start.seed = seed

        def attempt() -> Batch:
            if self._answers is None:
                self._requests = queue.SimpleQueue()
                requests = iter(self._requests.get, None)
                self._answers = self._client.env.Run(requests, metadata=self._client._metadata)
            return self._exchange(api.RunRequest(start=self._start))

        return self._client._connection.retry(attempt)

    def step(self, actions: list[int], skip: bytes) -> Batch:
        """Play an action in each game. It is never retried: the games end with their stream."""
        request = api.RunRequest()
        request.step.actions.extend(actions)
        request.step.skip = skip
        return self._ask(request)

    def restart(self, origins: Mapping[int, api.Origin]) -> Batch:
        """Start some games anew, in as many requests as that takes."""
        restart, size = api.RunRestart(), 0
        for game, origin in origins.items():
            entry = max(origin.ByteSize() + 12, ORIGIN_BYTES)
            if size and size + entry > REQUEST_BYTES:
                self._ask(api.RunRequest(restart=restart))
                restart, size = api.RunRestart(), 0
            restart.games[game].CopyFrom(origin)
            size += entry
        return self._ask(api.RunRequest(restart=restart))

    def search(self, search: api.RunSearch) -> Batch:
        """Ask about positions. That needs no games, so a failed stream is replaced."""
        if self._answers is None:
            self.start("")
        return self._ask(api.RunRequest(search=search))

    def _ask(self, request: api.RunRequest) -> Batch:
        if self._answers is None:
            raise ResetNeeded("the games were lost with their stream; call reset()")
        try:
            return self._exchange(request)
        except grpc.RpcError as failure:
            raise self._client._connection.explain(failure) from None

    def _exchange(self, request: api.RunRequest) -> Batch:
        try:
            self._requests.put(request)
            batch = Batch(next(self._answers), self.spec)
        except BaseException:  # after Ctrl-C too, or this answer would be taken for the next
            self._hang_up()
            raise
        if self._start.positions:
            self.positions = batch.positions
        return batch

    def _hang_up(self) -> None:
        if self._answers is not None:
            self._answers.cancel()
            self._requests.put(None)
            self._answers = None

    def close(self) -> None:
        """Drop the games, and stop the server if it was started for them alone."""
        atexit.unregister(self.close)
        if self._owner == os.getpid():
            self._resources.close()
