"""The words that comparisons are made of. The lists are of English, and of no set of questions."""

import re

from hoptrail.core.text import STOP_WORDS

SIDE = r"@\d+"
"""What stands for a compared thing, so that no word of its name is taken for the question's."""

BIRTH, DEATH, RELEASE, ORIGIN = "born", "died", "released", "dates from"
"""The events that are known. Any other is given in the question's own words."""
BEGINNING = "began"
"""A person's birth, or a thing's origin."""


class Unsure(Exception):
    """What is asked, or a value that it needs, is not clear, so nothing is computed."""


def any_of(words: str) -> str:
    """A pattern for any of the words, in which "_" joins a phrase."""
    return rf"\b(?:{'|'.join(words.split())})\b".replace("_", " ")


def has(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


def without(pattern: str, text: str) -> str:
    return " ".join(re.sub(pattern, " ", text, flags=re.IGNORECASE).split())


EARLY = any_of(r"first earlier earliest sooner soonest before prior_to preced\w+ predat\w+ longe[rs]t?_ago")
LATE = any_of(r"later latest last recent recently after afterwards? second postdat\w+")
OLD = any_of("older oldest elder eldest senior")
YOUNG = any_of("younger youngest newer newest junior")
MORE, FEWER = any_of("more most"), any_of("fewer fewest less least")
GREATER = r"\b(?P<greater>tall|high|long|wid|deep|heavi|fast|larg|bigg|great)e(?:r|st)\b"
LESSER = r"\b(?P<lesser>low|short|narrow|shallow|light|slow|cheap|small)e(?:r|st)\b"
SIZE = f"(?:{GREATER}|{LESSER})"
OUTLIVE = any_of(r"outliv\w+")
COMPARING = re.sub(
    r"\?P<\w+>", "?:", f"(?:{'|'.join([EARLY, LATE, OLD, YOUNG, MORE, FEWER, SIZE, OUTLIVE])})"
)
PIVOT = any_of(r"than before after prior_to preced\w+ predat\w+ postdat\w+ outliv\w+")
NEGATION = r"\bnot\b|\bnever\b|n['’]t\b"

LIVING = any_of("live lived lives living life lifespan lifetime life_span")
EVENTS = {
    BIRTH: any_of("born birth birthdate birthday"),
    DEATH: any_of("die died dies death dying dead deceased pass(?:ed)?_away"),
    RELEASE: any_of("released? made produced created published publication debut(?:ed)? premiered?"),
}
ATTRIBUTE = any_of(
    "height elevation altitude length width depth weight mass size area population speed price cost "
    "duration runtime capacity"
)
IDLE = any_of(
    "one ones two three four following out ever either between among date dates time point year age same "
    "other came come comes back"
)

_VERB = any_of("is was has had does did were are whose came lasted ran have")
_NOUN = rf"(?!\w+ed\b(?! \w+ {_VERB}))(?!{COMPARING})[\w'’.-]+"
# What the sides are ("which rock band", "both films") says nothing of what to measure.
_ASKED_KIND = (
    r"\b(?:which|what)(?: of (?:the|these|those)(?: two| three| following)?)?"
    rf"(?:(?: {_NOUN}){{1,4}}?(?= ?,| {_VERB}| {SIDE})| {_NOUN}(?= (?!{COMPARING}|the\b|up\b|down\b)\w))?"
)
_NAMED_KIND = rf"\b(?:both|the|two) (?:the )?(?:two )?(?:{_NOUN} )?{_NOUN}(?<!\bof)(?<!\bas)(?=[ ,:]+{SIDE})"


def predicate(text: str) -> str:
    """What is said of the sides, in the question's own words."""
    text = re.sub(r"\bc[ao]mes? out\b", "released", text)
    text = without(f"{_ASKED_KIND}|{_NAMED_KIND}", text)
    kept = without(rf"{SIDE}|{COMPARING}|{IDLE}|['’]s\b|[,:;?.]|--", text).split()
    content = [at for at, word in enumerate(kept) if word.lower() not in STOP_WORDS]
    return " ".join(kept[content[0] : content[-1] + 1]) if content else ""


def event(text: str, default: str = ORIGIN) -> str:
    """A known event if that is all that the words say, or else the words."""
    said = predicate(text)
    known = (
        name for name, words in EVENTS.items() if has(words, said) and not predicate(without(words, said))
    )
    return next(known, said or default)


def events(text: str, pivot: str, default: str) -> list[str]:
    """What each of two sides did. One that has no words of its own did what the other did."""
    middle = has(rf"@0.*?({pivot}).*@1", text) or has(r"@0.*\b(was|were|did|is)\b(?: \w+){0,2} @1", text)
    halves = [text[: middle.start(1)], text[middle.start(1) :]] if middle else [text, text]
    first, second = (event(half, "") for half in halves)
    return [first or second or default, second or first or default]
