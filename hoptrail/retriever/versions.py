"""Finding the documents that replace or amend a retrieved one, or that it replaces or amends."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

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
from hoptrail.retriever.editions import Edition
from hoptrail.retriever.match import Match
from hoptrail.retriever.precedence import History, Revision
from hoptrail.retriever.question import Question
from hoptrail.retriever.rows import Numbered

_RANKED_PASSAGES, _COMPANIONS_PER_PASSAGE, _OPENING_PASSAGES = 3, 3, 3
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
    """Pair the best few passages with their counterparts in other versions, the one in force first."""
    pairs = list[Version]()
    families: dict[str | None, tuple[History, dict[Edition, range]]] = {}
    for match in ranking[:_RANKED_PASSAGES]:
        if is_from_file(passage := match.passage):
            if passage.source not in families:
                families[passage.source] = _family(question.lexicon.corpus, match.number, passage)
            pairs += _companions(match, *families[passage.source])
    return pairs


def _companions(match: Match, history: History, extents: dict[Edition, range]) -> list[Version]:
    if not extents:
        return []
    own = next(edition for edition in extents if edition.source == match.passage.source)
    in_force = history.in_force(match.question.text, match.passage.text)
    # Those that hold in place of its own are the ones before it in that list.
    prevailing = in_force[: in_force.index(own)] if own in in_force else in_force
    others = [edition for edition in dict.fromkeys([*in_force, *history.newest_first]) if edition != own]
    versions = []
    for edition in others[:_MOST_FILES]:
        is_known = in_force and history.follows(edition, own) is not None
        if other := _counterpart(match, extents[edition]):
            versions.append(Version(match, other, edition in prevailing if is_known else None))
    # The first is kept whatever it says, and with it those that have most of the question.
    closest = sorted(versions[1:], key=lambda version: -match.question.share(version.other.mask))
    return [version for version in versions if version not in closest[_COMPANIONS_PER_PASSAGE - 1 :]]


def _family(corpus: Corpus, number: int, passage: Passage) -> tuple[History, dict[Edition, range]]:
    """Gather the versions of a passage's file, with the numbers of the passages of each."""
    files = {other.source: (at, other) for at, other in [(number, passage), *_editions(corpus, passage)]}
    stated, pending = set[Revision](), [passage]
    # Two amendments are tied only by way of what they amend.
    for member in islice(pending, _MOST_FILES):
        for (at, other), is_later in _stated(corpus, member):
            stated.add((other.source, member.source) if is_later else (member.source, other.source))
            if all(other.source != seen.source for seen in pending):
                files[other.source] = at, other
                pending.append(other)
    extents = [_extent(corpus, *file) for file in files.values()] if len(files) > 1 else []
    editions = {Edition.of([corpus.passages[n] for n in e[:_OPENING_PASSAGES]]): e for e in extents}
    return History(list(editions), stated), editions


def _stated(corpus: Corpus, passage: Passage) -> Iterator[tuple[Numbered, bool]]:
    """Yield a passage of each file that a statement ties to this one, and whether it is the later."""
    statements = _read(corpus, map(statement_key, stems(passage)))
    statements.sort(key=lambda statement: statement[1].source != passage.source)
    for number, statement in statements[:_MOST_STATEMENTS]:
        for reference in references(statement):
            meant = _meant(corpus, reference.words, statement)
            if statement.source == passage.source:
                yield from ((file, reference.is_later) for file in meant)
            elif any(other.source == passage.source for _, other in meant):
                yield (number, statement), not reference.is_later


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


def _extent(corpus: Corpus, number: int, passage: Passage) -> range:
    """Return the numbers of the passages of the file that has this one."""

    def is_inside(at: int) -> bool:
        return corpus.passages[at].source == passage.source

    before = range(max(0, number - _FURTHEST), number)
    after = range(number, min(len(corpus.passages), number + _FURTHEST))
    start = before.start + bisect_left(before, True, key=is_inside)
    return range(start, after.start + bisect_left(after, True, key=lambda at: not is_inside(at)))


def _counterpart(match: Match, extent: range) -> Match | None:
    """Find the passage that best matches the question in another file."""
    question, corpus = match.question, match.question.lexicon.corpus
    weights = dict.fromkeys(terms(match.passage.text)[:_COUNTERPART_TERMS], _COUNTERPART_WEIGHT)
    weights |= dict.fromkeys(question.terms, 1.0)
    hits = corpus.search(Query(tuple(weights.items()), within=tuple(extent)), _COUNTERPART_HITS)
    source = corpus.passages[extent.start].source
    matches = (
        Match(question.lexicon.profile(n), question) for n in hits if corpus.passages[n].source == source
    )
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
