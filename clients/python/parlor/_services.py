"""The generated stubs, as one caller has them."""

from collections.abc import Iterator
from typing import Any

import grpc

from parlor._connection import Caller, Connection, Metadata
from parlor.v1.analysis_service_pb2_grpc import AnalysisServiceStub
from parlor.v1.catalog_service_pb2_grpc import CatalogServiceStub
from parlor.v1.player_service_pb2_grpc import PlayerServiceStub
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

    def _follow(self, method: Any, request: object) -> Iterator[Any]:
        return self._connection.follow(lambda: method(request, metadata=self._metadata))
