"""The phrase of a question that describes a bridge: "the composer of Rusalka", "Curie's husband"."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from hoptrail.core.passage import Span
from hoptrail.core.text import WORD, fold, term, terms

_TOKEN = re.compile(rf"\([^()]*\)|{WORD.pattern}(?:-{WORD.pattern})*|[,.?;:]")
_DETERMINERS = frozenset(["the", "this", "a", "an"])
_RELATIVES = frozenset(["where", "when", "that", "which", "who", "whom", "whose"])
_AUXILIARIES = frozenset(["is", "was", "are", "were", "has", "had", "have", "been", "be", "can"])
_PREPOSITIONS = frozenset(["in", "at", "on", "of", "to", "for", "from", "by", "with"])
_PARTICIPLE = re.compile(r"\w{2,}(?:ed|ing)|born|known|written|made|built|held|won|found|sung")

# A word for a relative's relative names two steps.
_KIN = {
    "paternal grandfather": ("father", "father"),
    "paternal grandmother": ("father", "mother"),
    "maternal grandfather": ("mother", "father"),
    "maternal grandmother": ("mother", "mother"),
    "grandfather": ("parent", "father"),
    "grandmother": ("parent", "mother"),
    "grandparent": ("parent", "parent"),
    "grandchild": ("child", "child"),
    "grandson": ("child", "son"),
    "granddaughter": ("child", "daughter"),
    "father-in-law": ("spouse", "father"),
    "mother-in-law": ("spouse", "mother"),
    "son-in-law": ("daughter", "husband"),
    "daughter-in-law": ("son", "wife"),
    "child-in-law": ("child", "spouse"),
    "stepfather": ("mother", "husband"),
    "stepmother": ("father", "wife"),
    "stepchild": ("spouse", "child"),
    "uncle": ("parent", "brother"),
    "aunt": ("parent", "sister"),
    "nephew": ("sibling", "son"),
    "niece": ("sibling", "daughter"),
}
_KIN_WORD = "|".join(word.replace("-", "[- ]") for word in _KIN)


def with_kin_spelled_out(question: str) -> str:
    """So that "Ada's maternal grandfather" is "Ada's mother's father"."""

    def spelled(match: re.Match[str]) -> str:
        near, far = _KIN[re.sub(" (?=in\\b|law)", "-", match["own"] or match["of"])]
        return f"{near}'s {far}" if match["own"] else f"{far} of the {near}"

    return re.sub(
        rf"(?<=['’]s )(?P<own>{_KIN_WORD})\b|(?<=the )(?P<of>{_KIN_WORD})(?= of )", spelled, question
    )


@dataclass(frozen=True, slots=True)
class Clues:
    """The terms that tell which of a question's words belong to one step."""

    kind: Set[str]
    """What the known thing is. They tell "the opera Rusalka" from "the school Dvořák attended"."""
    stated: Set[str]
    """Those that only this step's passage has."""
    pending: Set[str]
    """Those that only later passages have."""


def description(question: str, anchor: Span, clues: Clues) -> Span | None:
    """The noun phrase around a known name that stands for something else, and takes only one step."""
    phrases = _phrases(question, anchor, clues)
    found = next(phrases, None)
    for wider in phrases if found else ():
        added = set(terms(question[wider[0] : found[0] if found else 0]))
        if added.isdisjoint(clues.stated) or not added.isdisjoint(clues.pending):
            break
        found = wider
    return found


def _phrases(question: str, anchor: Span, clues: Clues) -> Iterator[Span]:
    """From the inside out."""
    before, after = list(_TOKEN.finditer(question, 0, anchor[0])), list(_TOKEN.finditer(question, anchor[1]))
    earlier, rest = [_folded(token) for token in before], [_folded(token) for token in after]
    rest = rest[:-1] if rest[-1:] == ["?"] else rest
    if {"do", "does", "did"} & set(earlier) and rest and not _is_verb(rest[-1]):
        rest.pop()  # the question's own verb

    def span(start: int, taken: int) -> Span:
        return start, after[taken - 1].end() if taken else anchor[1]

    classed = bool(earlier) and term(earlier[-1]) in clues.kind
    if rest[:1] == ["s"] and not classed and (owned := _owned(rest[1:])):
        yield span(before[-1].start() if earlier[-1:] == ["the"] else anchor[0], 1 + owned)
        return
    for at in reversed(range(len(earlier))):
        if earlier[at] in ".?;:":
            return
        between = earlier[at + 1 :]
        if earlier[at] not in _DETERMINERS or not between or not term(between[0]):
            continue
        if any(not term(word) or _PARTICIPLE.fullmatch(word) for word in between[1:]):
            ending = _clause if _awaits_verb(between) else _modifiers
            yield span(before[at].start(), ending(rest, clues.stated))
        elif not classed and _starts_a_verb(rest) and _RELATIVES.isdisjoint(earlier[max(1, at - 1) : at]):
            yield span(before[at].start(), _clause(rest, clues.stated))


def _folded(token: re.Match[str]) -> str:
    return fold(token[0]) if token[0][0].isalnum() else token[0]


def _is_verb(word: str) -> bool:
    return word in _AUXILIARIES or bool(_PARTICIPLE.fullmatch(word))


def _starts_a_verb(rest: Sequence[str]) -> bool:
    """As "was born" and "plays for" do."""
    return bool(rest) and (
        _is_verb(rest[0]) or (rest[0].endswith("s") and rest[1:2] != [] and rest[1] in _PREPOSITIONS)
    )


def _is_noun(word: str) -> bool:
    return word.isalnum() and bool(term(word)) and not _is_verb(word)


def _owned(rest: Sequence[str]) -> int:
    """The length of what follows a possessive: "husband", "alma mater", "place of birth"."""
    if not rest or not term(rest[0]):
        return 0
    if rest[1:2] == ["of"] and rest[2:3] and _is_noun(rest[2]):
        return 3
    return 2 if rest[1:2] and _is_noun(rest[1]) and _DETERMINERS.isdisjoint(rest[2:3]) else 1


def _awaits_verb(between: Sequence[str]) -> bool:
    """In "the city where Ada lived" the name is a subject, and in "the man who met Ada" it is not."""
    clause = [at for at, word in enumerate(between) if word in _RELATIVES]
    if not clause:
        return False
    inside = between[clause[-1] + 1 :]
    if between[clause[-1]] in ("where", "when"):
        return not any(map(_is_verb, inside))
    return between[clause[-1]] not in ("who", "whose") and (not inside or inside[0] in _DETERMINERS)


def _modifiers(rest: Sequence[str], stated: Set[str]) -> int:
    """How many of the following words still belong to the phrase."""
    taken = 0
    for at, word in enumerate(rest):
        if _is_noun(word) and term(word) in stated:
            taken = at + 1
        elif word not in _PREPOSITIONS | _DETERMINERS:
            break
    return taken


def _clause(rest: Sequence[str], stated: Set[str]) -> int:
    """The length of a relative clause's verb, and of what belongs to it."""
    verb = next((at for at, word in enumerate(rest[:3]) if _is_verb(word)), 0)
    while verb < len(rest) and (rest[verb] in _AUXILIARIES or rest[verb] in _DETERMINERS):
        verb += 1
    taken = verb + (verb < len(rest) and bool(term(rest[verb])))
    taken += _modifiers(rest[taken:], stated)
    stranded = rest[taken : taken + 1] and rest[taken] in _PREPOSITIONS
    return taken + bool(stranded and not any(map(_is_noun, rest[taken + 1 : taken + 3])))
