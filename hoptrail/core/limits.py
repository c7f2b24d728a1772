"""The stated limits on what a user may ask."""

import unicodedata

from hoptrail.core.errors import InputError
from hoptrail.core.text import BLANK

MAX_QUESTION_CHARS = 1000
MAX_HOPS = 8
MAX_TOP = 100
DEFAULT_TOP = 5
MAX_SET_PASSAGES = 500
MAX_CHOICES, MAX_CHOICE_CHARS = 100, 300
MAX_OWN_PASSAGES, MAX_OWN_CHARS = 200, 200_000
MAX_UNINDEXED_DOCUMENTS = 5000
MAX_TURNS = 50
MAX_PATHS, MAX_PATH_CHARS = 100, 4096
MAX_BATCH = 32
MAX_BODY_BYTES = 2**20


def check_question(question: str) -> str:
    """The question as one line of printable text, or an error that says what is wrong with it."""
    if len(question) > MAX_QUESTION_CHARS:
        raise InputError(
            f"The question has {len(question):,} characters; shorten it to {MAX_QUESTION_CHARS:,} or fewer."
        )
    categories = [unicodedata.category(character) for character in question]
    if "Cs" in categories:
        raise InputError("The question is not valid Unicode; send it as UTF-8.")
    printable = "".join(" " if kind == "Cc" else c for c, kind in zip(question, categories, strict=True))
    if all(kind in ("Cc", "Cf", "Zs", "Zl", "Zp") for kind in categories):
        raise InputError("The question is empty; ask something.")
    if len(BLANK.findall(question)) > 1:
        raise InputError("The question has several blanks; leave one.")
    return " ".join(printable.split())


def check_top(top: int) -> int:
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"`top` is {top}; choose a number from 1 to {MAX_TOP}.")
    return top
