"""One session, as one caller has it."""

import logging
from collections.abc import Callable, Iterator
from typing import Any

from parlor._connection import Error
from parlor._services import Services
from parlor.v1 import analysis_service_pb2 as analysis
from parlor.v1 import session_service_pb2 as api
from parlor.v1.board_pb2 import Board
from parlor.v1.games_pb2 import Action
from parlor.v1.lifecycle_pb2 import SeatResult
from parlor.v1.session_pb2 import Frame, Session, Step

Move = Action | str
"""An action, or its text, such as "4", "hit" or "E5"."""

# These say that a turn is no longer there to take. Any newer state is on its way.
_OVERTAKEN = ("VERSION_MISMATCH", "GAME_OVER", "SESSION_NOT_FOUND")
# These say that the server or the token failed, and not the agent.
_OUT_OF_REACH = ("UNAVAILABLE", "DEADLINE_EXCEEDED", "UNAUTHENTICATED")

_log = logging.getLogger("parlor")


class Table:
    """A seat of a session, or a spectator's place. Get one from a `Client`."""

    def __init__(
        self, client: Services, session_id: str, tokens: dict[int, str], shown: int | None = None
    ) -> None:
        self.client = client
        """Speaks for the seat, also in calls that have no method here."""
        self.id = session_id
        self.tokens = tokens
        """The tokens that creating or joining gave, by seat, to keep or to hand on."""
        self._shown = shown  # the version of the position that the caller was last given

    def get(self, version: int | None = None) -> Session:
        """Return the session as it is, or as it was at a version."""
        request = api.GetSessionRequest(id=self.id, version=version)
        session: Session = self.client.sessions.GetSession(request).session
        if version is None:
            self._shown = session.version
        return session

    def actions(self) -> list[Action]:
        """Return the legal actions; none unless the seat is in `to_act` or `may_act`."""
        request = api.ListActionsRequest(id=self.id, page_size=1000)
        listed = list(pages(self.client.sessions.ListActions, request))
        self._shown = listed[0].version
        return [action for page in listed for action in page.actions]

    def text(self, after: int | None = None) -> api.GetTextResponse:
        """Return the game in plain text, with the story of the steps after a version."""
        request = api.GetTextRequest(id=self.id, after=after)
        text: api.GetTextResponse = self.client.sessions.GetText(request)
        self._shown = text.version
        return text

    def board(self, version: int | None = None) -> Board:
        """Return the pieces to draw and the legal moves, now or as they were at a version."""
        request = api.GetBoardRequest(id=self.id, version=version)
        board: Board = self.client.sessions.GetBoard(request)
        if version is None:
            self._shown = board.version
        return board

    def act(self, move: Move, *, if_version: int | None = None, wait: bool = False) -> Session:
        """Play a move. With `wait`, return when it is the seat's turn again, or after 30 s.

        The move is for the position that this table last returned, or for `if_version`. If
        the game has gone on from a turn that was the seat's alone, or from a chance to act out
        of turn, it is refused with VERSION_MISMATCH.
        """
        if if_version is not None:
            return self._send(move, if_version, wait)
        shown = self._shown
        try:
            return self._send(move, shown, wait)
        except Error as error:
            if error.reason != "VERSION_MISMATCH" or shown is None or self._is_tied_to(shown):
                raise
        # Others were free to move. The server still refuses if the clock moved for this seat.
        return self._send(move, None, wait)

    def _is_tied_to(self, version: int) -> bool:
        """Whether a move chosen at a version is good for that position only."""
        then = self.get(version)
        return then.you in then.may_act or list(then.to_act) == [then.you]

    def _send(self, move: Move, if_version: int | None, wait: bool) -> Session:
        request = api.ActRequest(id=self.id, if_version=if_version, wait=wait)
        if isinstance(move, str):
            request.text = move
        elif isinstance(move, Action):
            request.action.CopyFrom(move)
        else:
            raise TypeError(f'a move is a parlor.Action or a string such as "4", not {move!r}')
        session: Session = self.client.sessions.Act(request).session
        self._shown = session.version
        return session

    def resign(self) -> Session:
        """Give up."""
        request = api.ResignSessionRequest(id=self.id)
        session: Session = self.client.sessions.ResignSession(request).session
        return session

    def hint(self) -> analysis.GetHintResponse:
        """Return the best action, and the value of each option."""
        request = analysis.GetHintRequest(id=self.id)
        hint: analysis.GetHintResponse = self.client.analysis.GetHint(request)
        self._shown = hint.version
        return hint

    def review(self, seat: int = 0) -> Iterator[analysis.Grade]:
        """Yield the grade of each move of a seat; by default of all that the caller may see."""
        request = analysis.ReviewSessionRequest(id=self.id, seat=seat)
        for page in pages(self.client.analysis.ReviewSession, request):
            yield from page.grades

    def steps(
        self, *, views: bool = False, boards: bool = False, story: bool = False
    ) -> Iterator[Step]:
        """Yield the history so far, oldest first; if asked, with each view, board or story."""
        request = api.ListStepsRequest(
            id=self.id, page_size=1000, views=views, boards=boards, story=story
        )
        for page in pages(self.client.sessions.ListSteps, request):
            yield from page.steps

    def watch(
        self, after: int | None = None, *, board: bool = False, story: bool = False
    ) -> Iterator[Frame]:
        """Yield frames to the end of the game: each step after a version, once and in order.

        By default it starts at the present. A broken stream resumes by itself. A frame with
        neither steps nor a session says that `present` has changed.
        """
        request = api.WatchSessionRequest(id=self.id, after=after, board=board, story=story)
        present: list[int] = []
        for frame in self.client._follow(self.client.sessions.WatchSession, request):
            if frame.session.version or frame.steps:
                self._shown = request.after = frame.session.version or frame.steps[-1].version
            elif list(frame.present) == present:
                continue  # a heartbeat
            present = list(frame.present)
            yield frame

    def play(self, choose: Callable[[Session], Move]) -> SeatResult:
        """Play the move that `choose` gives at each turn, and return the seat's result."""
        for frame in self.watch():
            session: Session = frame.session
            if session.version and not session.you:
                raise ValueError("a spectator cannot play; join the session, or use a seat's token")
            if session.you in session.to_act:
                self._take_turn(session, choose)
        results = session.outcome.results
        return results[session.you - 1] if results else SeatResult(seat=session.you)

    def _take_turn(self, session: Session, choose: Callable[[Session], Move]) -> None:
        try:
            self.act(choose(session), if_version=session.version)
        except Error as error:
            if error.reason not in _OVERTAKEN:
                raise

    def _take_turn_or_resign(self, session: Session, choose: Callable[[Session], Move]) -> None:
        try:
            self._take_turn(session, choose)
            return
        except Exception as error:
            if isinstance(error, Error) and error.code in _OUT_OF_REACH:
                raise
            _log.exception("The agent failed, and resigns game %s.", self.id)
        try:
            self.resign()
        except Error as error:
            if error.reason not in _OVERTAKEN:
                raise


def pages(method: Callable[[Any], Any], request: Any) -> Iterator[Any]:
    """Yield each page of a list."""
    while True:
        page = method(request)
        yield page
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
