"""A client for the Parlor game server.

With Gymnasium installed, importing it also registers the environments `parlor/…-v0`.
"""

from importlib.util import find_spec

from parlor._client import Client
from parlor._connection import Error
from parlor._table import Move, Table
from parlor.v1.games_pb2 import Action
from parlor.v1.session_pb2 import Session

__all__ = ["Action", "Client", "Error", "Move", "Session", "Table"]


def _register_environments() -> None:
    import gymnasium

    for name, options in [
        ("Blackjack", {"game": "blackjack"}),
        ("ConnectFour", {"game": "connect_four"}),
        ("Memory", {"game": "memory"}),
        ("Minesweeper", {"game": "minesweeper"}),
        ("Battleship", {"game": "battleship"}),
        ("Game", {}),  # any game of the server, which the caller names
    ]:
        gymnasium.register(
            f"parlor/{name}-v0",
            entry_point="parlor.gym:Env",
            vector_entry_point="parlor.gym:VectorEnv",
            kwargs={**options, "opponent": "default"},
        )


if find_spec("gymnasium"):
    _register_environments()
