"""What an explanation must say: for each hop, its sentences and the names that have to appear."""

import html
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from hoptrail.core.answer import Evidence, Value
from hoptrail.core.names import name_spans
from hoptrail.core.passage import Passage
from hoptrail.core.subjects import mentions, names, subject, token_f1
from hoptrail.core.text import terms, words

_SAME_NAME = 0.6
_VERDICTS = (["yes"], ["no"])


@dataclass(frozen=True, eq=False)
class HopEvidence:
    """One hop of an explanation."""

    passage: Passage
    sentences: dict[int, str]
    """The hop's evidence, by the numbers that cite it."""
    required_entities: list[str]
    """Its bridges, its values and the answer, if it states that."""

    @property
    def text(self) -> str:
        return " ".join(self.sentences.values())

    def states(self, name: str) -> bool:
        return any(mentions(name, self.text))

    def bears_on(self, question: str) -> bool:
        """Whether it has more of the question than its own name."""
        return bool(set(terms(self.text)).intersection(terms(question)) - set(terms(subject(self.passage))))


@dataclass(frozen=True)
class Outline:
    question: str
    answer: str | None
    points: tuple[HopEvidence, ...]
    """In the order of the reasoning."""
    concluded: bool
    """Whether the answer follows from the facts, as a yes or a choice does, instead of being one of them."""


def outline(
    question: str,
    answer: str | None,
    passages: Sequence[Passage],
    evidence: Sequence[Evidence],
    values: Sequence[Value] = (),
) -> Outline:
    points = [
        HopEvidence(
            _unescaped(passage), sentences, [value.text for value in values if value.passage_id == passage.id]
        )
        for passage in passages
        if (sentences := {n: e.text for n, e in enumerate(evidence, 1) if e.passage_id == passage.id})
    ]
    links = list(_links(question, points))
    for one, here, other, there in links:
        one.required_entities.append(here)
        other.required_entities.append(there)
    closed = bool(values) or _is_closed(question, answer or "")
    stating = _stating(answer, points) if answer and not closed else []
    # With no bridge between them, the passages stand side by side, and each gives the answer.
    giving = stating[-1:] if links else stating
    for point in _giving_option(answer, points) if answer and closed and not values else giving:
        point.required_entities.append(answer or "")
    for point in points:
        point.required_entities[:] = _widest(point.required_entities)
    leads = [(one, other) for one, _, other, _ in links]
    return Outline(question, answer, _along(points, leads), answer is not None and not stating)


def _unescaped(passage: Passage) -> Passage:
    """Wikipedia's dumps have titles such as "Waring &amp; Gillow"."""
    return replace(passage, title=html.unescape(passage.title))


def _is_closed(question: str, answer: str) -> bool:
    """A yes, a no, or one of the question's own options."""
    offered = not {"or", "between"}.isdisjoint(words(question))
    return words(answer) in _VERDICTS or (offered and _is_named(answer, question))


def _is_named(name: str, question: str) -> bool:
    written = (question[start:end] for start, end in name_spans(question))
    return any(mentions(name, question)) or any(token_f1(name, other) > _SAME_NAME for other in written)


def _stating(answer: str, points: Sequence[HopEvidence]) -> list[HopEvidence]:
    in_text = [point for point in points if point.states(answer)]
    return in_text or [point for point in points if any(mentions(answer, point.passage.heading))]


def _giving_option(answer: str, points: Sequence[HopEvidence]) -> list[HopEvidence]:
    """An option that is no hop's subject must still appear in some fact."""
    is_subject = any(token_f1(answer, subject(point.passage)) >= 0.5 for point in points)
    return [] if is_subject or words(answer) in _VERDICTS else _stating(answer, points)[:1]


def _links(
    question: str, points: Sequence[HopEvidence]
) -> Iterator[tuple[HopEvidence, str, HopEvidence, str]]:
    """Two hops, each with its own spelling of the name that joins them."""
    asked, linked = set(terms(question)), set()
    unasked = {point for point in points if not asked.issuperset(terms(subject(point.passage)))}
    for pair in combinations(points, 2):
        for one, other in (pair, pair[::-1]):
            if other in unasked and (written := _naming(other.passage, one)):
                linked.add(pair)
                unasked.remove(other)
                yield one, written, other, subject(other.passage)
                break
    for one, other in pairwise(points):
        joined = (one, other) in linked or any(other in pair for pair in linked)
        if not joined and (unasked & {one, other}) and (shared := _shared_names(one, other, asked)):
            yield one, shared[0], other, shared[0]


def _naming(passage: Passage, point: HopEvidence) -> str | None:
    """How a hop's evidence names a passage's subject."""
    text, own = point.text, subject(point.passage)
    exact = [text[start:end] for name in names(passage) for start, end in mentions(name, text)]
    anchors = [link.anchor for link in point.passage.links if words(link.target) == words(passage.title)]
    alike = [name for name in _names_in(text) if token_f1(name, subject(passage)) >= _SAME_NAME]
    found = (name for name in [*exact, *anchors, *alike] if name in text)
    return next((name for name in found if not any(mentions(name, own))), None)


def _shared_names(one: HopEvidence, other: HopEvidence, asked: set[str]) -> list[str]:
    fresh = (name for name in _names_in(one.text) if not asked.issuperset(terms(name)))
    # A lone adjective, such as "American", joins nothing.
    shared = [name for name in fresh if other.states(name) and (" " in name or not _modifies(name, one.text))]
    return sorted(shared, key=lambda name: -len(name.split()))


def _modifies(name: str, text: str) -> bool:
    following = text.partition(name)[2]
    return following[:1] == " " and bool(terms(following.split()[0])) if following.strip() else False


def _names_in(text: str) -> list[str]:
    return [text[start:end] for start, end in name_spans(text) if end - start > 1]


def _widest(found: Iterable[str]) -> list[str]:
    """Without the names that another holds."""
    distinct = list({tuple(words(name)): name for name in found if words(name)}.values())
    return [name for name in distinct if not any(o != name and any(mentions(name, o)) for o in distinct)]


def _along(
    points: Sequence[HopEvidence], leads: Sequence[tuple[HopEvidence, HopEvidence]]
) -> tuple[HopEvidence, ...]:
    """Each hop is followed by those that it leads to."""
    ordered: dict[HopEvidence, None] = {}

    def follow(point: HopEvidence) -> None:
        if point not in ordered:
            ordered[point] = None
            for one, other in leads:
                if one is point:
                    follow(other)

    reached = {other for _, other in leads}
    for point in sorted(points, key=reached.__contains__):
        follow(point)
    return (*ordered,)
