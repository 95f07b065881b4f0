"""An agent that plays any Parlor game against a bot. Make `choose` smarter."""

import argparse
import random
import sys
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar

import grpc
from google.protobuf import json_format

from parlor.v1 import session_service_pb2 as api
from parlor.v1.games_pb2 import Action, Config
from parlor.v1.lifecycle_pb2 import SeatResult
from parlor.v1.session_pb2 import Frame, Session, Step
from parlor.v1.session_service_pb2_grpc import SessionServiceStub

T = TypeVar("T")
Metadata = tuple[tuple[str, str], ...]

RETRYABLE = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED)
PATIENCE = 10.0  # seconds to keep trying a server that is away


def choose(session: Session, history: list[Step], actions: list[Action]) -> Action:
    """Pick one of the legal actions.

    `session.view` is the game as this seat may know it, and `history` has every
    event that the seat has seen.
    """
    return random.choice(actions)


def retry(call: Callable[[], T]) -> T:
    """Repeat a call while the server is away or busy. A request id makes that safe."""
    give_up = time.monotonic() + PATIENCE
    while True:
        try:
            return call()
        except grpc.RpcError as error:
            if error.code() not in RETRYABLE or time.monotonic() > give_up:
                raise
            time.sleep(0.25)


class Seat:
    """Our place in one session."""

    def __init__(self, stub: SessionServiceStub, session_id: str, token: str) -> None:
        self.stub = stub
        self.id = session_id
        self.auth: Metadata = (("authorization", f"Bearer {token}"),)
        self.history: list[Step] = []

    def play(self) -> SeatResult:
        """Play to the end, and return our result."""
        for frame in self.frames():
            self.history.extend(frame.steps)
            session = frame.session  # empty in a heartbeat, and while catching up
            if session.you in session.to_act:
                self.act(session)
        return session.outcome.results[session.you - 1]

    def frames(self) -> Iterator[Frame]:
        """Follow the session to its end. A broken stream resumes after our last step."""

        def connect() -> Iterator[Frame]:
            request = api.WatchSessionRequest(id=self.id, after=len(self.history))
            stream = self.stub.WatchSession(request, metadata=self.auth)
            return chain([next(stream)], stream)  # the first frame comes at once

        while True:
            stream = retry(connect)
            try:
                yield from stream
                return
            except grpc.RpcError as error:
                if error.code() not in RETRYABLE:
                    raise

    def act(self, session: Session) -> None:
        """Make one move, unless the session has moved on: a newer frame then follows."""
        try:
            actions = list(self.actions())
            if actions:
                request = api.ActRequest(
                    id=self.id,
                    action=choose(session, self.history, actions),
                    request_id=str(uuid.uuid4()),
                    if_version=session.version,
                )
                retry(lambda: self.stub.Act(request, metadata=self.auth))
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.ABORTED:
                raise

    def actions(self) -> Iterator[Action]:
        """Yield the legal actions, page by page."""
        request = api.ListActionsRequest(id=self.id, page_size=1000)
        while True:
            page = retry(lambda: self.stub.ListActions(request, metadata=self.auth))
            yield from page.actions
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token


def sit(stub: SessionServiceStub, config: Config, bot: str, api_key: str) -> Seat:
    """Create a session, and take its first seat."""
    request = api.CreateSessionRequest(config=config, request_id=str(uuid.uuid4()))
    if bot:
        request.seats.extend([api.SeatRequest(name="Agent"), api.SeatRequest(bot=bot)])
    key: Metadata = (("x-api-key", api_key),) if api_key else ()
    created = retry(lambda: stub.CreateSession(request, metadata=key))
    return Seat(stub, created.session.id, created.tokens[0].token)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "game",
        type=lambda name: name.strip().lower().replace("-", "_"),
        choices=list(Config.DESCRIPTOR.fields_by_name),
    )
    parser.add_argument("--bot", default="", help="the opponent, in a game of two")
    parser.add_argument("--games", type=int, default=10, help="how many to play")
    parser.add_argument("--config", default="{}", help="the game's settings, as JSON")
    parser.add_argument("--server", default="localhost:9090", help="its gRPC address")
    parser.add_argument("--api-key", default="", help="if the server has one")
    args = parser.parse_args()

    results: Counter[str] = Counter()
    try:
        config = json_format.Parse(f'{{"{args.game}": {args.config}}}', Config())
        with grpc.insecure_channel(args.server) as channel:
            stub = SessionServiceStub(channel)
            for number in range(1, args.games + 1):
                ending = sit(stub, config, args.bot, args.api_key).play()
                result = SeatResult.Result.Name(ending.result)
                results[result] += 1
                print(f"game {number}: {result}, score {ending.score}")
    except json_format.ParseError as error:
        sys.exit(f"--config: {error}")
    except grpc.RpcError as error:
        sys.exit(f"{args.server}: {error.details()}")
    print(f"{results['WIN']} won, {results['DRAW']} drawn, {results['LOSS']} lost")


if __name__ == "__main__":
    main()
