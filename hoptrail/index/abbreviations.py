"""The acronyms that a passage defines, and the initials of its title and headings."""

import re
from collections.abc import Iterable, Iterator, Sequence

from hoptrail.core.passage import Passage
from hoptrail.core.text import WORD, bare_title, fold, term, terms

ACRONYM = re.compile(r"\b(?:(?:[A-Z]\.){2,6}|[A-Z][a-z&\d]?[A-Z][A-Za-z&\d]{0,5}\b)")
LONGEST_FORM_WORDS = 8

_PHRASE = r"[^\W_][\w &'’/-]{2,100}"
_BEFORE = re.compile(rf"({_PHRASE})[”\"]? \((?:the |or |hereafter )?[“\"]?$")
_CLOSING = re.compile(r"[”\"]?[),;]")
_DEFINED_AS = re.compile(
    r"[”\"]?(?: \(|: | [-–—=] "
    r"| (?:stands for|means|is short for|is an? (?:acronym|abbreviation) (?:for|of)) )"
    rf"[“\"]?(?:[Tt]he )?({_PHRASE})"
)
_GLOSSARY_HEADER = re.compile(r"^$|acronym|abbr|term|short|initials|code", re.IGNORECASE)


def letters(acronym: str) -> str:
    """Return one form for the ways of typing an acronym: "R&D" is "rd", and "S.L.A." and "SLAs" are "sla"."""
    return fold(acronym if acronym.islower() else acronym.removesuffix("s"))


def definition_key(acronym: str) -> str:
    """Return the title table's key for the passages that define an acronym. No name's key has a space."""
    return f"defines {letters(acronym)}"


def long_form_key(long_form_terms: Iterable[str]) -> str:
    """Return the key for the passages that give a phrase an acronym."""
    return f"shortens {' '.join(long_form_terms)}"


def initials_key(acronym: str) -> str:
    """Return the key for the first passage under each title or heading that has these initials."""
    return f"initials {letters(acronym)}"


def abbreviation_keys(passage: Passage, opens_section: bool) -> Iterator[str]:
    for acronym, long_form in definitions(passage):
        yield from (definition_key(acronym), long_form_key(terms(long_form)))
    if opens_section:
        yield from (initials_key(acronym) for acronym, _ in initials(passage))


def definitions(passage: Passage) -> Iterator[tuple[str, str]]:
    """Yield each acronym that the passage or its heading spells out, with its long form."""
    text = "\n".join([passage.title, passage.section or "", passage.text])
    for found in ACRONYM.finditer(text):
        acronym, (start, end) = found[0], found.span()
        phrases: list[str] = []
        if _CLOSING.match(text, end) and (before := _BEFORE.search(text, max(0, start - 120), start)):
            said = before[1].split()[-LONGEST_FORM_WORDS:]
            phrases += (" ".join(said[at:]) for at in range(len(said)))
        if after := _DEFINED_AS.match(text, end):
            said = after[1].split()
            # After a mere sign, the start of a sentence would often fit by chance.
            is_stated = bool(WORD.search(text, end, after.start(1)))
            phrases += (" ".join(said[:at]) for at in range(len(said), 0 if is_stated else len(said) - 1, -1))
        if long_form := next((phrase for phrase in phrases if spells(phrase, acronym)), None):
            yield acronym, long_form
    cells = passage.row.cells if passage.row else ()
    for header, cell in cells[:2]:
        if ACRONYM.fullmatch(cell) and _GLOSSARY_HEADER.search(header):
            meanings = (re.split(r"[.,;:(]", other)[0].strip() for _, other in cells[:3])
            yield from ((cell, meaning) for meaning in meanings if spells(meaning, cell))


def initials(passage: Passage) -> Iterator[tuple[str, str]]:
    """Yield the initials of the title and of each heading that is written as a name, with that name."""
    for heading in [passage.title, *(passage.section or "").split(" > ")]:
        said = [word for word in WORD.findall(bare_title(heading)) if word.isalpha()]
        said = said[1:] if said and fold(said[0]) == "the" else said
        content = list(filter(term, said))
        if 2 <= len(content) <= len(said) <= LONGEST_FORM_WORDS and not any(map(str.islower, content)):
            for acronym in {"".join(word[0] for word in form).upper() for form in (said, content)}:
                yield acronym, " ".join(said)


def spells(phrase: str, acronym: str) -> bool:
    """Align as Schwartz and Hearst do, but demand that each word other than a stop word gives its initial."""
    said = WORD.findall(re.sub(r"['’]s\b", "", phrase))
    if not 0 < len(said) <= LONGEST_FORM_WORDS or not (term(said[0]) and term(said[-1])):
        return False
    # A digit repeats the letter before it, as in "W3C", or is spelled out.
    short = letters(acronym)
    repeated = re.sub(r"(\D)(\d)", lambda found: found[1] * int(found[2]), short)
    is_longer = len(phrase) > len(acronym) + 2 and short not in map(letters, said)
    return is_longer and (_aligns(short, said) or _aligns(repeated, said))


def _aligns(short: str, said: Sequence[str]) -> bool:
    """Follow each number of the acronym's letters that the words so far can give."""
    reached = {0}
    for word in said:
        folded, before = fold(word), reached
        reached = set() if term(word) else set(before)
        for count in (count for count in before if short[count : count + 1] == folded[:1]):
            rest = iter(folded)
            while count < len(short) and short[count] in rest:
                count += 1
                reached.add(count)
    return len(short) in reached
