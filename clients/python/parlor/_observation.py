"""A session as its training environment shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from parlor.v1.env_service_pb2 import GetObservationResponse
from parlor.v1.games_pb2 import Action

if TYPE_CHECKING:
    from numpy import int8, uint8
    from numpy.typing import NDArray


class Observation:
    """What a seat observes in a session. It needs NumPy, which comes with `parlor[gym]`."""

    def __init__(self, answer: GetObservationResponse) -> None:
        import numpy as np

        entries = np.frombuffer(bytearray(answer.observation), np.uint8)
        self.observation: NDArray[uint8] = entries.reshape(tuple(answer.shape))
        self.action_mask: NDArray[int8] = np.frombuffer(bytearray(answer.mask), np.int8)
        self.actions: list[Action] = list(answer.actions)
        """The move that each action number stands for."""
        self.prelude: Action | None = answer.prelude if answer.HasField("prelude") else None
        """The move to play now, if it is one that an environment makes by itself, as a deal is."""
        self._position = answer.position

    @property
    def position(self) -> bytes:
        """The position, for `parlor.search.Game.position` or an environment's `reset`."""
        if not self._position:
            raise ValueError("a session gives its position only if its game has no secrets")
        return self._position
