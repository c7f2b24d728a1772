"""The part of a corpus that a question is confined to, as ranges of passage numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from hoptrail.core.memo import cached_property

Numbers = NDArray[np.int64]
Range = tuple[int, int]
"""A first number, and the one after the last."""

# Engines limit a query's clauses, so only the longest ranges get one each.
_MOST_RANGE_CLAUSES = 64


@dataclass(frozen=True, eq=False)
class Scope:
    """Ranges that are in order, and do not touch. There is at least one."""

    starts: Numbers
    ends: Numbers
    copies: frozenset[int] = field(default_factory=frozenset)
    """Passages that the whole corpus hides, as copies of some that lie outside."""

    @classmethod
    def covering(cls, starts: Numbers, ends: Numbers) -> Self:
        """Join ranges, which may overlap and come in any order."""
        order = np.argsort(starts, kind="stable")
        starts, reached = starts[order], np.maximum.accumulate(ends[order])
        is_gap = starts[1:] > reached[:-1]
        return cls(starts[np.append(True, is_gap)], reached[np.append(is_gap, True)])

    def __len__(self) -> int:
        return int((self.ends - self.starts).sum())

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[int]:
        return (number for start, end in self.ranges for number in range(start, end))

    def holds(self, numbers: ArrayLike) -> NDArray[np.bool_]:
        """Tell which of some passages are inside."""
        wanted = np.asarray(numbers, dtype=np.int64)
        places = self.starts.searchsorted(wanted, "right") - 1
        return np.logical_and(places >= 0, wanted < self.ends[places])

    @cached_property
    def ranges(self) -> list[Range]:
        return list(zip(self.starts.tolist(), self.ends.tolist(), strict=True))

    @cached_property
    def clauses(self) -> tuple[list[Range], list[int]]:
        """The longest ranges, and the numbers in all the others."""
        ranges = sorted(self.ranges, key=lambda bounds: bounds[0] - bounds[1])
        rest = [number for start, end in ranges[_MOST_RANGE_CLAUSES:] for number in range(start, end)]
        return ranges[:_MOST_RANGE_CLAUSES], rest

    @cached_property
    def bitmap(self) -> NDArray[np.uint8]:
        """A bit for each passage up to the last that is inside, as FAISS reads them."""
        inside = np.zeros(self.ends[-1], dtype=bool)
        for start, end in self.ranges:
            inside[start:end] = True
        return np.packbits(inside, bitorder="little")
