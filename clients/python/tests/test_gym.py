import re
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import KEY
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import parlor

PROJECT = Path(__file__).parents[1]
GAMES = ["Blackjack", "ConnectFour", "Memory", "Minesweeper", "Battleship"]


def make(game, /, **options):
    return closing(gymnasium.make(f"parlor/{game}-v0", **options))


def make_vec(game, count, /, **options):
    return closing(gymnasium.make_vec(f"parlor/{game}-v0", count, **options))


def any_legal(random, masks):
    return (random.random(masks.shape) + masks).argmax(-1)


def is_listening(address):
    host, port = address.split(":")
    with socket.socket() as probe:
        return probe.connect_ex((host, int(port))) == 0


@pytest.mark.parametrize("game", GAMES)
def test_it_passes_gymnasiums_checks(game):
    with make(game) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("game", GAMES)
def test_a_vector_plays_as_gymnasiums_own_vector_of_single_games(game, mode):
    options = {"config": {"pairs": 3}} if game == "Memory" else {}
    singles = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    with (
        make_vec(game, 1, render_mode="ansi", autoreset_mode=mode, **options) as ours,
        make_vec(game, 1, render_mode="ansi", **singles, **options) as theirs,
    ):
        random, episodes = np.random.default_rng(0), 0
        (*got, info), (*want, their_info) = ours.reset(seed=7), theirs.reset(seed=7)
        while episodes < 3:
            np.testing.assert_equal(got, want)
            np.testing.assert_equal(info["action_mask"], their_info["action_mask"])
            assert ours.render() == theirs.render()
            if "final_obs" in their_info:
                np.testing.assert_equal(info["final_obs"][0], their_info["final_obs"][0])
            actions = any_legal(random, ours.action_masks())
            (*got, info), (*want, their_info) = ours.step(actions), theirs.step(actions)
            assert got[0] in ours.observation_space and not info["illegal"].any()
            episodes += got[2][0]


def test_an_added_game_passes_gymnasiums_checks(dice_server):
    with make("Game", game="liars-dice", server=dice_server, config={"dice": 2}) as env:
        check_env(env.unwrapped)
        assert env.action_space.n == 4 * 6 + 2  # the bids, the challenge, and waiting


@pytest.mark.parametrize("opponent", ["default", "easy", None])
def test_an_added_game_is_played_at_any_table_and_out_of_turn(dice_server, opponent):
    options = {"seats": 4, "config": {"dice": 1}, "opponent": opponent}
    with make_vec("Game", 4, game="liars_dice", server=dice_server, **options) as envs:
        random, seats, waits, results = np.random.default_rng(0), set(), 0, []
        _, info = envs.reset(seed=1)
        while len(results) < 8:
            seats |= set(info["seat"])
            waits += info["action_mask"][:, -1].sum()
            *_, ended, _, info = envs.step(any_legal(random, info["action_mask"]))
            assert not info["illegal"].any()
            results += np.sort(info["rewards"][ended]).tolist()
        assert all(result == [-1, -1, -1, 1] for result in results)
        assert waits and seats == ({1} if opponent else {1, 2, 3, 4})


def test_waiting_on_ones_own_turn_is_illegal(dice_server):
    with make("Game", game="liars_dice", server=dice_server) as env:
        env.reset(seed=1)
        _, reward, terminated, _, info = env.step(env.action_space.n - 1)
        assert (reward, terminated, info["illegal"]) == (-1, True, True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"game": "nim"}, "the games are .*liars_dice"),
        ({"game": "liars_dice", "seats": 7}, "2 to 6"),
    ],
)
def test_a_table_that_the_server_lacks_is_refused(dice_server, options, message):
    with pytest.raises(parlor.Error, match=message):
        make("Game", server=dice_server, **options)


def test_a_seed_decides_the_games():
    with make_vec("Minesweeper", 8, config={"opening": "E5"}) as envs:
        first = envs.reset(seed=1)[0]
        assert len(np.unique(first, axis=0)) == 8
        assert not np.array_equal(envs.reset()[0], first)
        assert np.array_equal(envs.reset(seed=1)[0], first)


def test_without_an_opponent_the_caller_plays_both_seats():
    with make("ConnectFour", opponent=None, config={"opening": "12121"}, render_mode="ansi") as env:
        observation, info = env.reset()
        assert info["seat"] == 2 and observation.sum((1, 2)).tolist() == [2, 3]
        assert env.step(6)[4]["seat"] == 1
        before = env.render()
        observation, reward, terminated, _, info = env.step(0)
        assert (reward, terminated, info["rewards"].tolist()) == (1, True, [1, -1])
        assert observation[0, 2:, 0].all() and env.render() != before
        with pytest.raises(ResetNeeded):
            env.step(0)


