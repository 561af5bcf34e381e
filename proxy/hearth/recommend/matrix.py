"""What the recommenders share: numbering names for a sparse matrix, and picking the best."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from scipy import sparse

from hearth.heat.kernel import Indices, Vector

Matrix: TypeAlias = "sparse.csr_array[np.float64]"
Name = TypeVar("Name", bound=Hashable)
User = TypeVar("User", bound=Hashable)
Item = TypeVar("Item", bound=Hashable)


class NameIndex(Generic[Name]):
    """Distinct names, numbered in the order of their first appearance."""

    def __init__(self, names: Iterable[Name]) -> None:
        self.names = list(dict.fromkeys(names))
        self.numbers = {name: number for number, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self.names)

    def vector(self, values: Mapping[Name, float], default: float = 0.0) -> Vector:
        """One value for each name. Unknown names in `values` are ignored."""
        vector = np.full(len(self), default)
        for name, value in values.items():
            if name in self.numbers:
                vector[self.numbers[name]] = value
        return vector


def tabulate(
    cells: Mapping[tuple[User, Item], float], rows: NameIndex[User], columns: NameIndex[Item]
) -> Matrix:
    """A sparse matrix of the cells. A cell that holds zero is still stored."""
    down = np.array([rows.numbers[row] for row, _ in cells], np.intp)
    across = np.array([columns.numbers[column] for _, column in cells], np.intp)
    values = np.fromiter(cells.values(), np.float64)
    return sparse.csr_array((values, (down, across)), shape=(len(rows), len(columns)))


def row_of(matrix: Matrix, row: int) -> tuple[Indices, Vector]:
    """The columns and values that one row stores."""
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[span].astype(np.intp), matrix.data[span]


def dense_row(matrix: Matrix, row: int) -> Vector:
    columns, values = row_of(matrix, row)
    vector = np.zeros(matrix.shape[1])
    vector[columns] = values
    return vector


def times(matrix: Matrix, vector: Vector) -> Vector:
    """`matrix @ vector`, whose type SciPy's stubs leave open."""
    return np.asarray(matrix @ vector)


def best(scores: Vector, count: int) -> Indices:
    """The positions of up to `count` positive scores: highest first, and earliest on a tie."""
    positions = np.flatnonzero(scores > 0)
    if 0 < count < len(positions):
        least = np.partition(scores[positions], -count)[-count]
        positions = positions[scores[positions] >= least]
    return positions[np.argsort(-scores[positions], kind="stable")[: max(count, 0)]]
