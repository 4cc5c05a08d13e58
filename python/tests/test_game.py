"""`Game` and `Agent`, stepped by hand."""

import copy
import multiprocessing
import os
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from support import only_on_linux, only_on_unix

import ttt_lab as lab


def test_a_game_is_played_and_taken_back():
    game = lab.Game("6x7")
    for move in ["d1", 3, "5", numpy.int8(4), "f", 5]:
        game.play(move)
    assert game.moves == ["d1", "d2", "e1", "e2", "f1", "f2"]
    assert game.legal_moves() == ["a1", "b1", "c1", "d3", "e3", "f3", "g1"]
    assert game.board[28:] == [0, 0, 0, 2, 2, 2, 0, 0, 0, 0, 1, 1, 1, 0]
    assert (game.cells[0], game.cells[38], game.action("d3"), game.to_move) == ("a6", "d1", 3, "X")
    game.play("g1")
    assert (game.is_over, game.winner, game.legal_moves()) == (True, "X", [])
    assert (game.undo(), game.is_over, game.winner) == ("g1", False, None)
    assert lab.Game().undo() is None


def test_there_are_255168_games_of_tic_tac_toe():
    known = {}

    def count(game):
        if game not in known:
            after = [lab.Game("3x3", [*game.moves, move]) for move in game.legal_moves()]
            known[game] = sum(map(count, after)) or 1
        return known[game]

    assert (count(lab.Game()), len(known)) == (255168, 5478)


def test_a_copy_or_a_pickle_is_a_game_of_its_own():
    game = lab.Game("19x19", "s19 a1 k10")
    for other in [
        game.copy(),
        copy.copy(game),
        copy.deepcopy(game),
        pickle.loads(pickle.dumps(game)),
    ]:
        assert (other, hash(other), other.moves) == (game, hash(game), game.moves)
        other.undo()
        assert other != game
    assert game == lab.Game("19x19", board=game.board) == eval(repr(game), vars(lab))
    assert lab.Game("3x3") != lab.Game("3x3:k=3:gravity")


@pytest.mark.parametrize(
    ("move", "kind", "words"),
    [
        ("b2", ValueError, "b2 is taken"),
        ("z99", ValueError, "off the board"),
        ("", ValueError, "not a move"),
        (4, ValueError, "cell 4, which is taken"),
        (-1, ValueError, "not a cell from 0 to 8"),
        (2**70, ValueError, "not a cell from 0 to 8"),
        (True, TypeError, "not True"),
        (1.0, TypeError, "not 1.0"),
        (None, TypeError, "not None"),
    ],
)
def test_a_bad_move_changes_nothing(move, kind, words):
    game = lab.Game("3x3", "b2")
    with pytest.raises(kind, match=words):
        game.play(move)
    assert game.moves == ["b2"]


def play_out(agent, rules="4x5:gravity"):
    game = lab.Game(rules)
    while not game.is_over:
        game.play(agent.choose(game))
    return game


def test_an_agent_plays_any_board_and_repeats_with_a_seed():
    perfect = lab.Agent("perfect")
    assert perfect.best_moves(lab.Game("3x3", "a1")) == ["b2"]
    assert play_out(perfect, "3x3").winner is None
    assert play_out(perfect, "3x4:k=3:free").winner == "X"
    for source in ["mcts:20", lambda observation: random.choice(observation.game.legal_moves())]:
        games = [play_out(lab.Agent(source, seed=seed)).moves for seed in (1, 1, 2)]
        assert games[0] == games[1] != games[2]


def test_an_agent_refuses_what_it_cannot_answer_and_goes_on():
    with pytest.raises(ValueError, match="unknown agent"):
        lab.Agent("rnadom")
    with pytest.raises(ValueError, match="no option `eval`"):
        lab.Agent("random", eval="zero").choose(lab.Game())
    agent = lab.Agent(lambda: 4)
    with pytest.raises(RuntimeError, match="cell 4, which is taken"):
        agent.choose(lab.Game("3x3", "b2"))
    with pytest.raises(ValueError, match="the game is over"):
        agent.choose(lab.Game("3x3", "a1 b1 a2 b2 a3"))
    assert agent.choose(lab.Game()) == "b2"


def test_an_agent_sees_that_its_evaluation_has_learnt():
    liked = [0]
    agent = lab.Agent("ab:1", eval=lambda observation: observation.board[liked[0]])
    assert agent.choose(lab.Game()) == "a3"
    liked[0] = 8
    assert agent.choose(lab.Game()) == "c1"


SHARED = lab.Agent("ab:9")


def reply_to_corner(_):
    return SHARED.choose(lab.Game("3x3", "a1"))


@only_on_unix
def test_an_agent_survives_threads_a_fork_and_a_pickle():
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(reply_to_corner, range(20))) == {"b2"}
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(reply_to_corner, [0]).get(60) == ["b2"]
    assert pickle.loads(pickle.dumps(SHARED)).choose(lab.Game("3x3", "a1")) == "b2"


@pytest.mark.parametrize(
    "job",
    [
        lambda **where: lab.solve(game="6x7", **where),
        lambda **where: lab.analyse("ab:1", game="6x7", **where),
        lambda **where: lab.eval(game="6x7", **where),
    ],
)
@pytest.mark.parametrize(
    "where",
    [
        {"moves": [3, 3, 4]},
        {"moves": (3.0, "d2")},
        {"moves": numpy.array([3, 3, 4])},
        {"moves": range(3, 4)},
        {"moves": 3},
        {"positions": ["4453", [1, 1, 2]]},
        {"positions": numpy.array([[3, 3, 4]])},
        {"positions": [3, 3, 4]},
    ],
)
def test_a_job_does_not_take_actions_for_columns_from_1(job, where):
    with pytest.raises(TypeError, match="`play` takes actions\n.*`columns_from=0`"):
        job(**where)


def test_numbers_are_columns_once_the_first_is_named():
    def value(**where):
        return lab.eval(game="6x7", eval="cells", **where)["value"]

    expected = value(moves="d1 d2 e1")
    assert value(moves=[3, 3, 4], columns_from=0) == expected
    assert value(positions=[[4, 4, 5]], columns_from=1) == expected


@only_on_linux
def test_hundreds_of_agents_do_not_keep_a_thread_each():
    agents = [lab.Agent("ab:1") for _ in range(300)]
    before = len(os.listdir("/proc/self/task"))
    assert {agent.choose(lab.Game()) for agent in agents + agents[:1]} == {"b2"}
    assert len(os.listdir("/proc/self/task")) < before + 100


@pytest.mark.parametrize("method", ["td", "q"])
def test_a_pickled_model_has_the_same_values(method):
    trained = lab.train(method=method, games=2000, sample=0, match_games=2, seed=1)
    copies = [trained, pickle.loads(pickle.dumps(trained)), copy.deepcopy(trained)]
    values = [lab.eval(eval=each.model, positions=["b2 b1", "a1 b1"])["value"] for each in copies]
    assert values[0] == values[1] == values[2] != [0, 0]
