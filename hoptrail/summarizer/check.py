"""The check of a hop's facts: nothing invented, nothing unsupported, and nothing needed left out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from hoptrail.core.subjects import spells_out
from hoptrail.core.text import STOP_WORDS, WORD, fold, terms
from hoptrail.runtime.generator import LocalGenerator
from hoptrail.summarizer.extractive import is_balanced
from hoptrail.summarizer.facts import YES, Fact, checking_prompt, premise
from hoptrail.summarizer.outline import HopEvidence

MOST_FACTS, MOST_WORDS = 2, 26
"""For one hop."""

_TOKEN = re.compile(rf"\d+(?:[.,]\d+)+|{WORD.pattern}")
_NUMBER_WORDS = frozenset(
    re.findall(
        r"\w+",
        """two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty hundred
        thousand million billion first second third fourth fifth sixth seventh eighth ninth tenth""",
    )
)
_NEGATION = re.compile(r"n['’]t\b|\b(?:not|never|no longer|neither|nor|cannot)\b", re.IGNORECASE)
_PRONOUN = re.compile(r"(?:he|she|they|his|her|their)\b", re.IGNORECASE)
# A name may lose this many of its words, as "Hillary Rodham Clinton" does.
_DROPPED_WORDS = 3
_NEW_TERMS = 1
# On HotpotQA's tuning questions, most false facts had a word of their own and a "yes" below this.
_SURE = 0.9


@dataclass(frozen=True, slots=True)
class Claim:
    """A fact of a hop, and the numbers of the evidence that it cites."""

    fact: Fact
    point: HopEvidence
    cited: tuple[int, ...]

    @property
    def premise(self) -> str:
        return premise(self.point, self.cited)

    @property
    def own_terms(self) -> set[str]:
        return set(terms(self.fact.text)) - set(terms(self.premise))


def claims(facts: Sequence[Fact], point: HopEvidence, question: str) -> list[Claim]:
    """The facts with their citations, if they pass every test that needs no model."""
    found = [Claim(fact, point, _cited(fact, point)) for fact in facts]
    text = " ; ".join(fact.text for fact in facts)
    complete = all(spells_out(name, text) for name in point.required_entities)
    brief = len(facts) <= MOST_FACTS and len(text.split()) <= MOST_WORDS
    return found if complete and brief and all(_is_sound(claim, question) for claim in found) else []


def supported(found: Sequence[Claim], model: LocalGenerator) -> list[bool]:
    """Whether the model reads each fact in the sentences that it cites."""
    verdicts = model.generate_each([checking_prompt(claim.premise, claim.fact) for claim in found], 1)
    return [
        best.text == YES and (best.probability >= _SURE or not claim.own_terms)
        for claim, (best,) in zip(found, verdicts, strict=True)
    ]


def invented(text: str, sources: Sequence[str]) -> list[str]:
    """The names, numbers and dates that no source has. The words of each must stand together in one."""
    held = [stretch for source in sources for stretch in _stretches(source)]
    return [" ".join(run) for run in _runs(text) if not any(_holds(tokens, run) for tokens in held)]


def _is_sound(claim: Claim, question: str) -> bool:
    fact, source = claim.fact, claim.premise
    closed = all(map(is_balanced, fact.triple))
    says_something = not set(terms(fact.object)) <= set(terms(fact.subject))
    # The question is what is in doubt, so a fact may take a word from it but not a whole claim.
    own_words = len(claim.own_terms) <= _NEW_TERMS
    denied = {t for found in _NEGATION.finditer(source) for t in terms(source[found.end() :])[:2]}
    said = terms(f"{fact.relation} {fact.object}")
    denies_rightly = bool(denied) if _NEGATION.search(fact.text) else denied.isdisjoint(said)
    known = not any(invented(part, [source, question]) for part in fact.triple)
    named = not _PRONOUN.match(fact.subject)
    return closed and named and says_something and own_words and denies_rightly and known


def _cited(fact: Fact, point: HopEvidence) -> tuple[int, ...]:
    """The sentence that has most of the fact's terms, and any that must supply one of its names."""
    held = {number: set(terms(sentence)) for number, sentence in point.sentences.items()}
    wanted = set(terms(f"{fact.relation} {fact.object}"))
    unheaded = set(terms(fact.text)) - set(terms(point.passage.heading))
    cited = {max(held, key=lambda number: (len(held[number] & unheaded), len(held[number] & wanted)))}
    for run in (run for part in fact.triple for run in _runs(part)):
        name = " ".join(run)
        if invented(name, [premise(point, cited)]):
            cited.update([number for number in held if not invented(name, [point.sentences[number]])][:1])
    return tuple(sorted(cited))


def _runs(text: str) -> Iterator[list[str]]:
    """Capitalised words and numbers that follow one another."""
    run: list[str] = []
    end = 0
    for token in _TOKEN.finditer(text):
        word, gap = token[0], text[end : token.start()]
        notable = _is_notable(word)
        if run and not (notable and (gap in (" ", "-", "–") or (gap == ", " and run[-1].isdigit()))):
            yield run
            run = []
        run += [word] if notable else []
        end = token.end()
    if run:
        yield run


def _stretches(source: str) -> Iterator[list[str]]:
    """A source's words, cut wherever a name must end. A source without capitals gives no sign of that."""

    def ends_a_name(token: str) -> bool:
        return token in ("and", "or") or not (
            _is_notable(token) or fold(token) in STOP_WORDS or len(token) < 4
        )

    for _, tokens in groupby(_TOKEN.findall(source), key=lambda t: not source.islower() and ends_a_name(t)):
        yield list(map(_key, tokens))


def _is_notable(word: str) -> bool:
    return (not word.islower() and fold(word) not in STOP_WORDS) or word in _NUMBER_WORDS


def _key(token: str) -> str:
    return re.sub(r",(?=\d{3})", "", token) if token[0].isdigit() and not token.isalnum() else fold(token)


def _holds(tokens: Sequence[str], run: Sequence[str]) -> bool:
    wanted = Counter(map(_key, run))
    # A date loses nothing, or it could take its year from the date beside it.
    width = len(run) + (1 if any(word.isdigit() for word in run) else _DROPPED_WORDS)
    return any(not wanted - Counter(tokens[at : at + width]) for at, t in enumerate(tokens) if t in wanted)
