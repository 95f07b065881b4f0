import copy
import os
import pickle
import subprocess
import sys
import zlib
from contextlib import closing

import numpy as np
import pytest
from conftest import KEY
from gymnasium.error import ResetNeeded
from test_gym import GAMES, PROJECT, any_legal, make, make_vec

import parlor
from parlor.search import Game


def play(env, steps):
    random, seen = np.random.default_rng(0), []
    for _ in range(steps):
        *step, info = env.step(any_legal(random, env.unwrapped.action_masks()))
        seen.append((step, info))
        if step[2] or step[3]:
            seen.append(env.reset())
    return seen


def run_python(server, *arguments):
    settings = {**os.environ, "PARLOR_SERVER": server.address, "PARLOR_API_KEY": KEY}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, env=settings, text=True, timeout=120)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        *((game, {}) for game in GAMES),
        ("Memory", {"opponent": "best", "hints": True}),
        ("ConnectFour", {"seat": 2, "opponent": "easy"}),
    ],
)
def test_a_copy_and_a_pickle_that_outlives_its_server_play_on_alike(game, options):
    with make(game, **options) as env:
        env.reset(seed=3)
        play(env, 25)
        saved = pickle.dumps(env)
        with closing(copy.deepcopy(env)) as copied:
            want = play(env, 40)
            np.testing.assert_equal(play(copied, 40), want)
    with closing(pickle.loads(saved)) as loaded:
        np.testing.assert_equal(play(loaded, 40), want)


def test_a_game_with_moves_out_of_turn_is_copied(dice_server):
    with make("Game", game="liars_dice", server=dice_server, seats=3) as env:
        env.reset(seed=1)
        play(env, 5)
        with closing(copy.deepcopy(env)) as copied:
            np.testing.assert_equal(play(copied, 20), play(env, 20))


def test_reset_starts_from_moves_or_a_position_and_refuses_other_options():
    with make("ConnectFour") as env:
        observation, _ = env.reset(options={"moves": [0, 1, 0, 1, 0, 1]})
        position = env.unwrapped.position()
        assert env.step(0)[1:3] == (1, True)
        np.testing.assert_equal(env.reset(options={"position": position})[0], observation)
        with pytest.raises(parlor.Error, match="action 0 where it is not legal"):
            env.reset(options={"moves": [0] * 7})
        with pytest.raises(ValueError, match="'move'"):
            env.reset(options={"move": [0]})
        assert env.reset(options={"moves": [3]})[0].sum() == 2  # the bot has answered


def test_a_list_of_seeds_gives_the_games_of_single_environments():
    options = {"config": {"opening": "E5"}}
    with make_vec("Minesweeper", 3, **options) as envs, make("Minesweeper", **options) as env:
        first = envs.reset(seed=[5, None, 9])[0]
        np.testing.assert_equal(first[[0, 2]], [env.reset(seed=seed)[0] for seed in (5, 9)])
        with pytest.raises(ValueError, match="each of the 3 games"):
            envs.reset(seed=[1])


def test_more_seeds_than_fit_a_request_are_taken():
    with make_vec("Blackjack", 2000) as envs:
        observations = envs.reset(seed=[2**40 + game % 2 for game in range(2000)])[0]
        assert len(np.unique(observations, axis=0)) == 2


def test_a_step_limit_truncates_and_a_mask_resets_only_its_games():
    with make_vec("ConnectFour", 3, max_episode_steps=2, autoreset_mode="Disabled") as envs:

        def reset(*mask):
            return envs.reset(options={"reset_mask": np.array(mask, bool)})[0].sum((1, 2, 3))

        envs.reset(seed=0)
        envs.step([0, 0, 0])
        assert reset(1, 0, 0).tolist() == [0, 2, 2]
        assert envs.step([1, 1, 1])[3].tolist() == [False, True, True]
        assert reset(0, 1, 0).tolist() == [2, 0, 4]
        with pytest.raises(ResetNeeded, match="reset_mask"):
            envs.step([2, 2, 2])
        assert reset(0, 0, 1).tolist() == [2, 0, 0]


def test_the_opponent_may_be_a_function():
    with make("ConnectFour", seat=2, opponent=lambda observation, mask: mask.argmax()) as env:
        assert env.reset()[0].sum((1, 2)).tolist() == [0, 1]
        env.step(5), env.step(6)
        observation, reward, terminated, _, info = env.step(6)
        assert (reward, terminated, info["seat"]) == (-1, True, 2)
        assert observation.sum((1, 2)).tolist() == [3, 4]
        assert env.reset()[0].sum((1, 2)).tolist() == [0, 1]
    with make_vec("ConnectFour", 2, opponent=lambda observations, masks: masks.argmax(1)) as envs:
        envs.reset()
        for actions in ([6, 5], [6, 6], [6, 5]):
            envs.step(actions)
        observations, rewards, terminated, *_ = envs.step([6, 6])
        assert rewards.tolist() == [1, -1] and terminated.all()
        assert observations.sum((2, 3)).tolist() == [[4, 3], [4, 4]]
    with make("ConnectFour", seat=2, opponent=lambda *_: 7) as env:
        with pytest.raises(ValueError, match="opponent chose"):
            env.reset()


