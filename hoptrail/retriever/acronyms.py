"""Giving a question both an acronym and its long form, where the files use the one that it lacks."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from hoptrail.core.passage import Passage
from hoptrail.core.text import WORD, term, terms
from hoptrail.index.abbreviations import (
    ACRONYM,
    LONGEST_FORM_WORDS,
    definition_key,
    definitions,
    initials,
    initials_key,
    letters,
    long_form_key,
)
from hoptrail.index.bm25 import Query
from hoptrail.index.corpus import Corpus
from hoptrail.retriever.lexicon import Lexicon
from hoptrail.runtime.embedder import UNLISTED

_TOKEN = re.compile(rf"{ACRONYM.pattern}|{WORD.pattern}")
# A form that so many passages use finds them without help.
_COMMON_PASSAGES = 50
# An acronym is spelled out if there is a passage with only the long form for every so many with the acronym.
_USES_PER_MISSED_PASSAGE = 5
_MOST_DEFINITIONS, _MOST_CHANGES = 20, 4

Change = tuple[int, int, str]
"""A span of the question, and the words to put there."""


def expanded(text: str, lexicon: Lexicon) -> str:
    """Rewrite "Who chairs the CGO?" as "Who chairs the Coastal Grants Office (CGO)?", or the reverse."""
    changes = [*_spelled_out(text, lexicon), *_abbreviated(text, lexicon.corpus)]
    untouched = len(text)
    for start, end, wording in sorted(changes, key=lambda change: (-change[1], change[0])):
        if end <= untouched:
            text, untouched = text[:start] + wording + text[end:], start
    return text


def _spelled_out(text: str, lexicon: Lexicon) -> Iterator[Change]:
    corpus = lexicon.corpus

    def may_be_acronym(word: str) -> bool:
        is_english = not term(word) or lexicon.embedder.row(word) != UNLISTED
        return not is_english or (bool(ACRONYM.fullmatch(word)) and not text.isupper())

    tokens = {token[0]: token for token in _TOKEN.finditer(text) if may_be_acronym(token[0])}
    known = corpus.named([key(word) for word in tokens for key in (definition_key, initials_key)])
    listed = [word for word in tokens if definition_key(word) in known or initials_key(word) in known]
    for word in listed[:_MOST_CHANGES]:
        defining = known.get(definition_key(word))
        pairs = (
            _read(corpus, defining, definitions)
            if defining
            else _read(corpus, known[initials_key(word)], initials)
        )
        long_form = _only(form for acronym, form in pairs if letters(acronym) == letters(word))
        if not long_form or set(terms(long_form)) <= set(terms(text)):
            continue
        short, long = _using(corpus, word), _using(corpus, long_form)
        # Two letters are too often the initials of a heading by chance.
        is_chance = not defining and len(letters(word)) < 3 and bool(short)
        if is_chance or len(short) >= _COMMON_PASSAGES:
            continue
        if _USES_PER_MISSED_PASSAGE * len(long - short) >= max(len(short), 1):
            # A name that no passage has would count against every answer.
            is_used = short or not term(word)
            yield (
                *tokens[word].span(),
                f"{long_form} ({word.upper() if word.islower() else word})" if is_used else long_form,
            )


def _abbreviated(text: str, corpus: Corpus) -> Iterator[Change]:
    content = [(term(word[0]), word) for word in WORD.finditer(text) if term(word[0])]
    spans = {
        long_form_key(stem for stem, _ in content[first : last + 1]): (start.start(), content[last][1].end())
        for first, (_, start) in enumerate(content)
        for last in range(first, min(len(content), first + LONGEST_FORM_WORDS))
    }
    typed = {letters(token[0]) for token in _TOKEN.finditer(text)}
    for key, numbers in [*corpus.named([*spans]).items()][:_MOST_CHANGES]:
        pairs = _read(corpus, numbers, definitions)
        acronym = _only(short for short, form in pairs if long_form_key(terms(form)) == key)
        if not acronym or letters(acronym) in typed:
            continue
        defining = corpus.named([definition_key(acronym)]).get(definition_key(acronym), [])
        meanings = (form for short, form in _read(corpus, defining, definitions) if short == acronym)
        start, end = spans[key]
        short, long = _using(corpus, acronym), _using(corpus, text[start:end])
        if _only(meanings) and len(short - long) > len(long - short):
            yield start, end, f"{text[start:end]} ({acronym})"


def _read(
    corpus: Corpus, numbers: Sequence[int], find: Callable[[Passage], Iterable[tuple[str, str]]]
) -> list[tuple[str, str]]:
    """Read the acronyms and long forms of a few passages, from all over the list."""
    step = len(numbers) // _MOST_DEFINITIONS + 1
    return [pair for number in numbers[::step] for pair in find(corpus.passages[number])]


def _only(forms: Iterable[str]) -> str | None:
    """Return the first of some forms, if they all say the same."""
    distinct = {"".join(terms(form)): form for form in reversed([*forms])}
    return distinct.popitem()[1] if len(distinct) == 1 else None


def _using(corpus: Corpus, form: str) -> set[int]:
    phrase = tuple(terms(form))
    return set(corpus.search(Query(phrase=phrase), _COMMON_PASSAGES)) if phrase else set()
