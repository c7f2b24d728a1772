"""The 64-bit hashes that an index's tables hold in place of strings."""

from collections.abc import Iterable
from hashlib import blake2b
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


def hashes(texts: Iterable[str]) -> Hashes:
    return np.frombuffer(
        b"".join([blake2b(text.encode(), digest_size=8).digest() for text in texts]), dtype="<u8"
    )


def hashed(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


def positions(wanted: Hashes, among: Hashes) -> NDArray[np.intp]:
    """The place of each hash in a sorted table, or -1."""
    if not len(among):
        return np.full(len(wanted), -1)
    places = among.searchsorted(wanted).clip(max=len(among) - 1)
    return np.where(among[places] == wanted, places, -1)


def array_bytes(array: NDArray[Any]) -> bytes:
    """As a `.npy` file."""
    np.save(buffer := BytesIO(), array)
    return buffer.getvalue()
