"""Learns an evaluation with scikit-learn, grades it against perfect play, and plots the result.

pip install scikit-learn matplotlib
python examples/learn_evaluation.py
"""

from __future__ import annotations

from typing import Any

import numpy
from matplotlib.figure import Figure
from sklearn.neural_network import MLPRegressor

import ttt_lab as lab

GAME = "4x5:gravity"
CELLS = lab.Game(GAME).cells
DEPTHS = [1, 2, 3, 4]


def features(boards: Any) -> Any:
    """For each board, where X's stones are, where O's are, and whether X is to move."""
    x, o = boards == 1, boards == 2
    return numpy.column_stack([x, o, x.sum(axis=1) == o.sum(axis=1)]).astype(numpy.float32)


def learn(data: lab.Table) -> lab.Evaluation:
    # `CELLS` puts the columns in the order of `observation.board`.
    boards = numpy.column_stack([data[cell] for cell in CELLS])
    for_x = numpy.sign(data["score"]) * numpy.where(numpy.equal(data["to_move"], "x"), 1, -1)
    model = MLPRegressor(
        hidden_layer_sizes=[96], learning_rate_init=0.01, early_stopping=True, random_state=1
    )
    model.fit(features(boards), for_x)

    def learnt(observation: lab.Observation) -> Any:
        values = model.predict(features(observation.board))
        return values if observation.mark == 1 else -values

    return lab.Evaluation(learnt, batch=True)


def unseen_positions(data: lab.Table, count: int) -> list[lab.Game]:
    """Positions that the model was not taught, though its searches may reach some that it was."""
    taught = {lab.Game(GAME, moves) for moves in data["position"]}
    fresh = lab.dataset(game=GAME, sample=2 * count, plies=(8, 14), seed=2)
    games = [lab.Game(GAME, moves) for moves in fresh["position"]]
    return [game for game in games if game not in taught][:count]


def plot(grades: lab.Table, names: list[str], path: str) -> None:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    rate, low, high = (
        numpy.reshape(grades[column], (len(names), -1))
        for column in ("keep_rate", "keep_low", "keep_high")
    )
    for at, name in enumerate(names):
        axes.plot(DEPTHS, rate[at], marker="o", label=name)
        axes.fill_between(DEPTHS, low[at], high[at], alpha=0.15)
    axes.set(xlabel="Depth of the search", xticks=DEPTHS, title=f"Against perfect play on {GAME}")
    axes.set_ylabel("Moves that keep the outcome,\nwith 95% interval")
    axes.legend(title="Evaluation")
    figure.savefig(path, dpi=150)


def main() -> lab.Table:
    data = lab.dataset(game=GAME, sample=20_000, seed=1)
    evaluations: dict[str, Any] = {"learnt": learn(data), "standard": "standard", "zero": "zero"}
    agents = {
        f"{name}@{depth}": lab.Agent(f"ab:{depth}", eval=evaluation)
        for name, evaluation in evaluations.items()
        for depth in DEPTHS
    }
    grades = lab.grade(agents, positions=unseen_positions(data, 500), seed=3)
    plot(grades, list(evaluations), "learnt.png")
    return grades


if __name__ == "__main__":
    print(main())
    print("\nThe plot is in learnt.png")
