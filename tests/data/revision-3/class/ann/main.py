# ruff: noqa: ANN001, ANN201
from helper import first_empty


def agent(observation, configuration):
    return first_empty(observation.board)