def test_hints_win_from_the_second_seat_and_episodes_are_counted():
    with make_vec("Memory", 4, config={"pairs": 8}, seat=2, hints=True) as envs:
        envs = RecordEpisodeStatistics(envs)
        _, info = envs.reset(seed=0)
        while envs.episode_count < 8:
            assert (info["seat"] == 2).all()
            info = envs.step(info["hint"])[4]
        assert set(envs.return_queue) == {1}


def test_an_illegal_action_loses_its_own_game():
    with make_vec("ConnectFour", 4) as envs:
        envs.reset()
        _, rewards, terminated, _, info = envs.step([3, -1, 7, 2**40])
        assert rewards.tolist() == [0, -1, -1, -1]
        assert terminated.tolist() == info["illegal"].tolist() == [False, True, True, True]


def test_wrong_actions_are_refused_and_the_games_go_on():
    with make_vec("ConnectFour", 2) as envs:
        with pytest.raises(ResetNeeded):
            envs.step([0, 0])
        envs.reset()
        for actions in ([0], [0.5, 1.0], [[0, 0]]):
            with pytest.raises(ValueError, match="each of the 2 games"):
                envs.step(actions)
        assert envs.step([0, 0])[0].sum() == 4


@pytest.mark.parametrize(
    ("count", "options", "says"),
    [
        (100_000, {}, "at most 16384 games"),
        (1, {"opponent": "nobody"}, "its bots are random"),
        (1, {"config": {"rows": 1}}, "rows must be"),
    ],
)
def test_a_bad_environment_is_refused_when_it_is_made(count, options, says):
    with pytest.raises(parlor.Error, match=says):
        make_vec("ConnectFour", count, **options)


def test_after_a_lost_server_a_reset_connects_again(server, monkeypatch):
    monkeypatch.setenv("PARLOR_SERVER", server.address)
    monkeypatch.setenv("PARLOR_API_KEY", KEY)
    with make("ConnectFour") as env:
        env.reset()
        server.kill()
        with pytest.raises(parlor.Error):
            env.step(0)
        server.start()
        env.reset()
        assert env.step(0)[0].sum() == 2


def test_environments_share_a_server_that_stops_with_the_last():
    with make("Blackjack"):
        address = parlor._local._shared.address
        with make("Memory"):
            assert parlor._local._shared.address == address
        assert is_listening(address)
    assert not is_listening(address)


def test_the_server_stops_when_its_program_is_killed():
    program = """
import gymnasium, os, parlor
env = gymnasium.make("parlor/Blackjack-v0")
print(parlor._local._shared.address, flush=True)
os.kill(os.getpid(), 9)
"""
    address = subprocess.run([sys.executable, "-c", program], stdout=-1, text=True).stdout.strip()
    deadline = time.monotonic() + 60
    while is_listening(address):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_forked_environments_work_or_say_why_not():
    program = """
import gymnasium, parlor
def fork():
    options = {"vectorization_mode": "async", "vector_kwargs": {"context": "fork"}}
    envs = gymnasium.make_vec("parlor/Memory-v0", 2, **options)
    print(len(envs.reset()[0]), flush=True)
    envs.close()
fork()
env = gymnasium.make("parlor/Memory-v0")
fork()
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert ended.stdout == b"2\n" and b"does not survive a fork" in ended.stderr


def test_a_missing_parlord_is_explained(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(FileNotFoundError, match="PARLOR_SERVER"):
        make("Blackjack")


def test_the_example_learns_nearly_the_best_policy():
    example = PROJECT / "examples/learn_blackjack.py"
    output = subprocess.check_output([sys.executable, example, "--steps=600000"], text=True)
    learned = float(re.search(r"learned policy: (\S+)", output)[1])
    assert 0.05 < learned < 0.07


def test_the_benchmark_has_a_row_for_each_game():
    command = [sys.executable, "-m", "parlor.benchmark", "--seconds=0.01", "--counts", "1", "8"]
    output = subprocess.check_output(command, text=True)
    assert [line.split()[0] for line in output.splitlines()[2:]] == GAMES


def test_the_benchmark_times_moves_beside_training(server, monkeypatch):
    monkeypatch.setenv("PARLOR_SERVER", server.address)
    monkeypatch.setenv("PARLOR_API_KEY", KEY)
    command = [sys.executable, "-m", "parlor.benchmark", "--seconds=0.1", "--sessions"]
    assert "While training: median" in subprocess.check_output(command, text=True)
