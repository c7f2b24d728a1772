"""Finding a generated answer in the passages, to give it their spelling."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate

from hoptrail.core.text import WORD, fold
from hoptrail.runtime.generator import UNKNOWN

_TOKEN = re.compile(rf"\d+(?:[.,]\d+)+|{WORD.pattern}")
_MEANINGFUL_MARK = re.compile(r"[$€£¥%+#]|^-(?=\d)")
# What T5's vocabulary may lack.
_UNSPELLABLE = r"(?:[{}<\\^~`]|[^\s\x00-\x7f])+"
_CLOSING = {"(": ")", "[": "]", "“": "”"}


def snap(answer: str, texts: Sequence[str]) -> str | None:
    """The span that differs from the answer only in case, spacing, punctuation or accented letters.

    The model's vocabulary lacks many letters, so "Łódź" comes out as "ód". Nothing looser is safe:
    "Henry VII" is very like "Henry VIII".
    """
    if UNKNOWN in answer:
        pattern = re.compile(_UNSPELLABLE.join(map(re.escape, answer.split(UNKNOWN))))
        found = next(filter(None, map(pattern.search, texts)), None)
        return found[0] if found else snap(" ".join(answer.replace(UNKNOWN, "").split()), texts)
    if not WORD.search(answer):  # a sign is an answer where the text speaks of it, and not in passing
        alone = re.compile(rf"""(?<![^\s"'`(]){re.escape(answer)}(?![^\s"'`).,])""")
        return answer if answer and any(map(alone.search, texts)) else None
    verbatim = re.compile(rf"(?<![^\W_])(?<!\d[.,]){re.escape(answer)}(?![^\W_]|[\u0300-\u036f]|[.,]\d)")
    if any(verbatim.search(text) for text in texts):
        return answer
    spans = (
        span for key in (_unaccented, _ascii_only) for text in texts for span in _spans(answer, text, key)
    )
    return next((span for span in spans if _has_all_of(answer, span)), None)


def _unaccented(token: str) -> str:
    return ".".join(map(fold, token.split(".")))  # 1,500 is 1500, but 1.5 is not 15


def _ascii_only(token: str) -> str:
    return _unaccented(token.encode("ascii", "ignore").decode())


def _spans(answer: str, text: str, key: Callable[[str], str]) -> Iterator[str]:
    """Runs of whole tokens whose keys, joined, are those of the answer."""
    wanted = "".join(map(key, _TOKEN.findall(answer)))
    tokens = [token for token in _TOKEN.finditer(text) if key(token[0])]
    keys = [key(token[0]) for token in tokens]
    starts = {offset: place for place, offset in enumerate(accumulate(map(len, keys), initial=0))}
    for found in re.finditer(f"(?={re.escape(wanted)})", "".join(keys)) if wanted else ():
        first, after = starts.get(found.start()), starts.get(found.start() + len(wanted))
        if first is not None and after is not None:
            yield _with_its_marks(text, tokens[first].start(), tokens[after - 1].end(), answer)


def _with_its_marks(text: str, start: int, end: int, answer: str) -> str:
    """The span with its currency sign, the marks at the answer's ends, and its brackets closed."""
    if start and text[start - 1] in "$€£¥" + ("" if answer[0].isalnum() else answer[0].strip()):
        start -= 1
    span, after = text[start:end], text[end : end + 1]
    unclosed = any(span.count(a) > span.count(b) and after == b for a, b in _CLOSING.items())
    return span + after if unclosed or (after == answer[-1] and not after.isalnum()) else span


def _has_all_of(answer: str, span: str) -> bool:
    """The model drops letters and adds none, and "$5" is not "£5"."""
    letters = iter("".join(map(fold, WORD.findall(span))))
    in_order = all(letter in letters for letter in "".join(map(fold, WORD.findall(answer))))
    return in_order and set(_MEANINGFUL_MARK.findall(answer)) <= set(_MEANINGFUL_MARK.findall(span))
