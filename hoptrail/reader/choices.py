"""Answering with one of the choices that a question came with."""

import re
from collections.abc import Sequence

from hoptrail.core.passage import Passage
from hoptrail.core.text import STOP_WORDS, WORD, fold, term
from hoptrail.reader.flan import FlanReader
from hoptrail.reader.generative import GenerativeReader
from hoptrail.reader.protocol import Reader

_TOKEN = re.compile(rf"(?<!\w)-?\d+(?:[.,]\d+)*(?!\w)|{WORD.pattern}")
_SAME_AS = {term("true"): "yes", term("false"): "no"}
_NEGATIONS = frozenset(["no", "not", "non", "never"])
# The choices that the passages state come first, so those past this are the least likely.
_LISTED_CHARS = 1500


def choose_among(
    reader: Reader, question: str, passages: Sequence[Passage], choices: Sequence[str], abstain: bool
) -> str | None:
    """Show the reader the choices. It always picks one, so with `abstain` it sees only stated ones."""
    stated = [choice for choice in choices if _is_stated(choice, passages)]
    offered = stated if abstain else [*stated, *(choice for choice in choices if choice not in stated)]
    if not offered:
        return None
    listed = "".join(f"\n- {' '.join(choice.split())}" for choice in offered)[:_LISTED_CHARS]
    # Told that it may refuse, Flan-T5 would take that for a part of the last choice.
    reader = GenerativeReader(reader.generator) if isinstance(reader, FlanReader) else reader
    choice = named_choice(reader.read(f"{question}\nOPTIONS:{listed}", passages).text or "", offered)
    return choice if choice or abstain else offered[0]


def named_choice(answer: str, choices: Sequence[str]) -> str | None:
    """The one choice that is the answer, or else the one that holds it or is held by it."""
    said = _tokens(answer)
    if same := [choice for choice in choices if _tokens(choice) == said]:
        return answer if answer in same else same[0]
    alike = {
        c: tokens for c in choices if (tokens := _tokens(c)) and tokens & _NEGATIONS == said & _NEGATIONS
    }
    held = [choice for choice, tokens in alike.items() if tokens <= said]
    # Of "York" and "New York", "New York City" names the second; "York and Leeds" names neither alone.
    widest = [choice for choice in held if not any(alike[choice] < alike[other] for other in held)]
    holding = [choice for choice, tokens in alike.items() if said and said <= tokens]
    return found[0] if len(found := widest or holding) == 1 else None


def _tokens(text: str) -> frozenset[str]:
    """Numbers whole, and words by their stems. A stop word may tell "World War I" from "World War II"."""
    found = (token.replace(",", "") for token in _TOKEN.findall(text))
    stems = (token if token[-1].isdigit() else term(token) or fold(token) for token in found)
    return frozenset(_SAME_AS.get(stem, stem) for stem in stems) - {"the"}


def _is_stated(choice: str, passages: Sequence[Passage]) -> bool:
    """Whether the passages have most of its words."""
    held = frozenset().union(*(_tokens(passage.titled_text) for passage in passages))
    said = _tokens(choice) - STOP_WORDS or _tokens(choice)
    return said <= {"yes", "no"} or 2 * len(said & held) > len(said)
