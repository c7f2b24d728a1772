"""What a passage is about, and where a text names it."""

import re
from collections.abc import Iterable, Iterator

from hoptrail.core.passage import Passage, Span
from hoptrail.core.text import WORD, bare_title, fold, terms, words

_OPENING = re.compile(r"[^(,;:]{2,80}?(?=\s*[(,]|\s+(?:is|was|are|were)\s)")
_PERSONAL = re.compile(
    r"(?:^|[.!?] )(?:He|She|His|Her)\b|\(.{0,80}\bborn\b|\(.*\d{3,4}.*[–—].*\d{3,4}\) was\b"
)
_CLOSING = re.compile(r"\)|!*(?:['’](?!s\b))?(?:\s*\([^()]*\))?")
_SIGN = re.compile(r"(?<![\w.])[-−](?=\d)|[<>≤≥~±+#%$£¥¢\u20a0-\u20bf]")
_OPENING_CHARS = 600


def subject(passage: Passage) -> str:
    """Its title, or the name that it opens with if the title is only a file's name."""
    title, opening = bare_title(passage.topic), _OPENING.match(passage.text)
    in_text = not set(terms(title)).isdisjoint(terms(passage.text[:_OPENING_CHARS]))
    named = opening and opening[0][0].isupper() and terms(opening[0]) and not opening[0].split()[-1].islower()
    return opening[0] if opening and named and not in_text else title


def names(passage: Passage) -> list[str]:
    """What it goes by, the fullest first."""
    title = bare_title(passage.title)
    found = [passage.title, title, subject(passage), *passage.aliases, title.partition(", ")[0]]
    return [name for name in dict.fromkeys(found) if WORD.search(name)]


def is_about_a_person(passage: Passage) -> bool:
    return bool(_PERSONAL.search(passage.text, 0, _OPENING_CHARS))


def mentions(name: str, text: str) -> Iterator[Span]:
    """Where the text has the name's words, whatever their case, accents and punctuation."""
    wanted, found = words(name), list(WORD.finditer(text))
    folded = [fold(word[0]) for word in found]
    for at in range(len(found) - len(wanted) + 1 if wanted else 0):
        if folded[at] == wanted[0] and folded[at : at + len(wanted)] == wanted:
            yield found[at].start(), found[at + len(wanted) - 1].end()


def spells_out(name: str, text: str) -> bool:
    """Whether the text has the name's words and also its signs: "5 °C" is not "-5 °C", nor "C" "C++"."""
    worded = any(mentions(name, text)) if words(name) else name in text
    return worded and all(sign in text for sign in _SIGN.findall(name))


def with_marks(text: str, name: Span) -> Span:
    """A name with its closing marks and its qualifier: "Help!", "Rusalka (opera)"."""
    closing = None if text[: name[0]].endswith(("'", "‘")) else _CLOSING.match(text, name[1])
    return name[0], closing.end() if closing else name[1]


def token_f1(one: str, other: str) -> float:
    """The F1 of two names' words. One that has none, such as "@" or the grade "A", only matches itself."""
    ours, theirs = (set(words(text)) - {"a", "an", "the"} for text in (one, other))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours else float(one == other != "")


def held_terms(passages: Iterable[Passage]) -> set[str]:
    """Those of their headings and their text."""
    return {found for passage in passages for found in terms(passage.titled_text)}


def echoed_terms(wanted: Iterable[str], sentence: str, passage: Passage) -> int:
    """Count the wanted terms that a sentence has. Those of its heading tell no sentence apart."""
    return len(set(terms(sentence)).intersection(wanted).difference(terms(passage.heading)))
