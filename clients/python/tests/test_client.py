import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from threading import Timer

import pytest
from conftest import KEY

import parlor
from parlor.connectfour.v1.game_pb2 import Config as ConnectFour
from parlor.v1.analysis_service_pb2 import Grade
from parlor.v1.lifecycle_pb2 import SeatResult
from parlor.v1.session_service_pb2 import ActRequest, CreateSessionRequest

PROJECT = Path(__file__).parents[1]


def leftmost(session):
    return str(session.view.connect_four.open_columns[0])


def two_seats(client):
    first = client.create("connect_four", seats=[{}, {}])
    return first, client.with_token(first.tokens[2]).table(first.id)


def test_a_game_is_played_in_text_and_reviewed(client):
    table = client.create("Connect-Four", ConnectFour(opening="4455"), opponent="best")
    assert "3" in table.text().moves
    assert table.hint().action.connect_four.column in (3, 6)
    assert table.play(leftmost).result == SeatResult.LOSS
    assert next(table.review(seat=1)).verdict == Grade.BLUNDER
    assert [step.version for step in table.steps()] == list(range(1, table.get().version + 1))
    assert table.get(version=1).status == parlor.Session.ACTIVE


def test_boards_and_stories_are_given_when_asked_for(client):
    first, _ = two_seats(client)
    first.act(first.board().moves[3].text)
    assert not first.board().moves
    assert len(first.board(version=1).moves) == 7
    *_, step = first.steps(boards=True, story=True)
    frame = next(first.watch(after=1, board=True, story=True))
    assert step.board.areas == frame.board.areas == first.board().areas
    assert step.story == frame.steps[0].story
    assert step.story[0].parts[0].seat == 1


def test_watch_tells_of_a_seat_that_comes(client):
    first = client.create(
        "connect_four", seats=[{}, {}], presence=True, time_bank=timedelta(minutes=5)
    )
    frames = first.watch()
    frame = next(frames)
    assert frame.session.seats[1].time_left.seconds == 300
    assert 2 not in frame.present
    second = client.with_token(first.tokens[2]).table(first.id).watch()
    next(second)
    frame = next(frame for frame in frames if 2 in frame.present)
    assert not frame.HasField("session")


def test_a_refusal_has_its_reason_and_field(client):
    with pytest.raises(parlor.Error, match="^rows must be") as refused:
        client.create("connect_four", {"rows": 1})
    error = refused.value
    assert (error.code, error.reason) == ("INVALID_ARGUMENT", "INVALID_CONFIG")
    assert error.field == "config.connectFour.rows"
    assert error.metadata["problem"].startswith("must be from 4")
    with pytest.raises(ValueError, match="rowz"):
        client.create("connect_four", {"rowz": 1})
    with pytest.raises(TypeError, match="string"):
        client.create("connect_four").act(4)


@pytest.mark.parametrize("pasted", ["ann,{},Ann", "Bearer {}", "{}\r", "“{}”"])
def test_a_token_pasted_with_more_is_refused_and_not_shown(client, pasted):
    token = client.issue_token("ann")
    with pytest.raises(ValueError, match="the token alone") as raised:
        client.with_token(pasted.format(token))
    assert token not in str(raised.value)


def test_a_key_that_cannot_be_sent_is_refused_and_not_shown():
    with pytest.raises(ValueError, match="the key alone") as raised:
        parlor.Client(api_key="“sesame”")
    assert "sesame" not in str(raised.value)


@pytest.mark.parametrize("token", ["", "ann"])
def test_an_agent_without_a_players_token_is_refused(client, token):
    with pytest.raises(ValueError, match="a player's token"):
        client.with_token(token).run_agent(leftmost)


def test_an_open_seat_is_joined_and_a_spectator_cannot_play(client):
    table = client.create("connect_four", seats=[{}, {"open": True}])
    joined = client.join(table.id, "Bob")
    assert joined.get().you == 2
    with pytest.raises(ValueError, match="spectator"):
        client.table(table.id).play(leftmost)
    joined.resign()
    assert table.play(leftmost).result == SeatResult.WIN


def test_matched_players_play_and_have_standings(client):
    players = [client.as_player("ann"), client.with_token(client.issue_token("bob"))]
    tables = [player.match("connect_four", pool="club") for player in players]
    with ThreadPoolExecutor() as threads:
        results = list(threads.map(lambda table: table.play(leftmost).result, tables))
    assert sorted(results) == [SeatResult.WIN, SeatResult.LOSS]
    rows = list(client.list_standings("connect_four", "pool:club"))
    assert {row.player_id for row in rows} == {"ann", "bob"}


def test_lists_go_through_every_page(client):
    created = {client.create("minesweeper").id for _ in range(3)}
    assert {session.id for session in client.list_sessions(page_size=1)} == created


def test_a_request_that_is_sent_twice_is_two_requests(client):
    request = CreateSessionRequest(game="minesweeper")
    assert len({client.sessions.CreateSession(request).session.id for _ in range(2)}) == 2


def test_a_move_that_timed_out_is_repeated(server, client):
    first, _ = two_seats(client)
    server.freeze()
    Timer(0.5, server.thaw).start()
    request = ActRequest(id=first.id, text="4")
    assert first.client.sessions.Act(request, timeout=0.2).session.version == 2


def test_a_move_whose_answer_was_lost_is_played_once(server, client):
    first, second = two_seats(client)
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(first.act, "4", wait=True)
        next(frame for frame in second.watch() if frame.session.version == 2)
        server.kill()
        server.start()
        second.act("1")
        # An attempt with another request id would be refused, or be a second move.
        assert answer.result().version == 3


