"""The connection to a server: credentials, deadlines, keepalive, errors and retries."""

import copy
import random
import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import grpc
from google.protobuf.message import Message
from google.rpc import error_details_pb2, status_pb2

from parlor.v1.session_service_pb2 import ActRequest, WaitTurnRequest

T = TypeVar("T")
Metadata = tuple[tuple[str, str], ...]

_FIRST_DELAY, _LONGEST_DELAY = 0.025, 1.0
# A server that has never answered is more likely a wrong address than a restart.
_FIRST_CONTACT = 2.0
# The server allows a ping every 5 s.
_KEEPALIVE_MS = 6_000
_LONG_POLL, _LONGEST_ANALYSIS = 30.0, 70.0
_LARGEST_ANSWER = 17 << 20


class Error(Exception):
    """A call that the server refused, or that did not reach it."""

    code: str
    """The gRPC code, such as "INVALID_ARGUMENT"."""
    reason: str = ""
    """What a program should act on, such as "COLUMN_FULL"; empty if no server answered."""
    field: str = ""
    """The JSON path of the field at fault, if one is."""
    metadata: Mapping[str, str] = MappingProxyType({})
    """The refusal's values, such as "problem" or "column", for wording it anew."""
    retry_delay: float | None = None
    """The seconds that the server asked to be left alone."""


def _is_passing(error: Error) -> bool:
    return error.retry_delay is not None or error.code in ("UNAVAILABLE", "DEADLINE_EXCEEDED")


class Connection:
    """A channel, which several clients may share."""

    def __init__(self, server: str, tls: bool | bytes, timeout: float, patience: float) -> None:
        self.server, self.timeout, self.patience = server, timeout, patience
        self.answered = False
        target = server.removeprefix("https://").removeprefix("http://").rstrip("/")
        options = {
            "grpc.keepalive_time_ms": _KEEPALIVE_MS,
            "grpc.keepalive_timeout_ms": int(timeout * 1000),
            "grpc.http2.ping_timeout_ms": int(timeout * 1000),
            "grpc.http2.max_pings_without_data": 0,
            "grpc.initial_reconnect_backoff_ms": 100,
            "grpc.max_reconnect_backoff_ms": int(_LONGEST_DELAY * 1000),
            "grpc.max_receive_message_length": _LARGEST_ANSWER,
            "grpc.enable_http_proxy": not target.startswith(("127.", "localhost:", "[::1]")),
        }
        if tls or server.startswith("https://"):
            trusted = grpc.ssl_channel_credentials(tls if isinstance(tls, bytes) else None)
            self.channel = grpc.secure_channel(target, trusted, list(options.items()))
        else:
            self.channel = grpc.insecure_channel(target, list(options.items()))

    def explain(self, failure: grpc.RpcError) -> Error:
        """Turn gRPC's error into ours."""
        error = Error(f"{self.server}: {failure.details()}")
        error.code = failure.code().name
        details = dict(failure.trailing_metadata() or ()).get("grpc-status-details-bin", b"")
        info = error_details_pb2.ErrorInfo()
        bad = error_details_pb2.BadRequest()
        retry = error_details_pb2.RetryInfo()
        for detail in status_pb2.Status.FromString(details).details:
            if detail.Unpack(info):
                error.args, error.reason, self.answered = (failure.details(),), info.reason, True
                error.metadata = dict(info.metadata)
            elif detail.Unpack(bad):
                error.field = bad.field_violations[0].field
            elif detail.Unpack(retry):
                error.retry_delay = retry.retry_delay.ToTimedelta().total_seconds()
        return error

    def retry(self, attempt: Callable[[], T]) -> T:
        """Repeat an attempt for as long as its failure may pass, and patience lasts."""
        started, delay = time.monotonic(), _FIRST_DELAY
        while True:
            try:
                result = attempt()
            except grpc.RpcError as failure:
                error = self.explain(failure)
            else:
                self.answered = True
                return result
            patience = self.patience if self.answered else min(self.patience, _FIRST_CONTACT)
            # The jitter keeps clients that failed together from coming back together.
            pause = (error.retry_delay or 0) + random.SystemRandom().uniform(delay / 2, delay)
            if not _is_passing(error) or time.monotonic() + pause - started > patience:
                raise error
            time.sleep(pause)
            delay = min(2 * delay, _LONGEST_DELAY)

    def follow(self, open_stream: Callable[[], Any]) -> Iterator[Any]:
        """Yield a stream's messages to its end, and open it again whenever it breaks."""

        def connect() -> tuple[Any, Any]:
            stream = open_stream()
            return stream, next(stream)  # the first message comes at once

        while True:
            stream, first = self.retry(connect)
            try:
                yield first
                yield from stream
                return
            except grpc.RpcError as failure:
                error = self.explain(failure)
                if not _is_passing(error) or self.patience == 0:
                    raise error from None
            finally:
                stream.cancel()


class _CallDetails(NamedTuple):
    method: str
    timeout: float | None
    metadata: Metadata


class Caller(grpc.UnaryUnaryClientInterceptor):  # type: ignore[misc]
    """Gives each unary call its credentials, a deadline and a request id, and retries it."""

    def __init__(self, connection: Connection, metadata: Metadata) -> None:
        self.connection, self.metadata = connection, metadata

    def intercept_unary_unary(self, send: Any, details: Any, request: Message) -> Any:
        timeout = details.timeout or self.connection.timeout + _work(details.method, request)
        call = _CallDetails(details.method, timeout, (*self.metadata, *(details.metadata or ())))
        request = copy.deepcopy(request)  # the caller may send it again, as a new move
        for part in getattr(request, "requests", [request]):  # those of a batch, or itself
            if getattr(part, "request_id", None) == "":
                part.request_id = str(uuid.uuid4())

        def attempt() -> Any:
            outcome = send(call, request)
            outcome.result()  # raises its error
            return outcome

        return self.connection.retry(attempt)


def _work(method: str, request: Message) -> float:
    """Return the seconds that a healthy server may spend on a call before it answers."""
    if isinstance(request, WaitTurnRequest) or isinstance(request, ActRequest) and request.wait:
        return _LONG_POLL
    return _LONGEST_ANALYSIS if method.startswith("/parlor.v1.AnalysisService/") else 0
