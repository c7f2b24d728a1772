"""Which version of a document was in force at the time that a question asks about."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass

from hoptrail.core.dates import Date
from hoptrail.core.memo import cached_property
from hoptrail.core.text import terms
from hoptrail.index.revisions import AMENDMENT, ANY_DOCUMENT, DATE, VERSION
from hoptrail.retriever.editions import Edition, dates_in, number_in

Revision = tuple[str | None, str | None]
"""A file, and one that it is said to replace or amend."""

_BEFORE = r"\b(?:before|prior to|until) "
_ORIGINAL = re.compile(r"\boriginally\b|\bthe (?P<said>(?:original|initial) \w+|first version)")
_PREVIOUS = re.compile(
    r"\b(?:previously|formerly|used to be|did\b.* used? to)\b"
    r"|\bthe (?P<said>(?:previous|former|old|older|earlier|superseded|archived) \w+)"
    rf"|{_BEFORE}(?:\w+ ){{1,3}}(?:amend|revis|chang|updat|replac|addend|new\b|current\b)"
)


@dataclass(frozen=True)
class History:
    """All the versions of one document."""

    editions: Sequence[Edition]
    stated: Set[Revision]

    def follows(self, one: Edition, other: Edition) -> bool | None:
        """Tell whether one is the later. What the files state counts for more than their names."""
        is_later, is_earlier = other.source in self._revised[one], one.source in self._revised[other]
        return is_later if is_later != is_earlier else one.follows(other)

    @cached_property
    def newest_first(self) -> list[Edition]:
        def age(edition: Edition) -> int:
            return sum(bool(self.follows(other, edition)) for other in self.editions)

        return sorted(self.editions, key=age)

    def in_force(self, question: str, text: str) -> list[Edition]:
        """Return the version that is asked about and then the earlier ones, which hold where it is silent.

        `text` is the passage that was found. The list is empty if it is unclear which version is meant.
        """
        question = question.lower()
        if named := self._named(question):
            is_excluded = re.search(rf"{_BEFORE}(?:the )?(?:{VERSION.pattern}|{AMENDMENT.pattern})", question)
            return self.newest_first[self.newest_first.index(named) + bool(is_excluded) :]
        adopted = [edition for edition in self.newest_first if not edition.is_draft] or self.newest_first
        if (dates := dates_in(question)) and not re.search(rf"\b(?:after|since) {DATE.pattern}", question):
            is_excluded = re.search(rf"{_BEFORE}(?:the )?{DATE.pattern}", question)
            return _at(dates[0], bool(is_excluded), adopted) if len(dates) == 1 else []
        if _asks_for(_ORIGINAL, question, text):
            return adopted[-1:]
        if _asks_for(_PREVIOUS, question, text):
            return adopted[1:] or self.newest_first[1:]
        return adopted

    def _named(self, question: str) -> Edition | None:
        """Find the version that is asked for as "version 1", "amendment 2" or "the draft"."""
        version, amendment = number_in(VERSION, question), number_in(AMENDMENT, question)
        fitting = (
            edition
            for edition in self.newest_first
            if (version and edition.version[: len(version)] == version)
            or (amendment and edition.amendment == amendment)
            or (edition.is_draft and "the draft" in question)
        )
        return next(fitting, None)

    @cached_property
    def _revised(self) -> dict[Edition, set[str | None]]:
        """The files that each revises, directly or by way of others."""
        revised = {edition: set[str | None]() for edition in self.editions}
        for edition, sources in revised.items():
            latest = {edition.source}
            while latest := {old for new, old in self.stated if new in latest} - sources:
                sources |= latest
        return revised


def _at(asked: Date, is_before: bool, newest_first: list[Edition]) -> list[Edition]:
    """Drop the versions that had not yet taken effect. Of those without a date, only the first is placed."""
    for place, edition in enumerate(newest_first):
        if not edition.date:
            is_original = place > 0 and edition is newest_first[-1]
            same_year = [e for e in newest_first if e.date and e.date.year == asked.year and not is_before]
            return [edition] if is_original else same_year[:1]
        if edition.date.first < asked.first if is_before else edition.date.first <= asked.last:
            return newest_first[place:]
    return []


def _asks_for(state: re.Pattern[str], question: str, text: str) -> bool:
    """Words that the text has too, such as "the original receipt", name a thing and not a version."""
    found = state.search(question)
    if not found:
        return False
    said = terms(found["said"] or "")
    is_of_a_document = ANY_DOCUMENT.issuperset(said[1:])
    return is_of_a_document or " ".join(said) not in " ".join(terms(text))
