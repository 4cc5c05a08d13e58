"""`env` against PettingZoo's own games and tests, and `Batch` against `Game`."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import numpy
import pettingzoo
import pytest
from numpy.testing import assert_equal
from pettingzoo.test import api_test, seed_test
from support import first_free

import ttt_lab as lab


@pytest.mark.parametrize("game", ["3x3", "6x7", "5x4:k=3:free", "9x9:gravity"])
def test_pettingzoos_own_tests_pass(game):
    api_test(lab.env(game=game), num_cycles=200)
    seed_test(lambda: lab.env(game=game), num_cycles=100)


@pytest.mark.parametrize(("game", "peer"), [("6x7", "connect_four_v3"), ("3x3", "tictactoe_v3")])
def test_random_games_agree_with_pettingzoos_move_for_move(game, peer):
    ours, theirs = lab.env(game=game), pettingzoo.make("aec", f"classic/{peer}")
    dice, ends = random.Random(1), set()
    players = dict(zip(ours.possible_agents, theirs.possible_agents))
    for number in range(100):
        ours.reset(), theirs.reset()
        for player in ours.agent_iter():
            assert players[player] == theirs.agent_selection
            assert_equal(ours.last(), theirs.last())
            for own, other in players.items():
                assert_equal(ours.observe(own), theirs.observe(other))
            observation, reward, is_over, is_cut, _ = ours.last()
            mask = observation["action_mask"]
            # One game in ten may have an illegal move.
            actions = [at for at, is_legal in enumerate(mask) if is_legal or number % 10 == 0]
            action = None if is_over else dice.choice(actions)
            ends |= {(reward, is_cut)} if is_over else set()
            ours.step(action), theirs.step(action)
        assert not theirs.agents
    assert ends >= {(1, False), (-1, False), (-1, True)}


def test_an_environment_renders_and_shows_its_game():
    env = lab.env("3x3", render_mode="ansi")
    env.reset()
    env.step(0)
    assert env.render().splitlines()[0] == "3  X - -"
    assert lab.Agent("perfect").choose(env.unwrapped.game) == "b2"


def planes_of(game, mark):
    board = numpy.reshape(game.board, (game.rows, game.columns))
    return numpy.stack([board == mark, board == 3 - mark], axis=-1)


def sample(masks, dice):
    return (masks * (1 + dice.random(masks.shape))).argmax(axis=1)


@pytest.mark.parametrize("rules", ["3x3", "4x5:gravity"])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_batch_follows_games_that_are_played_by_hand(rules, mode):
    batch = lab.Batch(rules, 7, first_free, seed=1, threads=3, autoreset_mode=mode)
    dice, seen = numpy.random.default_rng(1), set()

    def start(mark):
        return lab.Game(rules, lab.Game(rules).legal_moves()[: mark - 1])

    marks = [1 + at % 2 for at in range(7)]
    games = [start(mark) for mark in marks]
    _, info = batch.reset()
    for _ in range(100):
        actions = sample(info["action_mask"], dice)
        observations, rewards, ended, cut, info = batch.step(actions)
        assert observations in batch.observation_space and not cut.any()
        for at, game in enumerate(games):
            was_over = game.is_over
            if not was_over:
                game.play(actions[at])
                if not game.is_over:
                    game.play(game.legal_moves()[0])
            has_ended = game.is_over and not was_over
            sign = {None: 0, "X": 3 - 2 * marks[at], "O": 2 * marks[at] - 3}[game.winner]
            assert (ended[at], rewards[at]) == (has_ended, sign * has_ended)
            if has_ended and mode == "SameStep":
                assert_equal(info["final_obs"][at], planes_of(game, marks[at]))
                final = info["final_info"]
                assert (final["mark"][at], final["illegal"][at]) == (marks[at], False)
                assert_equal(final["_mark"], ended)
            if was_over or has_ended and mode == "SameStep":
                marks[at] = 3 - marks[at]
                game = games[at] = start(marks[at])
            assert_equal(observations[at], planes_of(game, marks[at]))
            legal = game.legal_actions() or list(range(game.action_count))
            assert list(numpy.flatnonzero(info["action_mask"][at])) == legal
        assert (list(info["mark"]), batch.games) == (marks, games)
        seen |= set(rewards)
    assert seen == {-1, 0, 1}


def rewards_of(batch, steps=30, **reset):
    dice = numpy.random.default_rng(1)
    batch.reset(**reset)
    return numpy.array([batch.step(sample(batch.action_masks(), dice))[1] for _ in range(steps)])


def test_a_batch_repeats_with_its_seed_on_any_threads():
    def batch(**more):
        return lab.Batch("4x5:gravity", 33, "ab:2:noise=0.3", **more)

    first = rewards_of(batch(seed=1))
    assert_equal(first, rewards_of(batch(threads=4), seed=1))
    assert (first != rewards_of(batch(seed=2))).any()


def test_random_play_scores_its_known_odds():
    # X wins 737 and loses 363 of 1,260 random games.
    batch = lab.Batch(size=20_000, side="x", seed=1)
    rewards = rewards_of(batch, steps=5)
    first = rewards[(rewards != 0).argmax(axis=0), range(20_000)]
    assert abs((first == 1).mean() - 737 / 1260) < 0.016
    assert abs((first == -1).mean() - 363 / 1260) < 0.016
    assert rewards_of(lab.Batch(size=50, opponent="perfect")).max() == 0


def test_gymnasiums_wrappers_count_a_batchs_episodes():
    batch = gymnasium.wrappers.vector.RecordEpisodeStatistics(lab.Batch(size=4, side="x"))
    batch.reset(seed=1)
    batch.step([4] * 4)
    _, rewards, ended, _, info = batch.step([4] * 4)
    assert ended.all() and info["illegal"].all()
    assert list(info["episode"]["r"]) == list(rewards) == [-1] * 4
    batch.close()


def test_a_batch_refuses_bad_input_and_recovers_from_an_exception():
    for settings in [{"size": 0}, {"opponent": "ab:0"}, {"side": "first"}, {"seed": -1}]:
        with pytest.raises(ValueError):
            lab.Batch(**settings)
    divisors = [1]
    batch = lab.Batch(size=2, opponent=lambda seen: first_free(seen) // divisors[0], side="x")
    with pytest.raises(gymnasium.error.ResetNeeded):
        batch.step([0, 0])
    batch.reset()
    for actions in [[0], [0, 9], [0, -1], [0.0, 1.0], None]:
        with pytest.raises(ValueError, match="actions"):
            batch.step(actions)
    divisors[0] = 0
    with pytest.raises(ZeroDivisionError):
        batch.step([4, 4])
    with pytest.raises(gymnasium.error.ResetNeeded):
        batch.step([4, 4])
    divisors[0] = 1
    batch.reset()
    batch.step([4, 0])
    assert [game.moves for game in batch.games] == [["b2", "a3"], ["a3", "b3"]]


def test_the_final_info_has_the_side_that_moved_illegally():
    batch = lab.Batch(size=2, opponent=first_free, autoreset_mode="SameStep")
    batch.reset()
    batch.step([4, 4])
    info = batch.step([4, 2])[4]
    assert list(info["final_info"]["illegal"]) == list(info["_final_info"]) == [True, False]
    assert (info["final_info"]["mark"][0], info["mark"][0]) == (1, 2)


def test_threads_take_turns_with_a_batch():
    batches = [lab.Batch("6x7", 16, "ab:2", seed=1) for _ in range(2)]
    for batch, threads in zip(batches, [1, 4]):
        batch.reset()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(batch.step, [[3] * 16] * 40))
    assert batches[0].games == batches[1].games


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_a_batch_says_why_it_cannot_be_copied(duplicate):
    with pytest.raises(TypeError, match="make another with the same arguments"):
        duplicate(lab.Batch(size=2))
