# ruff: noqa: ANN001, ANN201
def first_empty(board):
    return list(board).index(0)
