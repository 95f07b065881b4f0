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

    for name, game, opponent in [
        ("Blackjack", "blackjack", None),
        ("ConnectFour", "connect_four", "random"),
        ("Memory", "memory", "random"),
        ("Minesweeper", "minesweeper", None),
        ("Battleship", "battleship", "random"),
    ]:
        gymnasium.register(
            f"parlor/{name}-v0",
            entry_point="parlor.gym:Env",
            vector_entry_point="parlor.gym:VectorEnv",
            kwargs={"game": game, "opponent": opponent},
        )


if find_spec("gymnasium"):
    _register_environments()
