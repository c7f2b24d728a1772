"""Facts from R4C's derivations, whose crowd-written triples often need their grammar mended."""

import html
import re
from collections.abc import Iterator, Sequence

from hoptrail.core.subjects import subject, token_f1
from hoptrail.core.text import bare_title
from hoptrail.eval.derivations import Derivation
from hoptrail.summarizer.facts import Fact
from hoptrail.summarizer.outline import HopEvidence

_PRONOUN = re.compile(r"he|she|it|they|the (?:film|album|song|series|band|show|team)", re.IGNORECASE)
_FINITE = re.compile(
    r"(?:are|were|have|had|will|can|won|wrote|took|made|became|began|led|sang|ran|lost|built|held|left|met|\w+s"
    r"|[\w-]+ed)\b(?<!based)(?<!located)(?<!\bas)(?!.* (?:is|was|are|were|include|features)\b)"
)
_PASSIVE = re.compile(r"(is|are) ((?:co-)?(?:\w+ed|born|written|made|held|won|built|sung|shot))\b")
_LASTING = re.compile(
    r"\w+ (?:located|based|headquartered|owned|situated|named|married|used|operated|called|listed|represented"
    r"|considered|associated|nicknamed|served|bordered|related|affiliated|connected|titled|referred)"
)
_MISSING_ARTICLE = re.compile(
    r"(?:is|was) (?:member|head|son|daughter|father|mother|wife|brother|founder|director|author|capital|song"
    r"|album|film|city|town|village|sequel|\w+ (?:from|film|band)$)"
)
_WHOLE_DATE = re.compile(r"\d{1,2} [A-Z]\w+,? \d{3,4}|[A-Z]\w+ \d{1,2},? \d{3,4}")
_YEAR = re.compile(r"(?:[A-Z][a-z]+ )?\d{4}$")


def derived(point: HopEvidence, derivations: Sequence[Derivation]) -> Iterator[list[Fact]]:
    """Each writer's facts for a hop."""
    for derivation in derivations:
        triples = [triple for title, _, triple in derivation if html.unescape(title) == point.passage.title]
        facts = [_mended(Fact(*map(_tidied, triple)), point) for triple in triples]
        yield [fact for fact in facts if fact]


def with_date_preposition(fact: Fact) -> Fact:
    """A day takes "on", and a year "in"."""
    wanted = "on" if _WHOLE_DATE.match(fact.object) else "in" if _YEAR.match(fact.object) else None
    relation = re.sub(
        r"(?:(?<=born)|(?<=died)|(?<=released)| (?:in|on|at))$", f" {wanted}", fact.relation, count=1
    )
    return Fact(fact.subject, relation, fact.object) if wanted else fact


def with_articles(fact: Fact, source: str) -> Fact:
    """A name that the source always gives with "the" keeps it."""

    def named(name: str) -> str:
        before = re.findall(rf"(\w*)\W*{re.escape(name)}(?! [a-z]+(?<!ed)(?<!s) )", source)
        always = before and all(word.lower() == "the" for word in before)
        return f"the {name}" if always and not re.match(r"(?:[Tt]he|[Aa]n?) |\d{4}$", name) else name

    open_ended = re.search(r"\b(?:of|in|by|for|at|to|on|with|from|is|was|won|\w+ed)$", fact.relation)
    return Fact(named(fact.subject), fact.relation, named(fact.object) if open_ended else fact.object)


def _tidied(part: str) -> str:
    part = " ".join(part.split()).replace(" - ", "-").replace(" ,", ",").replace(" 's", "'s").strip(" ,;:")
    return part if re.search(r"\b(?:[A-Z]|Inc|Jr|Sr|Ltd|Co)\.$", part) else part.rstrip(". ")


def _mended(fact: Fact, point: HopEvidence) -> Fact | None:
    name, relation, value = fact.triple
    if not all(fact.triple) or not _FINITE.match(relation) or not relation.split()[0].islower():
        return None
    topic = subject(point.passage)
    if _PRONOUN.fullmatch(name) or (token_f1(name, topic) >= 0.6 and not re.search(r"'s\b|, ", name)):
        name = topic
    if article := re.search(r" (an?|the)$", relation):
        relation, value = relation[: article.start()], f"{article[1]} {value}"
    if re.match(r"(?:an?|the) (?:an?|the) ", value, re.IGNORECASE):
        value = value.partition(" ")[2]
    relation = _in_tense(
        re.sub(r"^(\w+ [A-Z][a-z]+e[dn])\b", lambda verb: verb[0].lower(), relation), point.text
    )
    if _MISSING_ARTICLE.match(f"{relation} {value}") or (name != topic and len(name.split()) > 7):
        return None
    return with_articles(
        with_date_preposition(Fact(bare_title(name), relation, bare_title(value))), point.text
    )


def _in_tense(relation: str, source: str) -> str:
    """Writers often put everything in the present: "is born in", "is founded by"."""
    passive, copula = _PASSIVE.match(relation), re.search(r"\b(?:is|was|are|were)\b", source)
    if passive:
        past = passive[0] not in source and not _LASTING.match(relation)
    else:
        past = bool(copula and copula[0] in ("was", "were")) and "known" not in relation
    return re.sub(r"^are\b", "were", re.sub(r"^is\b", "was", relation)) if past else relation
