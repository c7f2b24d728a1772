"""The passages of a result: the loop's ranking, with the rest of a set and each passage's other versions."""

from hoptrail.core.answer import GatheredSet, RankedPassage
from hoptrail.core.limits import MAX_SET_PASSAGES
from hoptrail.retriever.beam import Beam
from hoptrail.retriever.sets import PassageSet, find_set
from hoptrail.retriever.versions import other_versions


def ranked_passages(beam: Beam, top: int) -> tuple[tuple[RankedPassage, ...], GatheredSet | None]:
    """Return the best passages, and any set that was asked for. A companion has its passage's score."""
    question, ranking = beam.best.question, beam.ranking()
    matches = [match for match, _ in ranking]
    members, versions = find_set(question, matches), other_versions(question, matches)
    scores: dict[int, float] = {}
    for match, score in ranking[:top]:
        companions = [other for number, other in versions if number == match.number]
        if members and members.complete and match.number in members.numbers:
            companions += members.numbers[:top]
        for number in (match.number, *companions):
            scores.setdefault(number, score)
    passages = question.lexicon.corpus.passages
    best = tuple(RankedPassage.of(passages[number], score) for number, score in list(scores.items())[:top])
    return best, _gathered(members, ranking[0][1]) if members else None


def _gathered(members: PassageSet, score: float) -> GatheredSet:
    listed = members.passages[:MAX_SET_PASSAGES]
    is_complete = members.complete and len(listed) == len(members.passages)
    return GatheredSet(tuple(RankedPassage.of(p, score) for p in listed), members.conditions, is_complete)
