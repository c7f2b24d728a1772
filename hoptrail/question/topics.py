"""The names and the subject of a question, which a follow-up may refer to. None of them has a verb."""

import re

from hoptrail.core.names import name_spans
from hoptrail.core.phrasing import VERB
from hoptrail.core.text import STOP_WORDS

_CONTENT_WORD = rf"(?!(?i:{'|'.join(sorted(STOP_WORDS))}|{VERB})\b)\w[\w'’+#-]*"
_WORDS = rf"{_CONTENT_WORD}(?: {_CONTENT_WORD})*"
_DETERMINER = r"(?:the|an?|my|our) "
_INVERSION = re.compile(
    rf"(?P<asking>(?:\S+ ){{0,5}}?)(?P<verb>(?i:{VERB})) "
    rf"(?P<determiner>{_DETERMINER})?(?P<words>{_WORDS}(?: of (?:the )?{_WORDS})*)(?P<rest>.*)"
)
_OBJECT = re.compile(rf"\b{_DETERMINER}{_WORDS}")
_PREDICATE = re.compile(
    r"(?: last| first)? (?:\w+[a-df-z]ed|\w+able|born|built|made|paid|held|due|open|valid)$"
)


def names(question: str) -> list[str]:
    """Return the whole names, without those within them. The first word has a capital anyway."""
    text = re.sub(rf"^(?i:{VERB})\b|\bI\b", lambda word: word[0].lower(), question)
    spans = [(start, end) for start, end in name_spans(text) if start or " " in text[:end]]
    whole = [s for s in spans if not any(o != s and o[0] <= s[0] and s[1] <= o[1] for o in spans)]
    return [question[start:end] for start, end in whole]


def subject(question: str) -> str | None:
    """Return the noun phrase after the opening verb, unless it cannot be told where that phrase ends."""
    if not (found := _INVERSION.match(question)):
        return None
    determiner, asking, words = found["determiner"] or "", found["asking"].lower(), found["words"]
    if name := re.match(r"(?:.* )?[^\Wa-z\d]\S*(?:(?<=['’]s) \S+|(?<!['’]s)$|(?= ))", words):
        is_whole = not determiner or " of " in words or name[0] == words
        if is_whole:
            return determiner + name[0]
    if found["verb"].lower() in ("is", "are", "was", "were") and (asking or found["rest"].strip("?. ")):
        phrase = _PREDICATE.sub("", f" {words}").strip()
    # In "When does the canteen serve lunch?" the verb may be either of two words.
    elif words.count(" ") == 1 or re.match(r"wh(?:at|ich|o)|how (?:many|much|long)", asking):
        phrase = words.rpartition(" ")[0]
    else:
        phrase = _PREDICATE.sub("", words) if _PREDICATE.search(words) else ""
    return determiner + phrase if phrase and (determiner or question.islower()) else None


def direct_object(question: str) -> str | None:
    """Return "the handbook" for "Who wrote the handbook?"."""
    found = None if _INVERSION.match(question) else _OBJECT.search(question)
    return found[0] if found else None
