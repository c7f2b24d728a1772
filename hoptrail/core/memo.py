"""A cache for functions that are called once for every word of every passage."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_MOST_WORDS = 2**18


class _Memo(dict[str, Value]):
    def __init__(self, function: Callable[[str], Value]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Value:
        if len(self) >= _MOST_WORDS:
            self.clear()
        self[word] = value = self._function(word)
        return value


def per_word(function: Callable[[str], Value]) -> Callable[[str], Value]:
    """Like `lru_cache`, but a hit is only a dictionary lookup."""
    return _Memo(function).__getitem__
