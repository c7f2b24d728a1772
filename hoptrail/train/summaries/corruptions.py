"""False facts that look true, from which the check learns what to refuse."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from hoptrail.core.names import name_spans
from hoptrail.core.subjects import token_f1
from hoptrail.core.text import terms
from hoptrail.summarizer.check import Claim
from hoptrail.summarizer.facts import Fact

_DATE = re.compile(r"(?:\d{1,2} )?(?:[A-Z][a-z]{2,8} (?:\d{1,2}, )?)?(?<![\d,.])\d{4}\b")
_NUMBER = re.compile(r"\b\d[\d,.]*\b")
_MUTUAL = re.compile(
    r"^(?:is|was|are|were)$|marri|with$|known|called|border|brother|sister|near|named$|wife|husb"
)
# Between two items of a list, or two parts of a place, what is true of one is true of the other.
_SAME_LIST = re.compile(r"(?:[\W\d]|[A-Z]\w*|\b(?:and|or|the|of|in|de|as well as|with)\b)*")
_AUXILIARY = re.compile(r"\b(?:is|was|are|were|has|can|must|may) ")
_DOUBTS = (
    "It is a myth that {}",
    "It was falsely reported that {}",
    "It is not true that {}",
    "Nobody knows if {}",
)
_OPPOSITES = {"was born": "died", "died": "was born", "won": "lost", "lost": "won", "opened": "closed"}


def corruptions(claim: Claim, relations: Sequence[str], chance: random.Random) -> Iterator[tuple[str, Fact]]:
    """Premises, each with a fact that it does not support. `relations` are those of other facts."""
    fact, premise = claim.fact, claim.premise
    if others := _rivals(fact.object, fact, premise):
        yield premise, replace(fact, object=chance.choice(others))
    if (others := _rivals(fact.subject, fact, premise)) and not _DATE.search(fact.subject):
        yield premise, replace(fact, subject=chance.choice(others))
    if _is_name(fact.subject) and _is_name(fact.object) and not _MUTUAL.search(fact.relation):
        yield premise, Fact(fact.object, fact.relation, fact.subject)
    if _is_name(fact.object) and re.search(r" (?:by|of|for)$", fact.relation) and chance.random() < 0.5:
        yield premise, replace(fact, relation=chance.choice(["is", "was", "is", "is in"]))
    held, ending = set(terms(premise)), fact.relation.split()[-1]
    unstated = [r for r in relations if r.endswith(f" {ending}") and terms(r) and held.isdisjoint(terms(r))]
    if unstated and terms(fact.relation):
        yield premise, replace(fact, relation=chance.choice(unstated))
    for verb, opposite in _OPPOSITES.items():
        if fact.relation.startswith(verb):
            yield premise, replace(fact, relation=fact.relation.replace(verb, opposite))
    if chance.random() < 0.15:
        yield from _denials(claim, chance)


def _denials(claim: Claim, chance: random.Random) -> Iterator[tuple[str, Fact]]:
    fact, sentence = claim.fact, claim.point.sentences[claim.cited[0]]
    if _AUXILIARY.match(f"{fact.relation} ") and "not" not in fact.relation:
        yield claim.premise, replace(fact, relation=re.sub(r"^\w+", r"\g<0> not", fact.relation))
    if len(claim.cited) == 1 and f"{fact.relation} " in sentence:
        denied = re.sub(r"^\w+", rf"\g<0> {chance.choice(['not', 'never'])}", fact.relation)
        if not _AUXILIARY.match(f"{fact.relation} "):
            denied = f"never {fact.relation}"
        yield claim.premise.replace(f" {fact.relation} ", f" {denied} ", 1), fact
        yield claim.premise.replace(sentence, chance.choice(_DOUBTS).format(sentence)), fact


def _is_name(text: str) -> bool:
    return text.removeprefix("the ")[0].isupper() and len(text.split()) <= 6 and not _DATE.search(text)


def _rivals(part: str, fact: Fact, premise: str) -> list[str]:
    """The premise's other dates, numbers or names, whichever the part is."""
    part = part.removeprefix("the ")
    at = premise.rfind(part)
    if _DATE.fullmatch(part) or _NUMBER.fullmatch(part):
        pattern = _DATE if _DATE.fullmatch(part) else _NUMBER
        return [other for other in pattern.findall(premise) if other not in part and part not in other]
    if at < 0 or not _is_name(part):
        return []
    spans = [(start, end) for start, end in name_spans(premise) if " " in premise[start:end]]
    apart = [s for s in spans if not _SAME_LIST.fullmatch(premise[min(s[1], at + len(part)) : max(s[0], at)])]
    return [name for start, end in apart if not token_f1(name := premise[start:end], fact.text)]
