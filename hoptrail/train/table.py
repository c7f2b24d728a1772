"""Labelled rows of features, with the fold that each came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hoptrail.core.errors import InputError
from hoptrail.runtime.trees import Matrix, Trees


@dataclass(frozen=True)
class Table:
    names: Sequence[str]
    rows: Matrix
    labels: NDArray[np.float64]
    weights: NDArray[np.float64]
    offsets: NDArray[np.float64]
    """Log-odds for the model to correct, or zeros."""
    folds: NDArray[np.int64]

    @classmethod
    def of(
        cls, names: Sequence[str], blocks: Sequence[Matrix], labels: Sequence[float], fold: int
    ) -> "Table":
        rows = np.vstack([np.empty((0, len(names)), dtype=np.float32), *blocks])
        return cls(
            names,
            rows,
            np.array(labels, dtype=np.float64),
            np.ones(len(rows)),
            np.zeros(len(rows)),
            np.full(len(rows), fold),
        )

    @classmethod
    def joined(cls, tables: Iterable["Table"]) -> "Table":
        parts = list(tables)
        columns = zip(*(table._columns for table in parts), strict=True)
        return cls(parts[0].names, *map(np.concatenate, columns))

    def where(self, kept: NDArray[np.bool]) -> "Table":
        return Table(self.names, *(column[kept] for column in self._columns))

    def outside(self, fold: int) -> "Table":
        return self.where(self.folds != fold)

    def sampled(self, chances: NDArray[np.float64], rng: np.random.Generator) -> "Table":
        """Keep each row by its chance, and weigh it up to match."""
        return replace(self, weights=self.weights / chances).where(rng.random(len(chances)) < chances)

    def fit(self, options: Mapping[str, Any], seed: int, threads: int) -> Trees:
        if len(np.unique(self.labels)) < 2:
            raise InputError("There are too few labelled questions to train on; name more or larger files.")
        options = {**options, "seed": seed, "num_threads": threads}
        return Trees.fit(self.rows, self.labels, self.weights, self.offsets, self.names, options)

    @property
    def _columns(self) -> tuple[NDArray[Any], ...]:
        return self.rows, self.labels, self.weights, self.offsets, self.folds
