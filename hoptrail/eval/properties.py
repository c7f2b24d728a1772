"""Wikidata's properties, which 2Wiki and MuSiQue use as relations, with model-written ways to say them."""

import re

from hoptrail.core.answer import Triple

PHRASES = {
    "director": ("was directed by", "is directed by", "is a film by"),
    "date of birth": ("was born on", "was born in"),
    "date of death": ("died on", "died in"),
    "publication date": ("was released in", "was released on", "came out in", "was published in"),
    "inception": ("was founded in", "was established in", "was formed in", "was founded on"),
    "place of birth": ("was born in", "was born at"),
    "place of death": ("died in", "died at"),
    "place of burial": ("is buried in", "was buried in", "was buried at", "is buried at"),
    "cause of death": ("died of", "died from"),
    "country": ("is in", "is located in"),
    "country of citizenship": ("is from", "was from", "is", "was"),
    "country of origin": ("is from", "is"),
    "father": ("was the son of", "was the daughter of", "is the son of", "is the daughter of"),
    "mother": ("was the son of", "was the daughter of", "is the son of", "is the daughter of"),
    "child": ("was the father of", "was the mother of", "is the father of", "is the mother of"),
    "spouse": ("was married to", "is married to", "was the wife of", "was the husband of", "married"),
    "sibling": ("was the brother of", "was the sister of", "is the brother of", "is the sister of"),
    "performer": ("was performed by", "was recorded by", "is a song by", "is an album by"),
    "composer": ("has music by", "was composed by"),
    "educated at": ("studied at", "graduated from", "attended", "was educated at"),
    "employer": ("worked at", "works at", "worked for", "works for"),
    "founded by": ("was founded by",),
    "award received": ("won", "received", "was awarded"),
    "publisher": ("is published by", "was published by"),
    "author": ("was written by", "is a novel by", "is a book by"),
    "creator": ("was created by",),
    "producer": ("was produced by",),
    "located in the administrative territorial entity": ("is in", "is located in"),
    "location": ("is in", "is located in", "took place in"),
    "continent": ("is in",),
    "shares border with": ("borders",),
    "part of": ("is part of",),
    "headquarters location": ("is based in", "is headquartered in"),
    "location of formation": ("was formed in",),
    "member of sports team": ("played for", "plays for"),
    "original broadcaster": ("aired on",),
    "capital of": ("is the capital of",),
    "mouth of the watercourse": ("flows into", "is a tributary of"),
    "named after": ("is named after", "was named after", "is named for"),
}
DATED = frozenset(["date of birth", "date of death", "publication date", "inception"])

# What a question says to mean one of several properties that share a phrase.
_CUES = {"mother": r"\bmother", "country of origin": r"^(?!.*director).*\b(?:films?|movies?|bands?)\b"}


def as_property(triple: Triple, question: str) -> Triple:
    """A triple with 2Wiki's name for its relation, where there is one: "was born in" is "place of birth"."""
    subject, relation, value = triple
    dated = bool(re.search(r"\d{3}", value))
    named = [name for name, phrases in PHRASES.items() if relation in phrases and (name in DATED) == dated]
    if relation in ("is", "was") and not (value.istitle() and len(value.split()) <= 2):  # no nationality
        return triple
    cued = [name for name in named if name in _CUES and re.search(_CUES[name], question)]
    return subject, next(iter(cued + named), relation), value
