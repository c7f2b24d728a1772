"""Shortening a question that would crowd the passages out of a model's window.

The models read the question once with each window, and the longer it is, the more windows there are.
"""

import re

_REPEATS = re.compile(r"(.{1,200}?)\1{2,}")
# No name or number repeats itself for so long.
_LONG_RUN_CHARS = 100
_ROUGH_TOKEN = re.compile(r"[A-Za-z][a-z]{0,11}|\d{1,3}|\S")
# Half of a window. English prose of the greatest length that a question may have stays under it.
_MOST_TOKENS = 256
_TOKENS_KEPT_AT_EACH_END = 40


def shortened(question: str) -> str:
    """Return the question without long runs of one phrase, and without its middle if it is still too long."""
    question = _REPEATS.sub(lambda run: run[1] if len(run[0]) >= _LONG_RUN_CHARS else run[0], question)
    tokens = list(_ROUGH_TOKEN.finditer(question))
    if len(tokens) <= _MOST_TOKENS:
        return question
    start, end = tokens[_TOKENS_KEPT_AT_EACH_END].start(), tokens[-_TOKENS_KEPT_AT_EACH_END].start()
    return f"{question[:start].rstrip()} … {question[end:]}"
