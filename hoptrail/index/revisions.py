"""What a file's names and words say of the documents that it replaces or amends, or that replace it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hoptrail.core.passage import Passage
from hoptrail.core.text import WORD, term, terms

STANDING = (
    "policy|rule|regulation|bylaw|charter|code|standard|procedure|protocol|guideline|guidance|guide|handbook"
    "|manual|specification|terms|agreement|contract|lease|licence|license|tariff|price|pricing|fee|rate"
)
"""Kinds of document that hold until they are replaced, unlike reports or minutes."""
VERSION = re.compile(
    r"\b(?:(?:v|ver|version|rev|revision|edition)[ .-]?(?:\d+(?:\.\d+)*|(?<=[ .-])[a-z])"
    r"|(?:\d+(?:st|nd|rd|th)|first|second|third) edition"
    r"|draft|final|revised|updated|old|latest|current|previous|archived?|superseded)\b",
    re.IGNORECASE,
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DATE = re.compile(
    rf"\b(?:(?:\d\d?\w{{0,2}} )?{_MONTH}[ -](?:\d\d?\w{{0,2}},? )?|(?:\d\d?[-./]){{2}}|fy ?)?"
    r"(?:19|20)\d\d(?:[01]\d[0-3]\d|(?:[-–./ ]\d\d){0,2})\b",
    re.IGNORECASE,
)

_KIND = (
    f"{STANDING}|policies|document|version|edition|revision|amendment|addendum|notice|memo|letter|plan|list"
    "|schedule|report"
)
ANY_DOCUMENT = frozenset(terms(f"{_KIND} all earlier prior former one"))
_CUE = re.compile(r"eplac|upersed|mend|ddend|evok|epeal|EPLAC|UPERSED|MEND|DDEND")
_OBJECT = r":? (?P<object>(?:[^.;\n]|\.(?=\w)){0,120})"
_SENTENCE = re.compile(
    rf"\b(?P<subject>(?:this|these|the) (?:[\w-]+ ){{0,4}}?(?:{_KIND})s?)\b"
    r"(?:(?!\b(?:how|when|if|that|who)\b)[^.;\n]|\.(?=\w| It\b)){0,120}?(?<!not)(?<!to) "
    r"(?:(?:replac|supersed|revok)es?|(?:amend|repeal)s?"
    rf"|(?:replaced|superseded|amended) (?:[\w ]{{0,30}} )?by){_OBJECT}",
    re.IGNORECASE,
)
_LABEL = re.compile(
    rf"(?:^|[.;(] ?)(?:supersedes|amends|replaces(?=:)|(?:superseded|replaced|amended) by){_OBJECT}",
    re.IGNORECASE | re.MULTILINE,
)
AMENDMENT = re.compile(
    r"(?:\b(?:first|second|third|fourth|fifth) )?\b(?:amendment|addendum)\b(?:[ #-]*(?:no\.? ?)?\d+\b)?",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[,:()]|\b(?:dated|issued|published|adopted|signed|effective)\b")
_MOST_PARTS = 6


class Reference(NamedTuple):
    """The words with which a passage names a document that is an earlier or later form of its own."""

    words: str
    is_later: bool
    """Whether the named document is the later, as in "This policy is replaced by ..."."""


def stem(name: str) -> tuple[str, ...]:
    """Return a name's terms without its date and version, which all of a document's versions share."""
    return tuple(terms(DATE.sub(" ", VERSION.sub(" ", name))))


def stems(passage: Passage) -> set[tuple[str, ...]]:
    """Return the stems of a file's title and of its name."""
    return {stem(passage.title), stem(passage.aliases[0])} - {()}


def opening_key(name: tuple[str, ...]) -> str:
    """Return the title table's key for the first passage of each file that has a stem."""
    return f"opens {' '.join(name)}"


def statement_key(name: tuple[str, ...]) -> str:
    """Return the key for the passages that tie a file with this stem to another."""
    return f"revises {' '.join(name)}"


def revision_keys(passage: Passage, opens_file: bool) -> Iterator[str]:
    if opens_file:
        yield from map(opening_key, stems(passage))
    for reference in references(passage, opens_file):
        yield from map(statement_key, stems(passage) | names_in(reference.words, passage))


def references(passage: Passage, with_title: bool = True) -> Iterator[Reference]:
    for name in (passage.title, passage.aliases[0]) if with_title else ():
        if AMENDMENT.search(name):
            yield Reference(AMENDMENT.sub(",", name), is_later=False)
    if _CUE.search(passage.text):
        yield from map(_reference, _LABEL.finditer(passage.text))
        for found in _SENTENCE.finditer(passage.text):
            subject = found["subject"]
            if not subject.lower().startswith("the ") or stem(subject) in stems(passage):
                yield _reference(found)


def _reference(statement: re.Match[str]) -> Reference:
    verb = statement.string[statement.start() : statement.start("object")]
    return Reference(statement["object"], is_later=verb.lower().rstrip(": ").endswith(" by"))


def names_in(reference: str, passage: Passage) -> set[tuple[str, ...]]:
    """Return the stems that a reference may mean. "The 2022 policy" has those of the passage's own file."""
    parted = _BREAK.sub(" of ", DATE.sub(" of ", VERSION.sub(" of ", reference)))
    marked = " ".join(term(word) or "|" for word in WORD.findall(parted))
    parts = [part.split() for part in marked.split("|") if part.strip()][:_MOST_PARTS]
    names = {
        tuple(word for part in parts[first:end] for word in part)
        for first in range(len(parts))
        for end in range(first + 1, len(parts) + 1)
    }
    means_own = ANY_DOCUMENT.issuperset(parts[0]) if parts else parted != reference
    return names | stems(passage) if means_own else names
