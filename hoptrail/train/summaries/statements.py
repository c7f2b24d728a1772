"""Facts from one-hop steps: a property put into words, or a question and its answer made one statement."""

import re

from hoptrail.core.subjects import is_about_a_person, mentions, subject, token_f1
from hoptrail.core.text import terms
from hoptrail.eval.properties import DATED, PHRASES
from hoptrail.summarizer.facts import Fact
from hoptrail.summarizer.outline import HopEvidence
from hoptrail.train.summaries.derivations import with_articles, with_date_preposition

_AUXILIARY = re.compile(r" (?:is|was|are|were|has|have|had|can|must|may|will|would|should) ")
_VERB = re.compile(r" (?:[a-z]{2,}ed|won|wrote|made|became|began|took|led|gave|built|lost|held|left|came) ")
_AFTER_THE_VERB = re.compile(r"(?:(?:not|been|be|[a-z]+ed|known|born|of|in|on|to|by|for|at|with|from|as) )*")
_KIN = re.compile(r"son|daughter|father|mother|wife|husband|brother|sister")


def statement_prompt(question: str, answer: str) -> str:
    task = "Rewrite the question and its answer as one statement."
    return f"{task}\nQuestion: {question}\nAnswer: {answer}\nStatement:"


def split(statement: str, answer: str) -> Fact | None:
    """At the verb, and before the answer if the statement ends in it."""
    statement = statement.strip().removesuffix(".")
    verb = _AUXILIARY.search(statement) or _VERB.search(statement)
    if not verb or re.search(r"[?:;]|[a-z]\. ", statement) or answer not in statement:
        return None
    name, rest = statement[: verb.start()], statement[verb.end() :]
    if re.search(r"\b(?:that|which|who|where|when)\b|^(?:He|She|It|They|There|This|In|On) ", f"{name} "):
        return None
    if ending := re.search(rf"(?<!\S)(?:(?:the|an?) )?{re.escape(answer)}$", rest):
        at = ending.start()
    else:
        at = found.end() if (found := _AFTER_THE_VERB.match(rest)) else 0
    return (
        Fact(re.sub("^The ", "the ", name), f"{verb[0]}{rest[:at]}".strip(), rest[at:]) if rest[at:] else None
    )


def said(point: HopEvidence, owner: str, name: str, value: str) -> Fact | None:
    """A property of the hop's subject, in the phrase that is nearest to the hop's own words."""
    text, topic = point.text, subject(point.passage)
    span = next(mentions(value, text), None)
    if not span or name not in PHRASES or token_f1(owner, topic) < 0.5:
        return None
    value, held = text[slice(*span)], set(terms(text))
    copula = "was" if re.match(r"(?:(?! is ).)* was ", text) else "is"
    if name in ("country of citizenship", "country of origin"):
        adjective = re.search(r"(?:an|ish|ese|ch|ss|ek|ic|[^o]i)$", value) and not value.endswith(
            ("stan", "pan", "ran")
        )
        relation = (copula if is_about_a_person(point.passage) else "is") + ("" if adjective else " from")
        return with_articles(Fact(topic, relation, value), "" if adjective else text)
    phrases = [p for p in PHRASES[name] if not _KIN.search(p) or held.issuperset(terms(p))]
    if not phrases or (name not in DATED and re.search(r"(?:ian|ish|ese|can)$", value)):
        return None
    phrase = max(phrases, key=lambda p: (p in text, len(held.intersection(terms(p))), p.startswith("was")))
    fact = with_date_preposition(Fact(topic, phrase, value))
    return fact if name in DATED else with_articles(fact, text)
