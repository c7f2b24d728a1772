"""Finding a generated answer in the passages, to give it their spelling."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from hoptrail.core.text import WORD, fold, words

_MIN_LIKENESS = 0.85
_WORD_OR_NUMBER = re.compile(rf"\d+(?:[.,]\d+)+|{WORD.pattern}")
_PAIRS = {"(": ")", "[": "]", "“": "”"}


def snap(answer: str, texts: Iterable[str]) -> str | None:
    """The span that the model meant, or None. Its vocabulary lacks many letters: "Łódź" comes out as "ód"."""
    texts = list(texts)
    if not WORD.search(answer):
        return None
    verbatim = re.compile(rf"(?<![^\W_])(?<!\d[.,]){re.escape(answer)}(?![^\W_]|[\u0300-\u036f]|[.,]\d)")
    if any(verbatim.search(text) for text in texts):
        return answer
    likeness, span = max((_closest_span(answer, text) for text in texts), key=lambda s: s[0], default=(0, ""))
    return span if likeness >= _MIN_LIKENESS else None


def _closest_span(answer: str, text: str) -> tuple[float, str]:
    wanted, found = "".join(words(answer)), list(_WORD_OR_NUMBER.finditer(text))
    digits, longest = _digits(answer), len(words(answer)) + 2
    # Each word as it is, and as it is left when the letters outside ASCII or outside Latin-1 are dropped.
    forms = [
        [fold(word[0].encode(kept, "ignore").decode(kept)) for word in found] for kept in ("ascii", "latin-1")
    ]
    forms.insert(0, [fold(word[0]) for word in found])
    matcher = SequenceMatcher(None, "", wanted, autojunk=False)
    best = (0.0, "")
    for length in range(1, longest + 1):
        for start in range(len(found) - length + 1):
            for spelling in dict.fromkeys("".join(form[start : start + length]) for form in forms):
                matcher.set_seq1(spelling)
                floor = max(best[0], _MIN_LIKENESS - 1e-9)
                if (
                    matcher.real_quick_ratio() > floor
                    and matcher.quick_ratio() > floor
                    and matcher.ratio() > floor
                ):
                    first, last = found[start].start(), found[start + length - 1].end()
                    if _digits(text[first:last]) == digits:  # 1,500 is like 1,600, but is another answer
                        best = (matcher.ratio(), _with_its_marks(text, first, last, answer))
    return best


def _digits(text: str) -> list[str]:
    return re.findall(r"\d", text)


def _with_its_marks(text: str, start: int, end: int, answer: str) -> str:
    """The span with a currency sign or a percent sign that the answer has, and with its brackets closed."""
    if start and text[start - 1] in "$€£¥" + ("" if answer[0].isalnum() else answer[0].strip()):
        start -= 1
    span, after = text[start:end], text[end : end + 1]
    unclosed = any(
        span.count(opening) > span.count(closing) and after == closing for opening, closing in _PAIRS.items()
    )
    return span + after if unclosed or (after == answer[-1] and not after.isalnum()) else span