def test_streams_resume_after_a_crash(server, client):
    first, second = two_seats(client)
    listed = client.create("minesweeper", listed=True)
    frames, feed = first.watch(after=0), client.feed()
    first.act("1")
    versions = [step.version for step in next(frames).steps]
    while not next(feed).caught_up:
        pass

    server.kill()
    server.start()
    second.resign()
    listed.resign()
    versions += [step.version for frame in frames for step in frame.steps]
    assert versions == [1, 2, 3]
    # Without its cursor, the feed would leave out a session that has finished.
    assert next(frame for frame in feed if frame.sessions).sessions[0].id == listed.id
    feed.close()


def test_a_frozen_server_fails_calls_and_streams(server, client):
    with server.client(timeout=1, patience=0) as impatient:
        table = impatient.table(client.create("minesweeper").id)
        frames = table.watch()
        next(frames)
        server.freeze()
        with pytest.raises(parlor.Error) as call:
            table.get()
        with pytest.raises(parlor.Error) as stream:
            next(frames)
    assert call.value.code in ("DEADLINE_EXCEEDED", "UNAVAILABLE")
    assert stream.value.code == "UNAVAILABLE"


def test_a_wrong_address_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with parlor.Client(address) as client, pytest.raises(parlor.Error, match=f"^{address}"):
            client.create("memory")


def test_the_tournament_agent_accepts_an_invitation_and_plays(server, client, monkeypatch):
    monkeypatch.setenv("PARLOR_SERVER", server.address)
    monkeypatch.setenv("PARLOR_TOKEN", client.issue_token("ann"))
    seats = [{"bot": "easy"}, {"player_id": "ann", "invited": True}]
    table = client.create("connect_four", seats=seats, ranked=True, wait_limit={"seconds": 60})
    with subprocess.Popen([sys.executable, PROJECT / "examples/tournament_agent.py"]) as agent:
        *_, last = table.watch()
        agent.terminate()
    assert any(step.seat == 2 and step.HasField("action") for step in table.steps())
    assert last.session.status == parlor.Session.FINISHED


def test_an_agent_loses_only_the_games_in_which_it_fails_and_leaves_practice_alone(client, caplog):
    def invite():
        seats = [{"player_id": "ann", "invited": True}, {"bot": "easy"}]
        return client.create("connect_four", seats=seats)

    practice = client.create("connect_four", seats=[{"player_id": "ann"}, {"bot": "easy"}])
    answers = [lambda: 1 / 0, lambda: "9", lambda: None, sys.exit]
    tables = [invite()]

    def choose(session):
        assert session.id == tables[-1].id
        tables.append(invite())
        return answers.pop(0)()

    with pytest.raises(SystemExit):
        client.as_player("ann").run_agent(choose)
    assert [table.get().seats[0].resigned for table in tables[:4]] == [True, True, True, False]
    errors = [record.exc_info[0] for record in caplog.records]
    assert errors == [ZeroDivisionError, parlor.Error, TypeError]
    assert practice.get().version == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["blackjack"],
        ["connect-four", "--bot", "easy"],
        ["memory", "--config", '{"pairs": 4, "delays": {"secondCard": "0s", "reveal": "0s"}}'],
        ["minesweeper"],
        ["battleship"],
    ],
)
def test_the_agent_plays_each_game(server, arguments):
    flags = ["--server", server.address, "--api-key", KEY, "--games", "2"]
    output = subprocess.check_output([sys.executable, PROJECT / "agent.py", *arguments, *flags])
    assert output.count(b"game ") == 2


def test_the_examples_in_the_readme_run(server, monkeypatch):
    monkeypatch.setenv("PARLOR_SERVER", server.address)
    monkeypatch.setenv("PARLOR_API_KEY", KEY)
    training, playing = re.findall("```python\n(.*?)```", (PROJECT / "README.md").read_text(), re.S)
    exec(training, {})
    exec(playing, {})


def test_the_key_goes_beside_a_token_only_if_both_are_given(server, client, monkeypatch):
    def can_create(caller):
        try:
            return caller.create("memory") is not None
        except parlor.Error as error:
            assert error.reason == "API_KEY_INVALID"
            return False

    token = client.issue_token("ann")
    monkeypatch.setenv("PARLOR_API_KEY", KEY)
    monkeypatch.setenv("PARLOR_TOKEN", token)
    assert not can_create(client.with_token(token))
    with parlor.Client(server.address) as from_environment:
        assert not can_create(from_environment)
        assert can_create(from_environment.as_player("bob"))
    with server.client() as operator, server.client(token=token) as both:
        assert operator.create("memory").get().seats[0].player_id == ""
        assert both.create("memory").get().seats[0].player_id == "ann"


@pytest.mark.parametrize("look", ["get", "text", "actions"])
def test_a_move_is_for_the_position_that_was_last_shown(client, look):
    first, second = two_seats(client)
    late = first.client.table(first.id)
    getattr(late, look)()
    first.act("1")
    second.act("2")
    with pytest.raises(parlor.Error) as refused:
        late.act("3")
    assert refused.value.reason == "VERSION_MISMATCH"
    getattr(late, look)()
    assert late.act("3").version == 4


def test_seats_that_act_together_do_not_overtake_each_other(client):
    first = client.create("battleship", seats=[{}, {}])
    client.with_token(first.tokens[2]).table(first.id).act("auto")
    assert first.act("auto").version == 3


def test_the_table_does_not_import_the_client():
    assert "_client" not in Path(parlor.__file__).with_name("_table.py").read_text()
