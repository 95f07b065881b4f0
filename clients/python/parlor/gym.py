"""Parlor's games as Gymnasium environments. Make them with `gymnasium.make` or `make_vec`."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from parlor._config import Settings, make_config
from parlor._run import Batch, Run
from parlor.v1.env_service_pb2 import GetSpecResponse, RunStart

__all__ = ["Env", "VectorEnv"]

Array = NDArray[Any]
Info = dict[str, Any]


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
        opponent: str | None = None,
        seat: int | None = None,
        hints: bool = False,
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
                `random`, or None for a seat that plays alone.
            seat: Yours against `opponent`; 1 by default.
            hints: Whether `info["hint"]` has the action that the bot `best` would play.
            render_mode: "ansi" for `render` to give each board as text.
            autoreset_mode: NEXT_STEP, or SAME_STEP, which spends no step on starting again.
            server: A gRPC address, in place of PARLOR_SERVER.
        """
        mode = AutoresetMode(autoreset_mode)
        if mode == AutoresetMode.DISABLED:
            raise ValueError("autoreset_mode must be NEXT_STEP or SAME_STEP")
        if render_mode not in (None, "ansi"):
            raise ValueError(f'render_mode must be "ansi" or None, not {render_mode!r}')
        start = RunStart(
            config=make_config(game, config),
            count=num_envs,
            seats=seats or 0,
            opponent=opponent or "",
            seat=seat or 0,
            hints=hints,
            text=bool(render_mode),
        )
        self._run = Run(server, start)
        self._batch: Batch | None = None
        self.metadata = {**self.metadata, "autoreset_mode": mode}
        self.num_envs, self.render_mode = num_envs, render_mode

        self.game_spec: GetSpecResponse = self._run.spec
        """What the actions and observations mean."""
        high = np.frombuffer(self.game_spec.high, np.uint8).reshape(tuple(self.game_spec.shape))
        self.single_observation_space = spaces.Box(0, high, dtype=np.uint8)
        self.single_action_space = spaces.Discrete(len(self.game_spec.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start every game anew. The same seed and actions always give the same games."""
        if options:
            raise ValueError("reset takes no options; games that end start again by themselves")
        super().reset(seed=seed)
        self._batch = self._run.start(str(self.np_random.integers(2**63) if seed is None else seed))
        self._remember(self._batch)
        return self._batch.observations, self._info(self._batch)

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        """Play one action in each game."""
        if self._batch is None:
            raise ResetNeeded("call reset() before step()")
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
        batch = self._batch = self._run.step(numbers.tolist(), self._skip)
        reward = batch.rewards[np.arange(self.num_envs), acted - 1].astype(np.float64)
        extra = {"rewards": batch.rewards, "illegal": batch.illegal}
        if self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP:
            _show_endings(batch, acted)
            self._remember(batch, skip=batch.ended.tobytes())
            info = self._info(batch, **extra)
        else:
            self._remember(batch)
            final = np.zeros_like(batch.observations)
            final[batch.ended] = batch.final_observations
            info = self._info(batch, **extra)
            info |= {"final_obs": final, "_final_obs": batch.ended}
            info |= {"final_info": {}, "_final_info": batch.ended}
        return batch.observations, reward, batch.terminated, batch.truncated, info

    def _remember(self, batch: Batch, skip: bytes = b"") -> None:
        self._seats, self._skip = batch.seats.copy(), skip

    def _info(self, batch: Batch, **extra: Array) -> Info:
        info = {"action_mask": batch.masks, "seat": batch.seats, **extra}
        if batch.hints.size:
            info["hint"] = batch.hints
        # Gymnasium marks, under "_key", the games that have a key.
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}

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


def _show_endings(batch: Batch, acted: Array) -> None:
    """Show each game that ended as it ended. Its next episode waits on the server."""
    ended = np.flatnonzero(batch.ended)
    batch.observations[ended], batch.seats[ended] = batch.final_observations, acted[ended]
    # The next action is ignored, but whoever samples from the mask needs one.
    batch.masks[ended] = 0
    batch.masks[ended, 0] = 1
    if batch.hints.size:
        batch.hints[ended] = 0
    for game, board in zip(ended, batch.final_boards, strict=False):
        batch.boards[game] = board


class Env(gymnasium.Env[Array, int | np.integer[Any]]):
    """One game. It takes the arguments, and gives the `info`, of `VectorEnv`."""

    metadata = {"render_modes": ["ansi"], "render_fps": 4}

    def __init__(self, game: str, *, render_mode: str | None = None, **options: Any) -> None:
        mode = AutoresetMode.NEXT_STEP  # whose extra step is this class's reset
        self._games = VectorEnv(game, 1, render_mode=render_mode, autoreset_mode=mode, **options)
        self._ended = False
        self.render_mode = render_mode
        self.game_spec = self._games.game_spec
        self.observation_space = self._games.single_observation_space
        self.action_space = self._games.single_action_space

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start an episode. One that follows a finished round of Blackjack keeps its shoe."""
        super().reset(seed=seed)
        ended, self._ended = self._ended, False
        if ended and seed is None:
            observations, *_, info = self._games.step([0])
        else:
            drawn = int(self.np_random.integers(2**63)) if seed is None else seed
            observations, info = self._games.reset(seed=drawn)
        return observations[0], _first(info, leave_out=("rewards", "illegal"))

    def step(self, action: int | np.integer[Any]) -> tuple[Array, float, bool, bool, Info]:
        """Play one action."""
        if self._ended:
            raise ResetNeeded("the episode has ended; call reset()")
        observations, rewards, terminated, truncated, info = self._games.step(np.ravel(action))
        self._ended = bool(terminated[0] or truncated[0])
        ending = bool(terminated[0]), bool(truncated[0])
        return observations[0], float(rewards[0]), *ending, _first(info)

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


def _first(info: Info, leave_out: tuple[str, ...] = ()) -> Info:
    """Return the first game's part of a vector's info, with plain numbers for scalars."""
    return {
        key: rows[0] if rows.ndim > 1 else rows[0].item()
        for key, rows in info.items()
        if not key.startswith("_") and key not in leave_out
    }