def test_a_script_that_never_closes_its_environments_ends(server):
    program = """
import gymnasium, parlor
envs, env = gymnasium.make_vec("parlor/Blackjack-v0", 4), gymnasium.make("parlor/Memory-v0")
print(len(envs.reset()[0]), len(env.reset()[0]))
"""
    assert run_python(server, "-c", program) == "4 2\n"


def test_children_are_every_legal_continuation():
    with Game("connect_four") as game:
        level = [game.position()]
        for _ in range(5):
            level = [child for family in game.children(level) for child in family]
        # The known counts of lines and of distinct boards after five moves.
        assert len(level) == 7**5
        assert len({position.observation.tobytes() for position in level}) == 4263

        threat = game.position(moves=[0, 1, 0, 1, 0, 1])
        won = threat.children()[0]
        assert (won.over, won.moves, won.rewards.tolist(), won.children()) == (
            True,
            (),
            [1, -1],
            [],
        )
        assert bytes(threat.child(0)) == bytes(won) and game.position(bytes(won)).over
        means = game.playouts([won, threat], 200, seed=1)
        assert means[0].tolist() == [1, -1] and 0 < means[1, 0] < 1
        np.testing.assert_equal(game.playouts([won, threat], 200, seed=1), means)


@pytest.mark.parametrize("name", ["blackjack", "connect_four", "memory", "battleship"])
def test_forged_bytes_are_refused_or_are_a_legal_game(name):
    random = np.random.default_rng(0)
    with Game(name) as game, Game("minesweeper") as other:
        position = game.position(seed=2)
        for _ in range(5):
            position = position.child(position.moves[-1]) if position.moves else position
        data = bytes(position)
        for damaged in (data[:-1], b"x", data[:6] + b"\xff" + data[7:]):
            with pytest.raises(parlor.Error, match="damaged"):
                game.position(damaged)
        with pytest.raises(parlor.Error, match="another game"):
            other.position(data)
        refused = 0
        for _ in range(60):
            forged = data[: random.integers(5, len(data) - 3)] + random.bytes(random.integers(4))
            try:
                game.position(forged + zlib.crc32(forged).to_bytes(4, "big")).playouts()
            except parlor.Error as error:
                assert (error.reason, error.field) == ("INVALID_REQUEST", "search.origins.position")
                refused += 1
        assert refused


@pytest.mark.parametrize("name", GAMES)
def test_a_policy_sees_in_a_session_what_it_saw_in_training(server, client, monkeypatch, name):
    monkeypatch.setenv("PARLOR_API_KEY", KEY)
    config = (
        {"pairs": 3, "delays": {"secondCard": "0s", "reveal": "0s"}} if name == "Memory" else {}
    )
    with make(name, config=config, server=server.address) as env:
        game = env.unwrapped.game_spec.config.WhichOneof("game")
        bot = {"opponent": "random"} if env.unwrapped.game_spec.seats > 1 else {}
        table = client.create(game, config=config, seed="4/0/0", **bot)
        choose = table.client.agent(lambda observation, mask: mask.argmax())
        observation, info = env.reset(seed=4)
        for _ in range(12):
            session = table.get()
            while session.you not in session.to_act or table.client.observe(session).prelude:
                mine = session.you in session.to_act
                session = table.act(choose(session), wait=True) if mine else table.get()
            seen = table.client.observe(session)
            np.testing.assert_equal(seen.observation, observation)
            np.testing.assert_equal(seen.action_mask, info["action_mask"])
            if name != "ConnectFour":
                with pytest.raises(ValueError, match="no secrets"):
                    _ = seen.position
            table.act(choose(session), wait=True)
            observation, _, terminated, _, info = env.step(info["action_mask"].argmax())
            if terminated:
                break


def test_the_benchmark_counts_children(server):
    output = run_python(server, "-m", "parlor.benchmark", "--children", "--seconds=0.01")
    assert int(output.removesuffix(" children a second\n").replace(",", "")) > 0


def test_the_minimax_example_beats_easy(server):
    example = PROJECT / "examples/minimax.py"
    assert run_python(server, example, "--games=3", "--seed=1") == "{'WIN': 3}\n"
