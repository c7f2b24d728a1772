"""Finding the documents that replace or amend a retrieved one, or that it replaces or amends."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from hoptrail.core.passage import Passage
from hoptrail.core.text import YEAR, bare_title, terms
from hoptrail.index.bm25 import Query
from hoptrail.index.corpus import Corpus
from hoptrail.index.revisions import (
    DATE,
    STANDING,
    VERSION,
    names_in,
    opening_key,
    references,
    statement_key,
    stem,
    stems,
)
from hoptrail.index.titles import is_from_file
from hoptrail.retriever.match import Match
from hoptrail.retriever.question import Question
from hoptrail.retriever.rows import Numbered

_RANKED_PASSAGES, _COMPANIONS_PER_PASSAGE = 3, 3
_MOST_READ, _MOST_STATEMENTS, _MOST_FILES, _MOST_NAMESAKES, _FURTHEST = 60, 12, 8, 2, 2000
# The ranked passage's words find its counterpart where the question's leave a choice.
_COUNTERPART_TERMS, _COUNTERPART_WEIGHT, _COUNTERPART_HITS = 30, 0.2, 5
_STANDING = frozenset(terms(STANDING))
_PERIODIC = frozenset(terms("report minutes meeting agenda notes review log invoice statement newsletter"))


@dataclass(frozen=True)
class Version:
    match: Match
    other: Match
    """Its counterpart in another version of its file."""
    prevails: bool | None
    """Whether the other is the one in force at the time that is asked about. None if that is unclear."""


def other_versions(question: Question, ranking: Sequence[Match]) -> list[Version]:
    """Pair the best few passages with their counterparts in other versions, best first."""
    corpus, pairs = question.lexicon.corpus, list[Version]()
    related: dict[str | None, list[Numbered]] = {}
    for match in ranking[:_RANKED_PASSAGES]:
        passage = match.passage
        if not is_from_file(passage):
            continue
        if passage.source not in related:
            found = [*_stated(corpus, passage), *_editions(corpus, passage)]
            files = {other.source: (number, other) for number, other in found}
            related[passage.source] = sorted(files.values(), key=lambda file: _age(file[1]), reverse=True)
        counterparts = (_counterpart(match, *file) for file in related[passage.source][:_MOST_FILES])
        companions = list(filter(None, counterparts))
        # The newest comes first whatever it says, and then those that have most of the question.
        companions[1:] = sorted(companions[1:], key=lambda companion: -question.share(companion.mask))
        pairs += [Version(match, companion, None) for companion in companions[:_COMPANIONS_PER_PASSAGE]]
    return pairs


def _stated(corpus: Corpus, passage: Passage) -> Iterator[Numbered]:
    """Yield a passage of each file that this one says it revises or is revised by, or that says so of it."""
    statements = _read(corpus, map(statement_key, stems(passage)))
    statements.sort(key=lambda statement: statement[1].source != passage.source)
    for number, statement in statements[:_MOST_STATEMENTS]:
        meant = [file for reference in references(statement) for file in _meant(corpus, reference, statement)]
        if statement.source == passage.source:
            yield from meant
        elif any(other.source == passage.source for _, other in meant):
            yield number, statement


def _meant(corpus: Corpus, reference: str, statement: Passage) -> list[Numbered]:
    """Of the files with a name that a reference gives, find those whose dates and folders fit it best."""
    said, own = set(terms(reference)), set(terms(_label(statement)))
    years = set(YEAR.findall(reference))
    fits = {}
    for number, other in _read(corpus, map(opening_key, names_in(reference, statement))):
        label = set(terms(_label(other)))
        is_of_another_year = years and YEAR.search(_label(other)) and not years & label
        is_namesake = stems(other) & stems(statement) and _are_of_different_things(other, statement)
        if other.source != statement.source and not is_namesake:
            fits[number, other] = not is_of_another_year, len(label & said), len(label & own)
    best_fit = max(fits.values(), default=None)
    best = [file for file, fit in fits.items() if fit == best_fit]
    return best if len(best) <= _MOST_NAMESAKES else []


def _editions(corpus: Corpus, passage: Passage) -> Iterator[Numbered]:
    """Yield the first passage of each file whose names differ from this one's only in a version or date."""
    for number, other in _read(corpus, map(opening_key, stems(passage))):
        is_namesake = other.source != passage.source and not _are_of_different_things(passage, other)
        if is_namesake and _are_editions(passage, other):
            yield number, other


def _are_editions(one: Passage, other: Passage) -> bool:
    """Tell two versions of one document from two documents of a series, such as reports or seasons."""
    subject, ours, theirs = _subject(one), _marks(VERSION, one), _marks(VERSION, other)
    is_periodic = bool(subject & _PERIODIC)
    is_standing = bool(subject & _STANDING) and not is_periodic
    is_renumbered = any(character.isdigit() for mark in ours ^ theirs for character in mark)
    if _marks(DATE, one) != _marks(DATE, other):
        return is_standing or (is_renumbered and not is_periodic)
    # "Final" or "Old" may be a word of a name, as in "Cup Final".
    is_status = bool(ours and theirs) or bare_title(one.title) == bare_title(other.title)
    return ours != theirs and (is_renumbered or is_standing or is_status)


def _counterpart(match: Match, number: int, other: Passage) -> Match | None:
    """Find the passage that best matches the question in the file that has passage `number`."""
    question, corpus = match.question, match.question.lexicon.corpus

    def is_inside(at: int) -> bool:
        return corpus.passages[at].source == other.source

    before = range(max(0, number - _FURTHEST), number)
    after = range(number, min(len(corpus.passages), number + _FURTHEST))
    start = before.start + bisect_left(before, True, key=is_inside)
    end = after.start + bisect_left(after, True, key=lambda at: not is_inside(at))
    weights = dict.fromkeys(terms(match.passage.text)[:_COUNTERPART_TERMS], _COUNTERPART_WEIGHT)
    weights |= dict.fromkeys(question.terms, 1.0)
    hits = corpus.search(Query(tuple(weights.items()), within=tuple(range(start, end))), _COUNTERPART_HITS)
    matches = (Match(question.lexicon.profile(hit), question) for hit in hits if is_inside(hit))
    return max((found for found in matches if found.mask), key=lambda m: question.share(m.mask), default=None)


def _read(corpus: Corpus, keys: Iterable[str]) -> list[Numbered]:
    """Read the passages under some keys, but for a key that too many share to tell them apart."""
    listed = (numbers for numbers in corpus.named([*keys]).values() if len(numbers) <= _MOST_READ)
    return [(n, corpus.passages[n]) for n in sorted({number for numbers in listed for number in numbers})]


def _label(passage: Passage) -> str:
    return ", ".join(filter(None, (*passage.context, passage.aliases[0], passage.title, passage.date)))


def _subject(passage: Passage) -> set[str]:
    return {word for name in (*passage.context, passage.title) for word in stem(name)}


def _are_of_different_things(one: Passage, other: Passage) -> bool:
    """Say whether each has a word in its folders or names that the other lacks, as two tenants' leases do."""
    return bool(_subject(one) - _subject(other)) and bool(_subject(other) - _subject(one))


def _marks(pattern: re.Pattern[str], passage: Passage) -> set[str]:
    return set(pattern.findall(_label(passage).lower()))


def _age(passage: Passage) -> tuple[list[str], list[int]]:
    """Order files from old to new, by their years and then by their other numbers."""
    label = _label(passage)
    return sorted(YEAR.findall(label))[-1:], [int(digits) for digits in re.findall(r"\d{1,9}", label)]
