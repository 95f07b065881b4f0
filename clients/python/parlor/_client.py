"""The client: whatever is not about one session."""

import copy
import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from parlor._config import Settings, make_config
from parlor._connection import Connection, Error, Metadata
from parlor._services import Services
from parlor._table import Move, Table, pages
from parlor.v1 import session_service_pb2 as api
from parlor.v1.player_service_pb2 import IssueTokenRequest
from parlor.v1.session_pb2 import Session
from parlor.v1.standings_service_pb2 import ListStandingsRequest, Standing


class Client(Services):
    """A connection to a Parlor server, speaking as one caller. Threads may share it.

    Each call has a deadline, and is repeated with the same request id while the server is
    away or busy. Failures are raised as `parlor.Error`. That holds too for the unary calls
    of the generated stubs `catalog`, `players`, `sessions`, `standings` and `analysis`.
    """

    def __init__(
        self,
        server: str | None = None,
        *,
        token: str | None = None,
        api_key: str | None = None,
        tls: bool | bytes = False,
        timeout: float = 10.0,
        patience: float = 60.0,
    ) -> None:
        """Connect, once the first call is made.

        Args:
            server: The gRPC address; by default PARLOR_SERVER, or else 127.0.0.1:9090.
            token: A player's or a seat's; by default PARLOR_TOKEN, unless `api_key` is given.
            api_key: The operator's; by default PARLOR_API_KEY. It is sent beside a token only
                if both are given here, and then adds the right to create and lifts rate limits.
            tls: True to trust the usual authorities, or the PEM certificates to trust.
                An address that starts with https:// implies it.
            timeout: Seconds for one attempt at a call, or for an answer to a ping.
            patience: Seconds to go on trying, once the server has answered before.
        """
        server = _setting(server or None, "PARLOR_SERVER") or "127.0.0.1:9090"
        self._api_key = _setting(api_key, "PARLOR_API_KEY")
        if token is None and api_key:
            token = ""
        token = _setting(token, "PARLOR_TOKEN")
        key = "" if token and api_key is None else self._api_key
        super().__init__(Connection(server, tls, timeout, patience), _bearer(token) + _key(key))

    def with_token(self, token: str) -> "Client":
        """Return a client on the same connection that sends this token, and not the API key."""
        other = copy.copy(self)
        other._speak_as(_bearer(token))
        return other

    def as_player(self, player_id: str) -> "Client":
        """Return a client on the same connection that acts as a player, by the API key."""
        other = copy.copy(self)
        other._speak_as((("x-parlor-player", player_id), *_key(self._api_key)))
        return other

    def close(self) -> None:
        """Close the connection, also for the clients that share it."""
        self._connection.channel.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def issue_token(self, player_id: str = "", name: str = "") -> str:
        """Return the token of a player, or without an id that of a new guest."""
        return str(self.players.IssueToken(IssueTokenRequest(player_id=player_id, name=name)).token)

    def create(
        self, game: str, config: Settings = None, *, opponent: str = "", **terms: Any
    ) -> Table:
        """Create a session, and return the creator's first seat.

        `opponent` is a bot for seat 2, in place of `seats`. `terms` are the other fields of
        CreateSessionRequest, such as `seats=[{}, {"open": True}]` or `seed="lesson"`.
        """
        if opponent and "seats" in terms:
            raise ValueError("give opponent or seats, not both")
        if opponent:
            terms["seats"] = [{}, {"bot": opponent}]
        request = api.CreateSessionRequest(config=make_config(game, config), **terms)
        created = self.sessions.CreateSession(request)
        tokens = {each.seat: each.token for each in created.tokens}
        return self._seat(created.session, tokens.get(created.session.you, ""), tokens)

    def join(self, session_id: str, name: str = "") -> Table:
        """Take an open seat, or the one that this player is invited to."""
        joined = self.sessions.JoinSession(api.JoinSessionRequest(id=session_id, name=name))
        return self._seat(joined.session, joined.token, {joined.session.you: joined.token})

    def match(self, game: str, config: Settings = None, **terms: Any) -> Table:
        """Sit down with other players who ask the same; `terms` as in MatchSessionRequest."""
        request = api.MatchSessionRequest(config=make_config(game, config), **terms)
        return self._seat(self.sessions.MatchSession(request).session, "", {})

    def table(self, session_id: str) -> Table:
        """Return a session as this caller has it: its seat, or else a spectator's place."""
        return Table(self, session_id, {})

    def _seat(self, session: Session, token: str, tokens: dict[int, str]) -> Table:
        seat_tokens = {seat: token for seat, token in tokens.items() if token}
        client = self.with_token(token) if token else self
        return Table(client, session.id, seat_tokens, session.version)

    def list_sessions(self, **filters: Any) -> Iterator[Session]:
        """Yield sessions, newest first; `filters` as in ListSessionsRequest."""
        for page in pages(self.sessions.ListSessions, api.ListSessionsRequest(**filters)):
            yield from page.sessions

    def list_standings(
        self, game: str, label: Sequence[str], *, ranked: bool = False, player_id: str = ""
    ) -> Iterator[Standing]:
        """Yield the standings of a game under some labels, each as KEY:VALUE, best first.

        With `player_id`, yield that player's row alone.
        """
        labels = [label] if isinstance(label, str) else label
        request = ListStandingsRequest(game=game, label=labels, ranked=ranked, player_id=player_id)
        for page in pages(self.standings.ListStandings, request):
            yield from page.rows

    def feed(self, **filters: Any) -> Iterator[api.WatchSessionsResponse]:
        """Yield the feed's frames for ever; `filters` as in WatchSessionsRequest.

        A broken stream resumes from the last frame's cursor, so no change is missed, though
        a session may come twice at one version.
        """
        request = api.WatchSessionsRequest(**filters)
        for frame in self._follow(self.sessions.WatchSessions, request):
            request.cursor = frame.cursor
            yield frame

    def run_agent(self, choose: Callable[[Session], Move], **filters: Any) -> None:
        """As a player, accept invitations and play their games, until interrupted.

        `choose` gets the session with its view. If it raises, or gives an illegal move, the
        error is logged, that game is resigned, and the agent plays on.

        It also plays the ranked games that were arranged for the player, as in a tournament,
        but none that the player started or was matched into. `filters` are those of `feed`.
        With `label` or `player_id`, all the games that they match are played.
        """
        # A player's token is a JWT. With any other, the feed would stay empty for ever.
        headers = dict(self._metadata)
        if "x-parlor-player" not in headers and "." not in headers.get("authorization", ""):
            raise ValueError("an agent is a player; give it a player's token, as in PARLOR_TOKEN")
        plays_all = filters.get("label") or filters.get("player_id")
        accepted: set[str] = set()
        for frame in self.feed(views=True, **filters):
            for session in frame.sessions:
                arranged = session.ranked and "pool" not in session.labels
                if session.status == Session.FINISHED:
                    accepted.discard(session.id)
                elif session.status == Session.WAITING and session.you and self._accept(session):
                    accepted.add(session.id)
                elif session.you in session.to_act and (
                    plays_all or arranged or session.id in accepted
                ):
                    self.table(session.id)._take_turn_or_resign(session, choose)

    def _accept(self, session: Session) -> bool:
        """Join a session if it has invited this player, and say whether it had."""
        if session.seats[session.you - 1].ready:
            return False
        try:
            self.join(session.id)
        except Error as error:
            if error.code not in ("FAILED_PRECONDITION", "NOT_FOUND"):  # else it has lapsed
                raise
            return False
        return True


def _setting(given: str | None, variable: str) -> str:
    return (os.environ.get(variable, "") if given is None else given).strip()


def _bearer(token: str) -> Metadata:
    # For a character that gRPC cannot send, its own error would show the secret.
    if re.search(r"[^!-~]|,", token):
        raise ValueError("a token has no spaces, commas or line ends; give the token alone")
    return (("authorization", f"Bearer {token}"),) if token else ()


def _key(api_key: str) -> Metadata:
    if re.search(r"[^ -~]", api_key):
        raise ValueError("an API key has only printable ASCII characters; give the key alone")
    return (("x-api-key", api_key),) if api_key else ()
