"""A game's settings, from what people write."""

from collections.abc import Mapping

from google.protobuf import json_format
from google.protobuf.message import Message

from parlor.v1.games_pb2 import Config

Settings = Mapping[str, object] | Message | None
"""A game's own config: a message, a dict in the form of its JSON, or None for its defaults."""


def game_id(name: str) -> str:
    """Return the id of a game, which may be written as in "Connect-Four"."""
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def make_config(game: str, settings: Settings) -> Config:
    """Put settings into the envelope of a game. Raise ValueError if they do not fit it."""
    game = game_id(game)
    value = json_format.MessageToDict(settings) if isinstance(settings, Message) else settings or {}
    built_in = game in Config.DESCRIPTOR.fields_by_name
    envelope = {game: value} if built_in else {"custom": {"game": game, "value": value}}
    try:
        return json_format.ParseDict(envelope, Config())
    except json_format.ParseError as error:
        raise ValueError(f"config: {error}") from None
