"""Explaining an abstention: the closest passage, and the words of the question that nothing found has."""

from collections.abc import Sequence
from pathlib import PurePath

from hoptrail.core.answer import Answer, Evidence, Explanation, Hop, RankedPassage
from hoptrail.core.names import name_spans
from hoptrail.core.phrasing import as_inverted
from hoptrail.core.text import WORD, enumerated, term, terms
from hoptrail.summarizer.extractive import excerpt, uncited

_MOST_LISTED, _QUOTED_WORDS = 3, 30


def explain_abstention(question: str, answer: Answer) -> Explanation:
    if not answer.evidence:
        return Explanation("No passage matches the question.", "abstention", ())
    members = answer.set.passages if answer.set else ()
    shown: list[Hop | RankedPassage] = [*answer.chain, *answer.passages, *members]
    texts = [" ".join(filter(None, (p.source, p.title, p.section, p.text))) for p in shown]
    missing = unmentioned(question, texts)
    opening = (
        f"No passage that was found mentions {missing}." if missing else "No answer is sure enough to give."
    )
    return Explanation(f"{uncited(opening)} {_closest(answer.evidence[0])}", "abstention", ())


def unmentioned(question: str, texts: Sequence[str]) -> str:
    """List the question's names that none of the texts has, or else its other words."""
    held = {found for text in texts for found in terms(text)}
    asked = f"{inverted.lead} {inverted.claim}" if (inverted := as_inverted(question)) else question
    # The first word has a capital anyway.
    named = [asked[start:end] for start, end in name_spans(asked) if start or " " in asked[:end]]
    absent = [name for name in named if len(name) > 1 and held.isdisjoint(terms(name)) and terms(name)]
    absent = [name for name in absent if not any(name != other and name in other for other in absent)]
    absent = absent or [f"“{word}”" for word in WORD.findall(asked) if term(word) and term(word) not in held]
    return enumerated(list(dict.fromkeys(absent))[:_MOST_LISTED], "or")


def _closest(evidence: Evidence) -> str:
    file = PurePath(evidence.source).name if evidence.source else None
    place = ", ".join(dict.fromkeys(filter(None, (evidence.title, file))))
    quotation = excerpt(evidence.text, (), _QUOTED_WORDS)
    return uncited(f"The closest passage{f' ({place})' if place else ''} says: “{quotation}”") + " [1]."
