# ruff: noqa: ANN001, ANN201
def agent(observation, configuration):
    return 0
