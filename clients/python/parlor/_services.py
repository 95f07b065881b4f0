"""The generated stubs, as one caller has them."""

from collections.abc import Callable, Iterator
from typing import Any

import grpc

from parlor._connection import Caller, Connection, Metadata
from parlor._observation import Observation
from parlor.v1.analysis_service_pb2_grpc import AnalysisServiceStub
from parlor.v1.catalog_service_pb2_grpc import CatalogServiceStub
from parlor.v1.env_service_pb2 import GetObservationRequest
from parlor.v1.env_service_pb2_grpc import EnvServiceStub
from parlor.v1.games_pb2 import Action
from parlor.v1.player_service_pb2_grpc import PlayerServiceStub
from parlor.v1.session_pb2 import Session
from parlor.v1.session_service_pb2_grpc import SessionServiceStub
from parlor.v1.standings_service_pb2_grpc import StandingsServiceStub


class Services:
    """A stub for each service. Their unary calls carry the caller's credentials, and retry."""

    def __init__(self, connection: Connection, credentials: Metadata) -> None:
        self._connection = connection
        self._speak_as(credentials)

    def _speak_as(self, credentials: Metadata) -> None:
        self._metadata = credentials
        caller = Caller(self._connection, credentials)
        self._channel = grpc.intercept_channel(self._connection.channel, caller)
        self.catalog = CatalogServiceStub(self._channel)
        self.players = PlayerServiceStub(self._channel)
        self.sessions = SessionServiceStub(self._channel)
        self.standings = StandingsServiceStub(self._channel)
        self.analysis = AnalysisServiceStub(self._channel)
        self.env = EnvServiceStub(self._channel)

    def observe(self, session: Session) -> Observation:
        """Return a session as the environment of its game would show it to the caller's seat."""
        request = GetObservationRequest(id=session.id, version=session.version)
        return Observation(self.env.GetObservation(request))

    def agent(self, policy: Callable[[Any, Any], Any]) -> Callable[[Session], Action]:
        """Adapt a policy to `play` and `run_agent`.

        The policy takes an observation and an action mask, and returns an action number.
        """

        def choose(session: Session) -> Action:
            seen = self.observe(session)
            if seen.prelude is not None:
                return seen.prelude
            number = int(policy(seen.observation, seen.action_mask))
            if not 0 <= number < len(seen.actions):
                raise ValueError(f"the policy chose {number}, which is not an action number")
            return seen.actions[number]

        return choose

    def _follow(self, method: Any, request: object) -> Iterator[Any]:
        return self._connection.follow(lambda: method(request, metadata=self._metadata))
