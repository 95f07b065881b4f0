"""Parlor's games as Gymnasium environments. Make them with `gymnasium.make` or `make_vec`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from parlor._config import Settings, make_config
from parlor._run import Batch, Run, action_numbers, position_bytes
from parlor.v1.env_service_pb2 import GetSpecResponse, Origin, RunStart

__all__ = ["Env", "VectorEnv"]

Array = NDArray[Any]
Info = dict[str, Any]
Policy = Callable[[Array, Array], Any]

# The server truncates every episode here.
_MAX_STEPS = 10_000


class VectorEnv(gymnasium.vector.VectorEnv[Array, Array, Array]):
    """Many games of one kind, stepped together on the server.

    `info` has, for each game: `action_mask`; `seat`, whose observation it is; with `hints`,
    `hint`; and after a step `rewards`, of every seat, and `illegal`. The reward that `step`
    returns is that of the seat that acted.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        *,
        config: Settings = None,
        seats: int | None = None,
        opponent: str | Policy | None = None,
        seat: int | None = None,
        hints: bool = False,
        positions: bool = False,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        server: str | None = None,
    ) -> None:
        """Open the games.

        Args:
            game: The game's id.
            num_envs: How many games.
            config: The game's settings, such as `{"rules": "CASINO"}`.
            seats: The size of the table; the game's usual one by default.
            opponent: The bot in every other seat, or None to play every seat. "default" is
                `random`, or None for a seat that plays alone. A function is given the observations
                and action masks of the games where another seat is to act, and returns actions.
            seat: Yours against `opponent`; 1 by default.
            hints: Whether `info["hint"]` has the action that the bot `best` would play.
            positions: Whether the games can be copied and pickled, and give `positions`.
            max_episode_steps: The steps after which an episode is truncated.
            render_mode: "ansi" for `render` to give each board as text.
            autoreset_mode: NEXT_STEP; SAME_STEP, which spends no step on starting again; or
                DISABLED, which leaves that to `reset` with a `reset_mask`.
            server: A gRPC address, in place of PARLOR_SERVER.
        """
        mode = AutoresetMode(autoreset_mode)
        if max_episode_steps is not None and max_episode_steps < 1:
            raise ValueError(f"max_episode_steps must be 1 or more, not {max_episode_steps}")
        if render_mode not in (None, "ansi"):
            raise ValueError(f'render_mode must be "ansi" or None, not {render_mode!r}')
        start = RunStart(
            config=make_config(game, config),
            count=num_envs,
            seats=seats or 0,
            opponent="" if callable(opponent) else opponent or "",
            own_opponent=callable(opponent),
            positions=positions,
            max_steps=min(max_episode_steps or 0, _MAX_STEPS),
            seat=seat or 0,
            hints=hints,
            text=bool(render_mode),
        )
        self._run = Run(server, start)
        self._batch: Batch | None = None
        self._opponent, self._seat = opponent if callable(opponent) else None, seat or 1
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        self.num_envs, self.render_mode = num_envs, render_mode

        self.game_spec: GetSpecResponse = self._run.spec
        """What the actions and observations mean."""
        high = np.frombuffer(self.game_spec.high, np.uint8).reshape(tuple(self.game_spec.shape))
        self.single_observation_space = spaces.Box(0, high, dtype=np.uint8)
        self.single_action_space = spaces.Discrete(len(self.game_spec.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Array, Info]:
        """Start games anew. The same seed and actions always give the same games.

        Args:
            seed: One for all the games, or a list with one for each.
            options: `reset_mask` says which games to start, by default all. They start from
                `position`, by default the beginning, after the action numbers in `moves`.
        """
        options = dict(options or {})
        mask = options.pop("reset_mask", None)
        origin = _read_origin(options)
        if seed is None or isinstance(seed, int | np.integer):
            super().reset(seed=None if seed is None else int(seed))
            if mask is None and not options:
                batch = self._let_opponent_move(self._run.start(self._seed(seed)))
                return self._show(batch)
            seeds = [None if seed is None else int(seed) + game for game in range(self.num_envs)]
        elif len(seeds := list(seed)) != self.num_envs:
            raise ValueError(f"give one seed for each of the {self.num_envs} games")
        elif None not in seeds:
            super().reset(seed=abs(hash(tuple(seeds))))  # so that later resets follow from them

        chosen = np.ones(self.num_envs, np.bool_) if mask is None else np.asarray(mask)
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must have a bool for each of the {self.num_envs} games")
        if self._batch is None and not chosen.all():
            raise ResetNeeded("reset all the games before only some of them")
        # A game that has ended already has its next episode on the server.
        waiting = self._waiting() if mask is not None else ~chosen
        origins = {
            game: Origin(seed=self._seed(seeds[game]), position=origin.position, moves=origin.moves)
            for game in map(int, np.flatnonzero(chosen))
            if options or seeds[game] is not None or not waiting[game]
        }
        if len(origins) == self.num_envs:
            self._run.start("")  # which connects again, if need be
        before, self._batch = self._batch, None
        batch = self._let_opponent_move(self._run.restart(origins))
        if before and (waiting := waiting & ~chosen).any():
            boards = [board for board, kept in zip(before.boards, waiting, strict=False) if kept]
            _show_endings(batch, waiting, before.observations[waiting], boards, self._seats)
            return self._show(batch, skip=waiting.tobytes())
        return self._show(batch)

    def _seed(self, given: int | np.integer[Any] | None) -> str:
        return str(self.np_random.integers(2**63) if given is None else given)

    def _waiting(self) -> NDArray[np.bool_]:
        """Return which games are shown as they ended."""
        skip = self._skip if self._batch else b""
        return np.frombuffer(skip or bytes(self.num_envs), np.bool_)

    def _let_opponent_move(self, batch: Batch) -> Batch:
        """Ask an opponent that is a function, until it is the caller's turn in every game."""
        self._batch = None  # if it raises, the games need a reset
        while self._opponent and (theirs := batch.seats != self._seat).any():
            masks, actions = batch.masks[theirs], np.zeros(self.num_envs, np.int64)
            actions[theirs] = self._opponent(batch.observations[theirs], masks.copy())
            legal = (masks * (np.arange(masks.shape[1]) == actions[theirs, None])).any(1)
            if not legal.all():
                raise ValueError(
                    f"the opponent chose the illegal action {actions[theirs][~legal][0]}"
                )
            earlier, batch = batch, self._run.step(actions.tolist(), (~theirs).tobytes())
            batch.add_endings(earlier)
        return batch

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        """Play one action in each game."""
        if self._batch is None:
            raise ResetNeeded("call reset() before step()")
        mode = self.metadata["autoreset_mode"]
        if mode == AutoresetMode.DISABLED and self._waiting().any():
            raise ResetNeeded('a game has ended; call reset(options={"reset_mask": ended})')
        numbers = np.asarray(actions)
        if numbers.shape != (self.num_envs,) or numbers.dtype.kind not in "iub":
            raise ValueError(
                f"give one integer for each of the {self.num_envs} games,"
                f" not {numbers.dtype} of shape {numbers.shape}"
            )
        # A number out of range is illegal whatever it is, so it is sent as a short one.
        beyond = len(self.game_spec.actions)
        numbers = np.where((numbers < 0) | (numbers > beyond), beyond, numbers.astype(np.int64))

        acted = self._seats
        batch = self._let_opponent_move(self._run.step(numbers.tolist(), self._skip))
        reward = batch.rewards[np.arange(self.num_envs), acted - 1].astype(np.float64)
        extra = {"rewards": batch.rewards, "illegal": batch.illegal}
        if mode != AutoresetMode.SAME_STEP:
            _show_endings(batch, batch.ended, batch.final_observations, batch.final_boards, acted)
            _, info = self._show(batch, skip=batch.ended.tobytes(), extra=extra)
        else:
            final = np.zeros_like(batch.observations)
            final[batch.ended] = batch.final_observations
            _, info = self._show(batch, extra=extra)
            info |= {"final_obs": final, "_final_obs": batch.ended}
            info |= {"final_info": {}, "_final_info": batch.ended}
        return batch.observations, reward, batch.terminated, batch.truncated, info

    def _show(
        self, batch: Batch, skip: bytes = b"", extra: Info | None = None
    ) -> tuple[Array, Info]:
        """Make an answer the present one, and return its observations and info."""
        self._batch, self._seats, self._skip = batch, batch.seats.copy(), skip
        info = {"action_mask": batch.masks, "seat": batch.seats, **(extra or {})}
        if batch.hints.size:
            info["hint"] = batch.hints
        # Gymnasium marks, under "_key", the games that have a key.
        marks = {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
        return batch.observations, info | marks

    def positions(self) -> list[bytes]:
        """Return each game's position; for one that has ended, that of its next episode."""
        if not self._run.positions:
            raise TypeError("make the vector with positions=True to copy it or get its positions")
        if self._batch is None:
            raise ResetNeeded("call reset() before positions()")
        return list(self._run.positions)

    def __getstate__(self) -> Info:
        if not self._run.positions:
            self.positions()  # which says why there are none
        return self.__dict__

    def action_masks(self) -> NDArray[np.bool_]:
        """Return, for each game, which actions are legal."""
        if self._batch is None:
            raise ResetNeeded("call reset() before action_masks()")
        return self._batch.masks.astype(np.bool_)

    def render(self) -> tuple[Any, ...] | None:
        """Return each game's board as text, if `render_mode` is "ansi"."""
        return tuple(self._batch.boards) if self.render_mode and self._batch else None

    def close_extras(self, **kwargs: Any) -> None:
        """Drop the games, and stop a server that no other environment uses."""
        if hasattr(self, "_run"):
            self._run.close()


def _read_origin(options: Info) -> Origin:
    if unknown := options.keys() - {"moves", "position"}:
        raise ValueError(f"reset has no option {unknown.pop()!r}; it takes 'moves' and 'position'")
    position = position_bytes(options["position"]) if "position" in options else b""
    return Origin(position=position, moves=action_numbers(options.get("moves", ())))


def _show_endings(batch: Batch, which: Array, last: Array, boards: list[str], acted: Array) -> None:
    """Show some games as they ended. Their next episodes wait on the server."""
    ended = np.flatnonzero(which)
    batch.observations[ended], batch.seats[ended] = last, acted[ended]
    # The next action is ignored, but whoever samples from the mask needs one.
    batch.masks[ended] = 0
    batch.masks[ended, 0] = 1
    if batch.hints.size:
        batch.hints[ended] = 0
    for game, board in zip(ended, boards, strict=False):
        batch.boards[game] = board


class Env(gymnasium.Env[Array, int | np.integer[Any]]):
    """One game. It takes the arguments, and gives the `info`, of `VectorEnv`.

    An `opponent` that is a function is given one observation and one action mask.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(self, game: str, *, render_mode: str | None = None, **options: Any) -> None:
        mode = AutoresetMode.NEXT_STEP  # whose extra step is this class's reset
        if callable(options.get("opponent")):
            options["opponent"] = partial(_ask_about_first, options["opponent"])
        options.setdefault("positions", True)
        self._games = VectorEnv(game, 1, render_mode=render_mode, autoreset_mode=mode, **options)
        self._ended = False
        self.render_mode = render_mode
        self.game_spec = self._games.game_spec
        self.observation_space = self._games.single_observation_space
        self.action_space = self._games.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start an episode. One that follows a finished round of Blackjack keeps its shoe.

        It starts from `options["position"]`, if given, after the actions in `options["moves"]`.
        """
        _read_origin(options or {})
        super().reset(seed=seed)
        ended, self._ended = self._ended, False
        if ended and seed is None and not options:
            observations, *_, info = self._games.step([0])
        else:
            drawn = int(self.np_random.integers(2**63)) if seed is None else seed
            observations, info = self._games.reset(seed=drawn, options=options)
        return observations[0], _first(info, leave_out=("rewards", "illegal"))

    def step(self, action: int | np.integer[Any]) -> tuple[Array, float, bool, bool, Info]:
        """Play one action."""
        if self._ended:
            raise ResetNeeded("the episode has ended; call reset()")
        observations, rewards, terminated, truncated, info = self._games.step(np.ravel(action))
        self._ended = bool(terminated[0] or truncated[0])
        ending = bool(terminated[0]), bool(truncated[0])
        return observations[0], float(rewards[0]), *ending, _first(info)

    def position(self) -> bytes:
        """Return the position, with the game's secrets, for `reset` or `parlor.search`."""
        if self._ended:
            raise ResetNeeded("the episode has ended; call reset()")
        return self._games.positions()[0]

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are legal."""
        return self._games.action_masks().ravel()

    def render(self) -> Any:
        """Return the board as text, if `render_mode` is "ansi"."""
        boards = self._games.render()
        return boards[0] if boards else None

    def close(self) -> None:
        """Drop the game, and stop a server that no other environment uses."""
        self._games.close()


def _ask_about_first(policy: Policy, observations: Array, masks: Array) -> Any:
    return policy(observations[0], masks[0])


def _first(info: Info, leave_out: tuple[str, ...] = ()) -> Info:
    """Return the first game's part of a vector's info, with plain numbers for scalars."""
    return {
        key: rows[0] if rows.ndim > 1 else rows[0].item()
        for key, rows in info.items()
        if not key.startswith("_") and key not in leave_out
    }
